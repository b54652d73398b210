import { join } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../process/machine.ts';
import { parseJson } from '../wire/parsing.ts';
import { listOverAcp, type Listed } from './acp.ts';
import type { Place, Sessions } from './sessions.ts';
import { entriesIn, textIn } from './thread-files.ts';

const messageSchema = z.object({
  params: z.object({
    update: z.object({ sessionUpdate: z.literal('user_message_chunk'), content: z.object({ text: z.string() }) }),
  }),
});
const registrySchema = z.array(z.object({ pid: z.int(), session_id: z.string() })).catch([]);

export const grokSessions: Sessions = {
  list: (lookup) => listOverAcp(lookup, firstWordsOf),
  /** Only its screen registers, and only the thread that it shows. */
  async registry(env) {
    const text = await textIn(join(grokHome(env), 'active_sessions.json'));
    return registrySchema.parse(parseJson(text)).map(({ pid, session_id }) => ({ pid, sessionId: session_id }));
  },
  // That file is `sessions/FOLDER/ID/events.jsonl`.
  holdsFiles: true,
};

function grokHome({ HOME = '/', GROK_HOME }: Environment): string {
  return GROK_HOME || join(HOME, '.grok');
}

/** A folder with a very long path has another name here, and then the title has to do. */
async function firstWordsOf({ sessionId, cwd, title = '' }: Listed, { env, realCwd }: Place): Promise<string> {
  const folder = [cwd ?? realCwd, sessionId].map((name) =>
    encodeURIComponent(name).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`),
  );
  for await (const entry of entriesIn(join(grokHome(env), 'sessions', ...folder, 'updates.jsonl'))) {
    const { data } = messageSchema.safeParse(entry);
    if (data) return data.params.update.content.text;
  }
  return title;
}
