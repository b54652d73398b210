import { Refusal } from '../../protocol/refusal.ts';
import type { Database } from '../../store/sqlite.ts';
import { sessionsByPrefix, tasksByPrefix } from '../../store/tasks.ts';
import { uniqueMatch } from '../unique-match.ts';
import type { Tasks } from './tasks.ts';

/** A thread may be named by a prefix, or by one of its tasks. An unknown id stays: the thread may have begun elsewhere. */
export async function fullSessionId(id: string, database: Database, tasks: Tasks): Promise<string> {
  const asTyped = await sessionsByPrefix(database, id);
  if (asTyped.includes(id)) return id;
  const prefix = id.toLowerCase();
  const named = (await tasksByPrefix(database, prefix)).map((task) => tasks.latest(task));
  const sessions = asTyped.length > 0 ? asTyped : await sessionsByPrefix(database, prefix);
  if (sessions.length + named.length === 0) return id;
  const found = uniqueMatch([...sessions, ...named], 'thread or task', id);
  if (typeof found === 'string') return found;
  if (found.session_id !== undefined) return found.session_id;
  throw new Refusal('not_found', `Task ${found.id} (${found.status}) has no thread to continue.`, {
    next: found.ended_at === undefined ? 'Wait for it to end.' : 'Omit session_id to start a new one.',
  });
}
