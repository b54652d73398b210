// A trigger adds a seat's row with its first task, and unarchives the seat at each new task. The seat's thread is
// recorded in its last task.
import type { Database, Statement } from './sqlite.ts';

export interface Seat {
  id: string;
  /** The name that the person gave it. It replaces the title of each task created at or after `named_since`. */
  name: string | null;
  named_since: number | null;
  is_archived: 1 | null;
  last_task_id: string;
}

export async function seatsById(database: Database, ids: string[]): Promise<Map<string, Seat>> {
  const sql = `SELECT *, (SELECT id FROM tasks WHERE seat_id = seats.id ORDER BY seq DESC LIMIT 1) AS last_task_id
    FROM seats WHERE id IN (SELECT value FROM json_each(?))`;
  const seats = ids.length > 0 ? await database.all<Seat>(sql, JSON.stringify(ids)) : [];
  return new Map(seats.map((seat) => [seat.id, seat]));
}

export function renameSeat(id: string, name: string, since: number): Statement {
  return ['UPDATE seats SET name = ?, named_since = ? WHERE id = ?', name || null, since, id];
}

export function archiveSeat(id: string, isArchived: boolean): Statement {
  return ['UPDATE seats SET is_archived = ? WHERE id = ?', isArchived ? 1 : null, id];
}
