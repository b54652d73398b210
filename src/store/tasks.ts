import * as z from 'zod';
import { promptSourceSchema } from '../protocol/prompt.ts';
import type { Params } from '../protocol/requests.ts';
import type { Mode } from '../protocol/roster.ts';
import { accessSchema, invocationSchema, tierSchema, waitingOnSchema, type Author } from '../protocol/task.ts';
import { byPrefix, type Database, type Statement } from './sqlite.ts';

/** `id` names the message that stores the image, in base64. */
export const storedImageSchema = z.object({
  id: z.string(),
  path: z.string(),
  mime_type: z.string(),
  bytes: z.number(),
});
export type StoredImage = z.infer<typeof storedImageSchema>;

/**
 * What was asked: the arguments of `start`, with what a follow-up left out filled in from its thread.
 * The brief is stored as a message, and the title with the task. An environment is never stored.
 */
export type Spec = Omit<Params<'start'>, 'prompt' | 'title' | 'request_id' | 'warnings' | 'cwd' | 'fork' | 'images'> & {
  cwd: string;
  /** Until the seat has a `session_id`, its thread opens as a copy of this thread. `cwd` is the parent's folder. */
  fork_of?: {
    session_id: string;
    cwd: string;
    /** `worktree_id` is the worktree that contains `cwd`. `origin` is the same folder in the original checkout. */
    worktree_id?: string;
    origin?: string;
  };
  attached?: StoredImage[];
  /** Who wrote the request. Continue keeps the author, so a boss's check is never mistaken for the person's own. */
  author: Author;
  mode?: Mode;
  /** The task may run on the CLI that its boss runs in. */
  may_be_host?: boolean;
  /** The seat reviews, and is told to end with a verdict in place of the closing lines. `tree` is the work it was shown. */
  reviews?: { tree?: string };
  /**
   * For the job `landing`. With `retries`, a failed attempt is prepared for the seat to fix. With `tree`, only exactly
   * that work may land.
   */
  landing?: { message?: string; squash: boolean; retries: boolean; tree?: string };
};

/** The flow that started a task, and handles its end. */
const ownerSchema = z.object({
  kind: z.string(),
  flow: z.string(),
  step: z.string(),
  /** The subject, such as a round, that a wait reports instead. Cancelling it cancels the task. */
  part_of: z.string().optional(),
  /** The task is private to this conversation, and is left out of its workspace's conversation. */
  conversation: z.string().optional(),
  /** Its end also goes to the inbox, like that of a task with no owner. */
  tells_inbox: z.boolean().optional(),
});

/** What a snapshot knows of one work tree, besides its private index. */
const recordedSchema = z.object({
  path: z.string(),
  unfilled: z.string().optional(),
  unsettled: z.array(z.string()),
  has_large: z.boolean().optional(),
  get submodules() {
    return z.array(recordedSchema).optional();
  },
});

export const recordSchema = invocationSchema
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
    landed: true,
    conflicts: true,
    review: true,
    attempts_used: true,
    candidates: true,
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
    /** The requested options. The record's own `model` may be the one that the CLI reported. */
    options: z.record(z.string(), z.unknown()),
    // Validated only on acceptance, so a later release's stricter limits cannot make it unreadable.
    spec: z.custom<Spec>((value) => typeof value === 'object'),
    owner: ownerSchema.optional(),
    /** No seat runs this task: the supervisor does, with the job of this name. */
    job: z.string().optional(),
    /** The commit that a landing is about to move its branch to. After a crash, git tells whether it did. */
    candidate: invocationSchema.shape.landed,
    /** The message from a landing's failed attempt for the seat that did the work. */
    to_fix: z.string().optional(),
    /** For a head: the latest part that did its work. */
    work_id: z.string().optional(),
    /** For an unfinished head: the ids of the seats, threads and worktrees that no other work may use. */
    holds: z.array(z.string()).optional(),
    /** Its pipeline ended before a reviewer gave a verdict on this work. */
    is_unreviewed: z.boolean().optional(),
    /** Why it did not finish, if a later try or another provider might. `until` is when a rate limit resets. */
    obstacle: z
      .object({ cause: z.enum(['rate_limit', 'account', 'crash', 'exit']), until: z.number().optional() })
      .optional(),
    /** How far it has got. A task that was cut short keeps the stage in which that happened. */
    stage: z.enum(['admit', 'prepare', 'turn', 'check', 'done']),
    waiting: z.object({ on: waitingOnSchema, until: z.number().optional() }).optional(),
    /** The title of the seat's earlier task that the person cancelled. Cleared once the person agrees to continue. */
    follows_cancelled: z.string().optional(),
    /** What the person has agreed to for this task. */
    granted: z.array(promptSourceSchema).optional(),
    /** An earlier task finished the turn, so this one takes that result and runs only the check. */
    result_from: z.string().optional(),
    /** Its answer has been validated against its `output_schema`. */
    has_data: z.boolean().optional(),
    /** The thread received the brief, however the task ended. Set only for a task with an owner. */
    took_brief: z.boolean().optional(),
    worktree: z.object({ id: z.string(), path: z.string(), branch: z.string(), base: z.string() }).optional(),
    /** Where its worktree came from, so that a follow-up can get a fresh one after a discard. */
    origin: z.object({ repository: z.string(), base_branch: z.string().optional() }).optional(),
    steers: z.array(invocationSchema.shape.steers.unwrap().element.extend({ request_id: z.string() })).optional(),
    /** The running task's local git snapshot, for the next supervisor to use after a crash. */
    baseline: recordedSchema
      .omit({ path: true, unfilled: true })
      .extend({ root: z.string(), scratch: z.string() })
      .optional(),
    warnings: z.array(z.string()),
    created_at: z.number(),
    started_at: z.number().optional(),
    ended_at: z.number().optional(),
    unread: z.boolean(),
    checkout: z.object({ repository: z.string(), branch: z.string().optional() }).optional(),
  });
export type TaskRecord = z.infer<typeof recordSchema>;

/** Also true of a task that asked for a worktree which has yet to be made. */
export const hasWorktree = ({ worktree, spec }: TaskRecord): boolean => Boolean(worktree ?? spec.worktree);

/** The flow kind of a pipeline, and the `job` of its head. The head represents the whole pipeline and is never live. */
export const pipelineName = 'pipeline';

export const isNoPart = `record ->> '$.owner.kind' IS NOT '${pipelineName}'`;

export function saveTask(task: TaskRecord): Statement {
  return [
    `INSERT INTO tasks (id, request_id, workspace_id, seat_id, flow_id, meeting_id, session_id, ended_at, record)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (id) DO UPDATE SET session_id = excluded.session_id, ended_at = excluded.ended_at, record = excluded.record`,
    task.id,
    task.request_id,
    task.workspace_id,
    task.seat_id,
    task.owner?.flow ?? null,
    task.owner?.conversation ?? null,
    // A job, such as a head, only refers to a thread. It must not be found as a task on that thread.
    task.job ? null : (task.session_id ?? null),
    task.ended_at ?? null,
    JSON.stringify(task),
  ];
}

function select(database: Database, ...[clauses, ...values]: Statement): Promise<TaskRecord[]> {
  return database.records(recordSchema, `tasks ${clauses}`, ...values);
}

export function tasksByPrefix(database: Database, prefix: string): Promise<TaskRecord[]> {
  return select(database, byPrefix(), prefix);
}

/** At most two. An exact match comes first. */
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

export async function lastTaskOnSeat(database: Database, seatId: string): Promise<TaskRecord | undefined> {
  return (await select(database, 'WHERE seat_id = ? ORDER BY seq DESC LIMIT 1', seatId))[0];
}

/** Oldest first. */
export function tasksOnSeat(database: Database, seatId: string): Promise<TaskRecord[]> {
  return select(database, 'WHERE seat_id = ? ORDER BY seq', seatId);
}

/**
 * Like `tasksByPrefix`, but also matches a flow that is its own subject, such as a landing. The id of such a flow
 * resolves to its latest task.
 */
export async function tasksNamed(database: Database, prefix: string): Promise<TaskRecord[]> {
  const named = await tasksByPrefix(database, prefix);
  const latest = `SELECT max(seq) FROM tasks WHERE flow_id >= ?1 AND flow_id < ?1 || '~'
    AND flow_id = record ->> '$.owner.part_of' AND ${isNoPart} GROUP BY flow_id LIMIT 2`;
  return named[0]?.id === prefix ? named : [...named, ...(await select(database, `WHERE seq IN (${latest})`, prefix))];
}

export async function taskIdsOfSteps(database: Database, flowId: string, steps: string[]): Promise<string[]> {
  const sql = `SELECT id FROM tasks WHERE flow_id = ? AND record ->> '$.owner.step' IN (SELECT value FROM json_each(?))`;
  return (await database.all<{ id: string }>(sql, flowId, JSON.stringify(steps))).map((row) => row.id);
}

/** The ended tasks whose flows have not yet handled the end. */
export function pendingEnds(database: Database): Promise<TaskRecord[]> {
  return select(database, 'WHERE id IN (SELECT task_id FROM pending_ends) ORDER BY ended_at');
}

/** The end time of the last task that had a turn on the thread. A task that was to fork the thread does not count. */
export async function threadLeftAt(database: Database, sessionId: string): Promise<number | undefined> {
  const sql = `SELECT ended_at FROM tasks WHERE session_id = ?1 AND ended_at IS NOT NULL AND id NOT IN (SELECT id FROM flows)
    AND record ->> 'stage' NOT IN ('admit', 'prepare')
    AND (record ->> '$.spec.session_id' = ?1 OR record ->> '$.spec.fork_of.session_id' IS NOT ?1)
    ORDER BY seq DESC LIMIT 1`;
  return (await database.one<{ ended_at: number }>(sql, sessionId))?.ended_at;
}

/** Oldest first. */
export function tasksOnThread(database: Database, sessionId: string): Promise<TaskRecord[]> {
  return select(database, 'WHERE session_id = ? ORDER BY seq', sessionId);
}

/** Oldest first. */
export function tasksOfFlow(database: Database, flowId: string): Promise<TaskRecord[]> {
  return select(database, 'WHERE flow_id = ? ORDER BY seq', flowId);
}

/** Oldest first. */
export function tasksById(database: Database, ids: string[]): Promise<TaskRecord[]> {
  return select(database, 'WHERE id IN (SELECT value FROM json_each(?)) ORDER BY seq', JSON.stringify(ids));
}

/** Without heads, which outlive a supervisor. */
export function unfinishedTasks(database: Database): Promise<TaskRecord[]> {
  return select(database, `WHERE ended_at IS NULL AND record ->> 'job' IS NOT ? ORDER BY seq`, pipelineName);
}

export function unfinishedHeads(database: Database): Promise<TaskRecord[]> {
  return select(database, `WHERE ended_at IS NULL AND record ->> 'job' = ? ORDER BY seq`, pipelineName);
}

/** Every task, the parts of pipelines too. */
export function newestTasks(database: Database, limit: number): Promise<TaskRecord[]> {
  return select(database, 'ORDER BY seq DESC LIMIT ?', limit);
}

/** Lists heads in place of their parts. With `workspaceId`, also omits the tasks of meetings. */
export function newestWork(database: Database, limit: number, workspaceId?: string): Promise<TaskRecord[]> {
  if (workspaceId === undefined) return select(database, `WHERE ${isNoPart} ORDER BY seq DESC LIMIT ?`, limit);
  const clauses = `WHERE workspace_id = ? AND meeting_id IS NULL AND ${isNoPart} ORDER BY seq DESC LIMIT ?`;
  return select(database, clauses, workspaceId, limit);
}

export function countWork(database: Database, workspaceId: string): Promise<number> {
  return database.count(`tasks WHERE workspace_id = ? AND meeting_id IS NULL AND ${isNoPart}`, workspaceId);
}
