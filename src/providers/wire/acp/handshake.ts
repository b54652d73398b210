import { PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import type { ClientContext, InitializeRequest, InitializeResponse } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { SeatRequest } from '../../provider.ts';
import { clientInfo } from '../client-info.ts';
import type { Dialect } from './dialect.ts';
import { Settings } from './settings.ts';

/** ACP has no field for why a request was denied. An agent that reads one from `_meta` advertises this key. */
const reasonKey = 'seatmux/reason';

/** The SDK's types leave this out while the protocol calls it unstable. */
const forkingSchema = z.object({ sessionCapabilities: z.object({ fork: z.object({}) }) });

const readOnlyMode = /^read[-_ ]?only$/i;

export interface Session extends Pick<Dialect, 'denialMeta' | 'deleteMethod'> {
  settings: Settings;
  sessionId: string;
  model?: string;
  takesImages: boolean;
}

export class CannotFork extends Error {}

/**
 * Opens, resumes or forks the thread, and applies the request to it. `replayed` counts the messages received so far.
 */
export async function openSession(
  agent: ClientContext,
  request: SeatRequest,
  dialect: Dialect,
  replayed: () => number,
): Promise<Session> {
  const { agentCapabilities: abilities } = await greet(agent, dialect);
  const { forkOf } = request;
  const cwd = (await dialect.opening?.((...call) => agent.request(...call))) ?? request.cwd;
  const params = { cwd, mcpServers: [], _meta: dialect.sessionMeta };
  const resume =
    forkOf && dialect.fork ? await dialect.fork((...call) => agent.request(...call), forkOf, cwd) : request.resume;
  let opened: { sessionId?: unknown } | null;
  if (resume === undefined && forkOf) {
    if (!forkingSchema.safeParse(abilities).success)
      throw new CannotFork('The agent does not support forking. Use a CLI that does, such as claude or codex.');
    opened = await agent.request<typeof opened>('session/fork', { ...params, sessionId: forkOf.sessionId });
  } else if (resume === undefined) {
    opened = await agent.request<typeof opened>('session/new', params);
  } else if (abilities?.sessionCapabilities?.resume && !dialect.resumesBlank) {
    opened = await agent.request<typeof opened>('session/resume', { ...params, sessionId: resume });
  } else {
    if (!abilities?.loadSession) throw new Error('The agent cannot continue a thread in a new process.');
    opened = await agent.request<typeof opened>('session/load', { ...params, sessionId: resume });
    // Some agents load an id that they do not know as an empty thread.
    if (replayed() === 0) throw new Error('The agent has no history for that thread.');
  }
  const sessionId = resume ?? opened?.sessionId;
  if (typeof sessionId !== 'string') throw new Error('The agent did not report a thread id.');

  await dialect.opened?.((method, params) => agent.request(method, { sessionId, ...params }));
  const settings = new Settings(agent, sessionId, opened);
  await apply(settings, request, dialect);
  const readsReasons = abilities?._meta?.[reasonKey] === true;
  return {
    settings,
    deleteMethod: abilities?.sessionCapabilities?.delete ? 'session/delete' : dialect.deleteMethod,
    sessionId,
    model: settings.model && (dialect.modelName?.(settings.model) ?? settings.model),
    takesImages:
      dialect.takesImages?.(settings.metaOf(settings.model ?? '')) ?? abilities?.promptCapabilities?.image === true,
    denialMeta: readsReasons ? (reason) => ({ [reasonKey]: reason }) : dialect.denialMeta,
  };
}

async function greet(agent: ClientContext, { clientMeta, oldest }: Dialect): Promise<InitializeResponse> {
  const hello = await agent.request<InitializeResponse, InitializeRequest>('initialize', {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: { elicitation: { form: {} }, _meta: clientMeta },
    clientInfo,
  });
  if (hello.protocolVersion !== PROTOCOL_VERSION) {
    throw new Error(`The agent speaks ACP version ${hello.protocolVersion}, and seatmux speaks ${PROTOCOL_VERSION}.`);
  }
  const version = /\d+(\.\d+)+/.exec(hello.agentInfo?.version ?? '')?.[0];
  if (version && oldest?.version && version.localeCompare(oldest.version, 'en', { numeric: true }) < 0) {
    throw new Error(`The agent is version ${version}, and seatmux needs ${oldest.version}. ${oldest.advice}`);
  }
  return hello;
}

async function apply(settings: Settings, request: SeatRequest, dialect: Dialect): Promise<void> {
  const readOnly = settings.modes.find(({ value, name }) => readOnlyMode.test(value) || readOnlyMode.test(name));
  const mode = dialect.mode ?? (request.access === 'read' ? readOnly?.value : settings.modeInPlaceOfLost);
  if (mode !== undefined) await settings.setMode(mode);
  // The model comes before the effort, as it decides which efforts there are.
  const model = dialect.model ? dialect.model(settings.models, settings.model) : request.model;
  if (model !== undefined) await settings.setModel(model);
  if (request.effort !== undefined) await settings.setEffort(request.effort);
}
