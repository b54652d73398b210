import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../process/machine.ts';
import { parseJson } from '../wire/parsing.ts';
import { listOverAcp, type Listed } from './acp.ts';
import type { Place, Sessions } from './sessions.ts';
import { firstIn, lastEntriesIn, namesIn, textIn } from './thread-files.ts';

const messageSchema = z.object({
  params: z.object({
    update: z.object({ sessionUpdate: z.literal('user_message_chunk'), content: z.object({ text: z.string() }) }),
  }),
});
const chunkSchema = z.object({
  params: z.object({
    update: z.object({ sessionUpdate: z.enum(['user_message_chunk', 'agent_message_chunk']) }),
    _meta: z.object({ agentTimestampMs: z.number() }),
  }),
});
const registrySchema = z.array(z.object({ pid: z.int(), session_id: z.string() })).catch([]);

export const grokSessions: Sessions = {
  list: (lookup) => listOverAcp(lookup, firstWordsOf),
  isKeptUnder: async (cwd, sessionId, env) => (await namesIn(dirname(updatesOf(sessionId, cwd, env)))).length > 0,
  /** Only Grok's screen registers itself, and only for the thread that it is showing. */
  async registry(env) {
    const text = await textIn(join(grokHome(env), 'active_sessions.json'));
    return registrySchema.parse(parseJson(text)).map(({ pid, session_id }) => ({ pid, sessionId: session_id }));
  },
  // The open file is `sessions/FOLDER/ID/events.jsonl`.
  holdsFiles: true,
  async wasUsedSince(time, sessionId, { cwd, realCwd, env }) {
    const paths = [...new Set([cwd, realCwd])].map((folder) => updatesOf(sessionId, folder, env));
    const entries = await Promise.all(paths.map((path) => lastEntriesIn(path, time)));
    return entries
      .flat()
      .some((entry) => (chunkSchema.safeParse(entry).data?.params._meta.agentTimestampMs ?? 0) > time);
  },
};

function grokHome({ HOME = '/', GROK_HOME }: Environment): string {
  return GROK_HOME || join(HOME, '.grok');
}

/** Grok stores a very long `cwd` under a different name, so such a folder's files are not found. */
function updatesOf(sessionId: string, cwd: string, env: Environment): string {
  const names = [cwd, sessionId].map((name) =>
    encodeURIComponent(name).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`),
  );
  return join(grokHome(env), 'sessions', ...names, 'updates.jsonl');
}

async function firstWordsOf({ sessionId, cwd, title = '' }: Listed, { env, realCwd }: Place): Promise<string> {
  const first = await firstIn(
    updatesOf(sessionId, cwd ?? realCwd, env),
    (entry) => messageSchema.safeParse(entry).data,
  );
  return first?.params.update.content.text ?? title;
}
