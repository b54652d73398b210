// OpenCode's threads are read from its database. `session/list` is only the fallback: it omits the first message, and
// to answer it OpenCode loads the project's plugins and may rewrite its settings.
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../process/machine.ts';
import { readForeign, type Statement } from '../../store/sqlite.ts';
import { listOverAcp } from './acp.ts';
import type { Sessions } from './sessions.ts';
import { namesIn } from './thread-files.ts';

/** The title of a thread until its first message. */
const untitled = /^New session - \d{4}-/;

const isTyped = `message.data ->> 'role' = 'user'`;
const listSql = `SELECT id, time_updated, (
    SELECT substr(part.data ->> 'text', 1, 8000) FROM message LEFT JOIN part
      ON message_id = message.id AND part.data ->> 'type' = 'text' AND part.data ->> 'synthetic' IS NOT 1
    WHERE message.session_id = session.id AND ${isTyped} ORDER BY message.time_created, part.id LIMIT 1
  ) AS words, title FROM session
  WHERE directory IN (?, ?) AND parent_id IS NULL AND time_archived IS NULL
    AND EXISTS (SELECT 1 FROM message WHERE session_id = session.id)`;
const listSchema = z.array(
  z.object({ id: z.string(), time_updated: z.number(), words: z.string().nullable(), title: z.string() }),
);
const laterSql = `SELECT 1 FROM message WHERE session_id = ? AND time_created > ? AND ${isTyped} LIMIT 1`;

/** `name` is the name in the CLI's folders and variables, which differs in a program built on OpenCode. */
export function opencodeSessions(name: string): Sessions {
  const databaseOf = ({ HOME = '/', XDG_DATA_HOME, [`${name.toUpperCase()}_DB`]: file }: Environment): string =>
    resolve(XDG_DATA_HOME || join(HOME, '.local/share'), name, file || `${name}.db`);
  const read = (env: Environment, ...statement: Statement): Promise<unknown[]> =>
    readForeign(databaseOf(env), ...statement);
  return {
    async list(lookup) {
      const { cwd, realCwd, env } = lookup;
      // The CLI has never run here.
      if ((await namesIn(dirname(databaseOf(env)))).length === 0) return [];
      const { data } = listSchema.safeParse(await read(env, listSql, cwd, realCwd).catch(() => undefined));
      if (!data)
        return listOverAcp(lookup, ({ title = '' }) => Promise.resolve(untitled.test(title) ? undefined : title));
      return data.map(({ id, time_updated, words, title }) => ({
        id,
        updatedAt: time_updated,
        firstWords: () => Promise.resolve(words ?? title),
      }));
    },
    wasUsedSince: async (time, sessionId, { env }) => (await read(env, laterSql, sessionId, time)).length > 0,
  };
}
