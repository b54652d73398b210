// OpenCode lists its threads over ACP. What the list lacks is read from its database, where that has the known form.
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../process/machine.ts';
import { readForeign } from '../../store/sqlite.ts';
import { listOverAcp, type Listed } from './acp.ts';
import type { Place, Sessions } from './sessions.ts';

/** The title of a thread until its first message. */
const untitled = /^New session - \d{4}-/;

const typed = `FROM message WHERE message.session_id = ?1 AND message.data ->> 'role' = 'user'`;
const firstWordsSql = `SELECT (
    SELECT substr(part.data ->> 'text', 1, 4000) FROM part
    WHERE message_id = message.id AND part.data ->> 'type' = 'text' AND part.data ->> 'synthetic' IS NOT 1 ORDER BY part.id
  ) AS value ${typed} ORDER BY time_created LIMIT 1`;
const lastUsedSql = `SELECT max(time_created) AS value ${typed}`;

/** `name` is that of the CLI's folders and variables, which a program built on OpenCode changes. */
export function opencodeSessions(name: string): Sessions {
  const read = async <Value>(
    schema: z.ZodType<Value>,
    env: Environment,
    sql: string,
    id: string,
  ): Promise<Value | undefined> => {
    const { HOME = '/', XDG_DATA_HOME, [`${name.toUpperCase()}_DB`]: file } = env;
    const path = resolve(XDG_DATA_HOME || join(HOME, '.local/share'), name, file || `${name}.db`);
    const [row] = await readForeign<{ value: unknown }>(path, sql, id).catch(() => []);
    return schema.safeParse(row?.value).data;
  };
  const firstWordsOf = async ({ sessionId, title = '' }: Listed, { env }: Place): Promise<string | undefined> =>
    (await read(z.string(), env, firstWordsSql, sessionId)) ?? (untitled.test(title) ? undefined : title);
  return {
    // With no plugin to load, it runs none of the project's code, and waits for no other process's npm.
    list: (lookup) => listOverAcp(lookup, firstWordsOf, { [`${name.toUpperCase()}_PURE`]: '1' }),
    wasUsedSince: async (time, sessionId, { env }) =>
      ((await read(z.number(), env, lastUsedSql, sessionId)) ?? 0) > time,
  };
}
