// Bounds the history. A task goes with its texts, transcript and decisions, and a meeting with all its turns.
import type { Database, Statement } from './sqlite.ts';

export interface Bounds {
  /** What ended before this time is due. */
  before: number;
  /** So is all but this many of the newest. */
  keep: number;
  /** Tasks in use in ways that the store does not know. */
  busy: string[];
  /** Stored worktrees that count as gone, by path. */
  goneWorktrees: string[];
}

export interface Due {
  id: string;
  kind: 'task' | 'meeting';
  is_needed: 0 | 1;
}

/** The task or meeting that a message, a round or an entry belongs to. */
const ownerOf = (id: string): string =>
  `iif(${id} GLOB 'brief-*' OR ${id} GLOB 'answer-*', substr(${id}, instr(${id}, '-') + 1),
     substr(${id}, 1, instr(${id} || '-', '-') - 1))`;

const dueSql = `
  WITH
    waiting AS (SELECT id, record FROM tasks WHERE ended_at IS NULL OR record -> '$.held' IS NOT NULL),
    standing AS (SELECT id, record FROM worktrees WHERE record ->> 'path' NOT IN (SELECT value FROM json_each(?4))),
    unread AS (SELECT coalesce(meeting_id, id) FROM tasks WHERE record ->> 'unread'),
    in_use (id) AS (
      SELECT value FROM json_each(?3)
      UNION SELECT id FROM waiting
      UNION SELECT ${ownerOf('value')} FROM waiting, json_each(record, '$.forward')
      UNION SELECT ${ownerOf('value')} FROM waiting, json_each(record, '$.held.forward')
      UNION SELECT meeting_id FROM rounds WHERE ended_at IS NULL
      UNION SELECT id FROM tasks WHERE record ->> '$.worktree.id' IN (SELECT id FROM standing)
      UNION SELECT tasks.id FROM tasks JOIN nodes
        ON team_id = tasks.record ->> '$.team.team_id' AND name = tasks.record ->> '$.team.node'
        WHERE nodes.record ->> 'state' != 'released'
      -- The person receives their own results by reading them in the control room, too.
      UNION SELECT ${ownerOf('subject_id')} FROM inbox JOIN workspaces ON workspaces.id = workspace_id
        WHERE owner IS NOT 'user' OR ${ownerOf('subject_id')} IN unread
    ),
    needed (id) AS (
      SELECT id FROM in_use
      UNION SELECT coalesce(meeting_id, id) FROM tasks
        WHERE id IN in_use OR session_id IN (SELECT session_id FROM tasks WHERE id IN in_use)
    ),
    ranked AS (
      SELECT *, row_number() OVER (ORDER BY at DESC) AS rank FROM (
        SELECT id, 'task' AS kind, ended_at AS at FROM tasks WHERE meeting_id IS NULL AND ended_at IS NOT NULL
        UNION ALL SELECT id, 'meeting', updated_at FROM meetings
      )
    )
  SELECT id, kind, coalesce(id IN needed, 0) AS is_needed FROM ranked WHERE at < ?1 OR rank > ?2`;

function dueQuery({ before, keep, busy, goneWorktrees }: Bounds, lead = ''): Statement {
  return [lead + dueSql, before, keep, JSON.stringify(busy), JSON.stringify(goneWorktrees)];
}

export function dueHistory(database: Database, bounds: Bounds): Promise<Due[]> {
  return database.all(...dueQuery(bounds));
}

const going = '(SELECT id FROM temp.due WHERE NOT is_needed)';
const goingTasks = `(SELECT id FROM tasks WHERE id IN ${going} OR meeting_id IN ${going})`;
const removals = [
  `transcripts WHERE task_id IN ${goingTasks}`,
  `decisions WHERE task_id IN ${goingTasks}`,
  `tasks WHERE id IN ${goingTasks}`,
  `entries WHERE meeting_id IN ${going}`,
  `rounds WHERE meeting_id IN ${going}`,
  `meeting_requests WHERE record ->> 'group_id' IN ${going}`,
  `meetings WHERE id IN ${going}`,
  `inbox WHERE ${ownerOf('subject_id')} IN ${going}`,
  // A text outlives its task while a meeting's entry quotes it. A team's news lasts until it is received.
  `messages WHERE ${ownerOf('id')} NOT IN (SELECT id FROM subjects)
     AND id NOT IN (SELECT record ->> 'text_id' FROM entries UNION SELECT subject_id FROM inbox)`,
  `workspaces WHERE offer IS NULL AND id NOT IN (
     SELECT workspace_id FROM tasks UNION SELECT workspace_id FROM meetings UNION SELECT workspace_id FROM inbox
     UNION SELECT record ->> 'workspace_id' FROM worktrees UNION SELECT record ->> 'workspace_id' FROM teams)`,
];

/** Chooses and removes in one transaction, so that nothing comes into use in between. One call at a time. */
export async function removeDueHistory(database: Database, bounds: Bounds): Promise<Due[]> {
  await database.write([
    ['CREATE TEMP TABLE IF NOT EXISTS due (id, kind, is_needed)'],
    ['DELETE FROM temp.due'],
    dueQuery(bounds, 'INSERT INTO temp.due'),
    ...removals.map((rows): Statement => [`DELETE FROM ${rows}`]),
  ]);
  return database.all('SELECT * FROM temp.due');
}

/** Rewrites the file without what was removed, and gives how many bytes that saved. */
export async function compact(database: Database): Promise<number> {
  const sql = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size';
  const size = async (): Promise<number> => (await database.one<{ bytes: number }>(sql))?.bytes ?? 0;
  const before = await size();
  // Until it is merged, the search index only marks a text as removed.
  await database.write([[`INSERT INTO words (words) VALUES ('optimize')`]]);
  await database.all('VACUUM');
  await database.all('PRAGMA wal_checkpoint(TRUNCATE)');
  return Math.max(0, before - (await size()));
}
