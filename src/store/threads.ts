// How tasks belong together in the list of seats: a seat's thread, a pipeline's parts, and the landings of some work.
import type { Database } from './sqlite.ts';

/** The SQL for the seat whose work the task `task` stands for or lands. It is null for any other task. */
const workSeatOf = (task: string): string => `CASE ${task}.record ->> 'job'
  WHEN 'pipeline' THEN (SELECT seat_id FROM tasks WHERE id = ${task}.record ->> 'work_id')
  WHEN 'landing' THEN coalesce(
    (SELECT seat_id FROM tasks WHERE session_id = ${task}.record ->> '$.spec.session_id' ORDER BY seq DESC LIMIT 1),
    (SELECT seat_id FROM tasks WHERE id =
      (SELECT record ->> 'task_id' FROM worktrees WHERE id = ${task}.record ->> '$.worktree.id'))) END`;

const given = '(SELECT value FROM json_each(?1))';

/** By the id of each of these heads and landings: the seat whose work it stands for or lands. */
export async function workSeatsOf(database: Database, ids: string[]): Promise<Map<string, string>> {
  const sql = `SELECT id, ${workSeatOf('task')} AS seat_id FROM tasks AS task WHERE id IN ${given}`;
  const rows =
    ids.length > 0 ? await database.all<{ id: string; seat_id: string | null }>(sql, JSON.stringify(ids)) : [];
  return new Map(rows.flatMap(({ id, seat_id }) => (seat_id === null ? [] : [[id, seat_id]])));
}

export interface Thread {
  /** The name that the person gave the seat, or the pipeline that opened it. Else the title of its first task. */
  title: string;
  isNamed: boolean;
  /** Its last tasks, oldest first. */
  taskIds: string[];
}

/** By seat. A team gives one seat unrelated jobs, so each of those begins the title anew. */
export async function threadsOf(
  database: Database,
  seatIds: string[],
  mostTasks: number,
): Promise<Map<string, Thread>> {
  const sql = `SELECT seats.id, seats.name IS NOT NULL AS is_named,
      coalesce(seats.name,
        (SELECT name FROM seats AS head WHERE id = first.flow_id AND first.record ->> '$.owner.step' = 'work'),
        first.record ->> 'title') AS title,
      (SELECT json_group_array(id) FROM (SELECT id FROM tasks WHERE seat_id = seats.id ORDER BY seq DESC LIMIT ?2)) AS ids
    FROM seats JOIN tasks AS first ON first.seq = coalesce(
      (SELECT max(seq) FROM tasks WHERE seat_id = seats.id AND flow_id IN (SELECT id FROM teams)),
      (SELECT min(seq) FROM tasks WHERE seat_id = seats.id))
    WHERE seats.id IN ${given}`;
  type Row = { id: string; is_named: 0 | 1; title: string; ids: string };
  const rows = seatIds.length > 0 ? await database.all<Row>(sql, JSON.stringify(seatIds), mostTasks) : [];
  return new Map(
    rows.map(({ id, is_named, title, ids }) => [
      id,
      { title, isNamed: is_named === 1, taskIds: (JSON.parse(ids) as string[]).reverse() },
    ]),
  );
}
