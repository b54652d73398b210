import * as z from 'zod';
import { heldMessageSchema } from '../protocol/seat-requests.ts';
import { accessSchema, invocationSchema, tierSchema } from '../protocol/task.ts';
import type { Database, Statement } from './sqlite.ts';

const recordSchema = invocationSchema
  .pick({
    status: true,
    provider: true,
    cwd: true,
    machine: true,
    model: true,
    effort: true,
    role: true,
    defaults_applied: true,
    session_id: true,
    error: true,
    replacement: true,
    completion: true,
    files_changed: true,
    usage: true,
    check: true,
    sent_by: true,
    read_only: true,
    cancelled_by: true,
    output_bytes: true,
  })
  .extend({
    id: z.string(),
    request_id: z.string(),
    workspace_id: z.string(),
    seat_id: z.string(),
    title: z.string(),
    post: z.string().optional(),
    tier: tierSchema,
    access: accessSchema,
    /** What was asked for, where `model` is what the CLI says that it ran. */
    options: z.record(z.string(), z.unknown()),
    forward: z.array(z.string()).optional(),
    /** The round that its end goes to, in place of the inbox. */
    meeting: z.object({ group_id: z.string(), round_id: z.string(), member: z.string() }).optional(),
    /** The node that its end goes to, in place of the inbox. */
    team: z.object({ team_id: z.string(), node: z.string() }).optional(),
    /** Its thread holds its brief, however it ended. Kept only for a meeting, whose members' cursors follow it. */
    took_brief: z.boolean().optional(),
    /** It follows a task that the person cancelled, and the person has not agreed. */
    held_back: z.boolean().optional(),
    worktree: z.object({ id: z.string(), path: z.string(), branch: z.string(), base: z.string() }).optional(),
    /** Its worktree is still to be planned, as its machine could not be asked when it was accepted. */
    wants_worktree: z.boolean().optional(),
    steers: z.array(invocationSchema.shape.steers.unwrap().element.extend({ request_id: z.string() })).optional(),
    /** Its git snapshot on this machine, kept while it runs for the supervisor that follows a crash. */
    baseline: z.object({ root: z.string(), scratch: z.string(), unsettled: z.array(z.string()) }).optional(),
    manager_model: z.string().optional(),
    expected_seconds: z.number().optional(),
    warnings: z.array(z.string()),
    created_at: z.number(),
    started_at: z.number().optional(),
    ended_at: z.number().optional(),
    unread: z.boolean(),
    checkout: z.object({ repository: z.string(), branch: z.string().optional() }).optional(),
    // These three are the seat's, and its latest task bears them.
    name: z.string().optional(),
    archived: z.boolean().optional(),
    held: heldMessageSchema.optional(),
  });
export type TaskRecord = z.infer<typeof recordSchema>;

export function saveTask(task: TaskRecord): Statement {
  return [
    `INSERT INTO tasks (id, request_id, workspace_id, meeting_id, session_id, ended_at, record) VALUES (?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (id) DO UPDATE SET session_id = excluded.session_id, ended_at = excluded.ended_at, record = excluded.record`,
    task.id,
    task.request_id,
    task.workspace_id,
    task.meeting?.group_id ?? null,
    task.session_id ?? null,
    task.ended_at ?? null,
    JSON.stringify(task),
  ];
}

async function select(database: Database, ...[clauses, ...values]: Statement): Promise<TaskRecord[]> {
  const rows = await database.all<{ record: string }>(`SELECT record FROM tasks ${clauses}`, ...values);
  return rows.map((row) => database.parse(recordSchema, row.record));
}

/** At most two: enough to tell that a prefix is ambiguous. */
export function tasksByPrefix(database: Database, prefix: string): Promise<TaskRecord[]> {
  return select(database, `WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2`, prefix);
}

/** At most two, of which a whole match is the first. */
export async function sessionsByPrefix(database: Database, prefix: string): Promise<string[]> {
  const rows = await database.all<{ session_id: string }>(
    `SELECT DISTINCT session_id FROM tasks WHERE session_id >= ?1 AND session_id < ?1 || '~' ORDER BY 1 LIMIT 2`,
    prefix,
  );
  return rows.map((row) => row.session_id);
}

export async function taskByRequest(database: Database, requestId: string): Promise<TaskRecord | undefined> {
  return (await select(database, 'WHERE request_id = ?', requestId))[0];
}

/** The last task on a native thread, in one workspace or in any. */
export async function lastTaskOn(
  database: Database,
  sessionId: string,
  workspaceId?: string,
): Promise<TaskRecord | undefined> {
  const clauses = 'WHERE session_id = ?1 AND (?2 IS NULL OR workspace_id = ?2) ORDER BY seq DESC LIMIT 1';
  return (await select(database, clauses, sessionId, workspaceId ?? null))[0];
}

/** The last task on the same seat, which may be this one. */
export async function lastTaskOnSeat(database: Database, task: TaskRecord): Promise<TaskRecord> {
  const clauses = `WHERE seq > (SELECT seq FROM tasks WHERE id = ?) AND json_extract(record, '$.seat_id') = ?
    ORDER BY seq DESC LIMIT 1`;
  return (await select(database, clauses, task.id, task.seat_id))[0] ?? task;
}

export function tasksWithHeldMessages(database: Database): Promise<TaskRecord[]> {
  return select(database, `WHERE instr(record, '"held":{') AND json_extract(record, '$.held') IS NOT NULL`);
}

/** Oldest first. */
export function tasksOnThread(database: Database, sessionId: string): Promise<TaskRecord[]> {
  return select(database, 'WHERE session_id = ? ORDER BY seq', sessionId);
}

export function unfinishedTasks(database: Database): Promise<TaskRecord[]> {
  return select(database, 'WHERE ended_at IS NULL ORDER BY seq');
}

/** A workspace's own conversation leaves out the turns of its meetings. */
export function newestTasks(database: Database, limit: number, workspaceId?: string): Promise<TaskRecord[]> {
  if (workspaceId === undefined) return select(database, 'ORDER BY seq DESC LIMIT ?', limit);
  return select(
    database,
    'WHERE workspace_id = ? AND meeting_id IS NULL ORDER BY seq DESC LIMIT ?',
    workspaceId,
    limit,
  );
}

export async function countTasks(database: Database, workspaceId: string): Promise<number> {
  const row = await database.one<{ count: number }>(
    'SELECT count(*) AS count FROM tasks WHERE workspace_id = ? AND meeting_id IS NULL',
    workspaceId,
  );
  return row?.count ?? 0;
}
