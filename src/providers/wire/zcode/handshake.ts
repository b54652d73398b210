import type { SeatRequest } from '../../provider.ts';
import type { JsonRpc } from '../json-rpc.ts';
import { snapshotSchema, type Model } from './messages.ts';

export interface Policy {
  mode: string;
  toolAllowlist?: string[];
}

export type Choices = Pick<SeatRequest, 'cwd' | 'model' | 'effort' | 'resume'>;

/** Opens or resumes a session, and sets it up. ZCode refuses any key that it does not know. */
export async function openSession(
  rpc: JsonRpc,
  { cwd, model, effort, resume }: Choices,
  { mode, toolAllowlist }: Policy,
): Promise<{ sessionId: string; model?: string; commands: string[]; models: string[] }> {
  const workspace = { workspacePath: cwd, workspaceKey: cwd };
  // Otherwise ZCode answers a question itself after a while. A release that lacks the setting is still usable.
  const preferences = { askUserQuestionAutoResolutionEnabled: false };
  await rpc.request('workspace/updateInteractionPreferences', { workspace, preferences }).catch(() => {});

  // A resumed session loses its allowlist, but keeps its last mode.
  const snapshot = await (resume === undefined
    ? rpc.request('session/create', { workspace, mode, toolAllowlist })
    : rpc.request('session/resume', { sessionId: resume, workspace, toolAllowlist }));
  const opened = snapshotSchema.safeParse(snapshot).data;
  if (!opened) throw new Error('ZCode did not report a thread id.');
  const { sessionId } = opened.session;
  if (resume !== undefined) {
    if (sessionId !== resume) throw new Error(`ZCode opened another thread instead of ${resume}.`);
    await rpc.request('session/setMode', { sessionId, mode });
  }

  const { current, available } = opened.settings.model;
  const offered = available.map(({ ref }) => ref);
  const chosen = model === undefined ? undefined : modelNamed(model, offered);
  const forThisSession = { sessionId, persistAsWorkspaceLastUsed: false };
  if (chosen) await rpc.request('session/setModel', { ...forThisSession, model: chosen });
  if (effort !== undefined) await rpc.request('session/setThoughtLevel', { ...forThisSession, thoughtLevel: effort });
  await rpc.request('session/subscribe', { sessionId, deliveryKind: 'desktop-continuous' });
  const used = chosen ?? current;
  const commands = opened.slashCommands.map(({ name }) => name);
  return { sessionId, model: used && nameOf(used), commands, models: offered.map(nameOf) };
}

function modelNamed(name: string, models: Model[]): Model {
  const exact = models.find((model) => nameOf(model) === name);
  const [match, ...others] = exact ? [exact] : models.filter(({ modelId }) => modelId === name);
  if (match && others.length === 0) return match;
  const fault = match ? 'more than one' : 'no';
  const known = (match ? [match, ...others] : models).map(nameOf).join(', ');
  throw new Error(`ZCode has ${fault} model named ${JSON.stringify(name)}.${known && ` Use one of: ${known}.`}`);
}

function nameOf({ providerId, modelId }: Model): string {
  return `${providerId}/${modelId}`;
}
