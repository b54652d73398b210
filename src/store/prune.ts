// Prunes the history. A task is removed with its texts, transcript and decisions. A meeting or a pipeline is removed
// with all its tasks.
import { pruneEvents } from './events.ts';
import type { Database, Statement } from './sqlite.ts';

export interface Bounds {
  /** Work that ended before this time is due for removal. */
  before: number;
  /** Work beyond the newest `keep` items is also due. */
  keep: number;
  /** The ids of the tasks, flows and messages that unfinished work uses. */
  used: string[];
  /** Stored worktrees that count as gone, by path. */
  goneWorktrees: string[];
  /** An unreceived result stays if it, or its chat's latest work, is newer than this. */
  awaitedSince: number;
}

export interface Due {
  id: string;
  /** `notices`: the inbox rows of a flow that is not a meeting. */
  kind: 'task' | 'meeting' | 'notices';
  is_needed: 0 | 1;
}

const dueSql = `
  WITH
    used (id) AS (SELECT value FROM json_each(?3)),
    kept_worktrees AS (SELECT id FROM worktrees WHERE record ->> 'path' NOT IN (SELECT value FROM json_each(?4))),
    unread AS (SELECT coalesce(meeting_id, id) FROM tasks WHERE record ->> 'unread'),
    -- The person also receives a result by reading it in the control room.
    awaited (id) AS (
      SELECT work_id FROM inbox JOIN workspaces ON workspaces.id = workspace_id
      WHERE iif(owner = 'user',
        inbox.created_at >= ?5 AND (work_id IN unread OR work_id NOT IN (SELECT id FROM subjects)),
        max(inbox.created_at, updated_at) >= ?5)
    ),
    in_use (id) AS (
      SELECT id FROM used
      UNION SELECT id FROM awaited
      UNION SELECT work_id FROM messages WHERE id IN used
      UNION SELECT meeting_id FROM entries WHERE record ->> 'message_id' IN used
      UNION SELECT task_id FROM pending_ends
      UNION SELECT id FROM tasks WHERE ended_at IS NULL OR record ->> '$.worktree.id' IN kept_worktrees
        OR ((flow_id IN used OR flow_id IN awaited) AND record ->> '$.owner.part_of' IS NOT NULL)
    ),
    needed (id) AS (
      SELECT id FROM in_use
      UNION SELECT coalesce(meeting_id, id) FROM tasks
        WHERE id IN in_use OR session_id IN (SELECT session_id FROM tasks WHERE id IN in_use)
    ),
    parts AS (SELECT id, flow_id FROM tasks WHERE flow_id IN (SELECT id FROM tasks)),
    kept (id) AS (SELECT id FROM needed UNION SELECT flow_id FROM parts WHERE id IN needed),
    ranked AS (
      SELECT *, row_number() OVER (ORDER BY at DESC) AS rank FROM (
        SELECT id, 'task' AS kind, ended_at AS at FROM tasks
          WHERE meeting_id IS NULL AND ended_at IS NOT NULL AND id NOT IN (SELECT id FROM parts)
        UNION ALL SELECT id, 'meeting', updated_at FROM meetings
      )
    )
  SELECT id, kind, coalesce(id IN kept, 0) AS is_needed FROM ranked WHERE at < ?1 OR rank > ?2
  UNION SELECT work_id, 'notices', 0 FROM inbox WHERE work_id NOT IN awaited AND work_id NOT IN (SELECT id FROM subjects)`;

function dueQuery({ before, keep, used, goneWorktrees, awaitedSince }: Bounds, lead = ''): Statement {
  return [lead + dueSql, before, keep, JSON.stringify(used), JSON.stringify(goneWorktrees), awaitedSince];
}

export function dueHistory(database: Database, bounds: Bounds): Promise<Due[]> {
  return database.all(...dueQuery(bounds));
}

const going = '(SELECT id FROM temp.due WHERE NOT is_needed)';
const goingWholes = `(SELECT id FROM temp.due WHERE NOT is_needed AND kind != 'notices')`;
const goingTasks = `(SELECT id FROM tasks WHERE id IN ${going} OR flow_id IN ${goingWholes})`;
const removals = [
  `transcripts WHERE task_id IN ${goingTasks}`,
  `decisions WHERE task_id IN ${goingTasks}`,
  `tasks WHERE id IN ${goingTasks}`,
  `entries WHERE meeting_id IN ${going}`,
  `rounds WHERE meeting_id IN ${going}`,
  `meeting_requests WHERE record ->> 'group_id' IN ${going}`,
  `meetings WHERE id IN ${going}`,
  `inbox WHERE work_id IN ${going}`,
  'seats WHERE NOT EXISTS (SELECT 1 FROM tasks WHERE seat_id = seats.id)',
  `flows WHERE ended_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM tasks WHERE flow_id = flows.id)
     AND id NOT IN (SELECT work_id FROM inbox)`,
  // A text outlives its task while a meeting's entry quotes it. A team's news lasts until it is received.
  `messages WHERE work_id NOT IN (SELECT id FROM subjects)
     AND id NOT IN (SELECT record ->> 'text_id' FROM entries UNION SELECT subject_id FROM inbox)`,
  `workspaces WHERE offer IS NULL AND id NOT IN (
     SELECT workspace_id FROM tasks UNION SELECT workspace_id FROM meetings UNION SELECT workspace_id FROM inbox
     UNION SELECT record ->> 'workspace_id' FROM worktrees UNION SELECT workspace_id FROM flows)`,
];

/** Selects and removes in one transaction, so that nothing comes into use in between. Calls must not overlap. */
export async function removeDueHistory(database: Database, bounds: Bounds): Promise<Due[]> {
  await database.write([
    ['CREATE TEMP TABLE IF NOT EXISTS due (id, kind, is_needed)'],
    ['DELETE FROM temp.due'],
    dueQuery(bounds, 'INSERT INTO temp.due'),
    ...pruneEvents(`(SELECT id FROM ${goingTasks} UNION SELECT id FROM meetings WHERE id IN ${going})`),
    ...removals.map((rows): Statement => [`DELETE FROM ${rows}`]),
  ]);
  return database.all('SELECT * FROM temp.due');
}

/** Rewrites the file without the removed data, and returns how many bytes that saved. */
export async function compact(database: Database): Promise<number> {
  const sql = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size';
  const size = async (): Promise<number> => (await database.one<{ bytes: number }>(sql))?.bytes ?? 0;
  const before = await size();
  // FTS5 only marks a text as removed until its index is merged, so force a merge.
  await database.write([[`INSERT INTO words (words) VALUES ('optimize')`]]);
  await database.all('VACUUM');
  await database.all('PRAGMA wal_checkpoint(TRUNCATE)');
  return Math.max(0, before - (await size()));
}
