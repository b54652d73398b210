import * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { Pipes } from '../provider.ts';
import { outcomeOf } from '../wire/acp/errors.ts';
import { openStream } from '../wire/acp/stream.ts';
import { clientInfo } from '../wire/client-info.ts';
import { optionalText } from '../wire/parsing.ts';
import { allPages } from './pages.ts';
import type { Lookup, NativeThread, Place } from './sessions.ts';

const listedSchema = z.object({
  sessionId: z.string(),
  cwd: optionalText,
  title: optionalText,
  updatedAt: optionalText,
  _meta: z.unknown().optional(),
});
const pageSchema = z.object({ sessions: z.array(listedSchema), nextCursor: optionalText });
export type Listed = z.infer<typeof listedSchema>;

/** ACP lists only titles, which a model may have written. A provider that knows where the first message is reads that. */
type WordsOf = (listed: Listed, place: Place) => Promise<string | undefined>;

const titleOf: WordsOf = ({ title = '' }) => Promise.resolve(title);

/** Calls `session/list`. Returns undefined if the agent does not offer it. */
export async function listOverAcp(lookup: Lookup, wordsOf = titleOf): Promise<NativeThread[] | undefined> {
  const spellings = [...new Set([lookup.realCwd, lookup.cwd])];
  const found = await lookup.converse((pipes) => ask(pipes, spellings));
  // Some agents also list the threads of the folders below, or of the whole repository.
  return found
    ?.filter(({ cwd }) => cwd === undefined || spellings.includes(cwd))
    .map((listed) => ({
      id: listed.sessionId,
      updatedAt: Date.parse(listed.updatedAt ?? '') || undefined,
      firstWords: () => wordsOf(listed, lookup),
    }));
}

function ask(pipes: Pipes, folders: string[]): Promise<Listed[] | undefined> {
  return new Promise((resolve, reject) => {
    const fail = (outcome: object): void => reject(new Error('message' in outcome ? String(outcome.message) : ''));
    const { stream } = openStream(pipes, { update() {}, broken: fail });
    const { agent, signal } = acp.client({ name: 'seatmux' }).connect(stream);
    // If the pipes have closed, `converse` reports the exit with the CLI's output instead.
    listIn(folders, agent).then(resolve, (error) => signal.aborted || fail(outcomeOf(error, {}, 'launch_error')));
  });
}

async function listIn(folders: string[], agent: acp.ClientContext): Promise<Listed[] | undefined> {
  const hello = await agent.request<acp.InitializeResponse, acp.InitializeRequest>('initialize', {
    protocolVersion: acp.PROTOCOL_VERSION,
    clientCapabilities: {},
    clientInfo,
  });
  if (!hello.agentCapabilities?.sessionCapabilities?.list) return undefined;
  const all: Listed[] = [];
  for (const cwd of folders) {
    const listed = await allPages(async (cursor) => {
      const { data } = pageSchema.safeParse(await agent.request<unknown>('session/list', { cwd, cursor }));
      if (!data) throw new Error("The agent's reply to session/list could not be read.");
      return [data.sessions, data.nextCursor];
    });
    all.push(...listed);
  }
  return all;
}
