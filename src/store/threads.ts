// How tasks belong together in the list of seats: a seat's thread, a pipeline's parts, and the landings of some work.
import type { Database } from './sqlite.ts';
import { isNoPart, recordSchema, type TaskRecord } from './tasks.ts';

/** SQL for the seat that did the work of `task`, if `task` is a head or a landing. Null for any other task. */
const workSeatOf = (task: string): string => `CASE ${task}.record ->> 'job'
  WHEN 'pipeline' THEN (SELECT seat_id FROM tasks WHERE id = ${task}.record ->> 'work_id')
  WHEN 'landing' THEN coalesce(
    (SELECT seat_id FROM tasks WHERE session_id = ${task}.record ->> '$.spec.session_id' ORDER BY seq DESC LIMIT 1),
    (SELECT seat_id FROM tasks WHERE id =
      (SELECT record ->> 'task_id' FROM worktrees WHERE id = ${task}.record ->> '$.worktree.id'))) END`;

const given = '(SELECT value FROM json_each(?1))';

/** Maps the id of each head or landing in `ids` to the seat that did its work. */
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

/** The threads, by seat id. A team gives one seat unrelated jobs, so the title comes from its latest team task. */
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

/** Matches the attempts of a landing outside any pipeline, which use the landing's id as their seat id. */
const isLoneLanding = `flow_id IS NOT NULL AND seat_id = flow_id`;

/**
 * The ids of the related tasks that the rows of these tasks need: the last task on each seat, their heads, a head's
 * work and candidates, the latest landing of each worktree, and a landing's work. The other parts of heads follow,
 * newest first.
 */
export async function relativesOf(database: Database, ids: string[]): Promise<string[]> {
  const sql = `WITH own AS MATERIALIZED (SELECT * FROM tasks WHERE id IN ${given}),
    needed (seq) AS (
      SELECT (SELECT max(seq) FROM tasks WHERE seat_id = own.seat_id) FROM own
      UNION SELECT (SELECT max(seq) FROM tasks WHERE seat_id = ${workSeatOf('own')}) FROM own
      UNION SELECT seq FROM tasks WHERE id IN (
        SELECT flow_id FROM own UNION SELECT record ->> 'work_id' FROM own
        UNION SELECT value ->> 'invocation_id' FROM own, json_each(record, '$.candidates'))
      UNION SELECT max(seq) FROM tasks WHERE ${isLoneLanding}
        AND record ->> '$.worktree.id' IN (SELECT record ->> '$.worktree.id' FROM own) GROUP BY record ->> '$.worktree.id')
    SELECT id FROM tasks WHERE seq IN needed OR flow_id IN ${given} ORDER BY seq IN needed DESC, seq DESC`;
  return (await database.all<{ id: string }>(sql, JSON.stringify(ids))).map(({ id }) => id);
}

/** The ids of the latest task in each worktree, newest first. Work that has landed comes last. */
export async function latestInWorktrees(database: Database, limit: number): Promise<string[]> {
  const sql = `SELECT tasks.id FROM worktrees JOIN tasks ON tasks.id = worktrees.record ->> 'task_id'
    ORDER BY worktrees.record ->> '$.landed.task_id' IS tasks.id, seq DESC LIMIT ?`;
  return (await database.all<{ id: string }>(sql, limit)).map(({ id }) => id);
}

/** The ids of the unread attempts to land a worktree's work. */
export async function unreadLandingsOf(database: Database, worktreeId: string): Promise<string[]> {
  const sql = `SELECT id FROM tasks WHERE ${isLoneLanding} AND record ->> '$.worktree.id' = ? AND record ->> 'unread'`;
  return (await database.all<{ id: string }>(sql, worktreeId)).map(({ id }) => id);
}

/** The seat in whose row the task `task` is shown. */
const rowOf = `coalesce(${workSeatOf('task')}, task.seat_id)`;

/** Matches an ended, unread task that is the latest in a row which is not archived. A head counts for its parts. */
const isNews = `task.ended_at IS NOT NULL AND task.record ->> 'unread' AND ${isNoPart}
  AND NOT EXISTS (SELECT 1 FROM tasks WHERE seat_id = task.seat_id AND seq > task.seq)
  AND NOT EXISTS (SELECT 1 FROM tasks WHERE seat_id = ${rowOf} AND seq > task.seq AND flow_id IS NOT task.seat_id)
  AND NOT EXISTS (SELECT 1 FROM seats WHERE id IN (task.seat_id, ${rowOf}) AND is_archived)`;

/** Newest first. It may read the whole history. */
export function unreadTasks(database: Database, limit: number): Promise<TaskRecord[]> {
  return database.records(recordSchema, `tasks AS task WHERE ${isNews} ORDER BY seq DESC LIMIT ?`, limit);
}

/** The tasks in `ids` that `unreadTasks` would return, newest first. `piece` is their row's seat, or their meeting. */
export function stillUnread(
  database: Database,
  ids: string[],
): Promise<{ id: string; piece: string; is_meeting: 0 | 1 }[]> {
  const sql = `SELECT id, coalesce(meeting_id, ${rowOf}) AS piece, meeting_id IS NOT NULL AS is_meeting
    FROM tasks AS task WHERE id IN ${given} AND ${isNews} ORDER BY seq DESC`;
  return database.all(sql, JSON.stringify(ids));
}
