import * as z from 'zod';
import { entrySchema, memberSchema, orderSchema, roundSchema, runStatusSchema } from '../protocol/meeting.ts';
import { accessSchema, authorSchema, taskErrorSchema, type Usage } from '../protocol/task.ts';
import { byPrefix, type Database, type Statement } from './sqlite.ts';
import { storedImageSchema } from './tasks.ts';

const memberRecord = memberSchema.extend({
  seat_id: z.string(),
  /** The options as requested. The roster fills in the rest at each run. */
  options: z.record(z.string(), z.unknown()),
  asked_access: accessSchema.optional(),
  wants_worktree: z.boolean(),
  /** How many entries its thread has been sent. */
  cursor: z.number(),
  has_answered: z.boolean(),
  last_task_id: z.string().optional(),
});
export type MemberRecord = z.infer<typeof memberRecord>;

const meetingRecord = z.object({
  id: z.string(),
  workspace_id: z.string(),
  title: z.string(),
  review: z.boolean(),
  members: z.array(memberRecord),
  /** The numbers of rounds and entries so far. */
  rounds: z.number(),
  entries: z.number(),
  created_at: z.number(),
  updated_at: z.number(),
});
export type MeetingRecord = z.infer<typeof meetingRecord>;

const runRecord = z.object({
  member: z.string(),
  status: runStatusSchema,
  task_id: z.string().optional(),
  /** The entries sent to the member, fixed when the run starts. */
  input: z.object({ from: z.number(), to: z.number() }).optional(),
  has_instructions: z.boolean(),
  answer_bytes: z.number().optional(),
  decided_by: authorSchema.optional(),
  error: taskErrorSchema.optional(),
  /** The run's entry has been added to the meeting, or the run will have no entry. */
  committed: z.boolean(),
});
export type RunRecord = z.infer<typeof runRecord>;

export const roundRecord = z.object({
  id: z.string(),
  meeting_id: z.string(),
  workspace_id: z.string(),
  number: z.number(),
  order: orderSchema,
  status: roundSchema.shape.status,
  by: authorSchema,
  manager_model: z.string().optional(),
  runs: z.array(runRecord),
  cancelled_by: z.enum(['boss', 'user']).optional(),
  error: taskErrorSchema.optional(),
  started_at: z.number(),
  ended_at: z.number().optional(),
});
export type RoundRecord = z.infer<typeof roundRecord>;

const entryRecord = entrySchema.extend({
  position: z.number(),
  /** The message that holds its text. An answer or a forward is not stored a second time. */
  text_id: z.string(),
  bytes: z.number(),
  by: authorSchema.optional(),
  author: z.string().optional(),
  images: z.array(storedImageSchema).optional(),
});
export type EntryRecord = z.infer<typeof entryRecord>;

/** What one `run_round` did, so that it is not done again after a reconnect. */
const receiptRecord = z.object({
  group_id: z.string(),
  opened: z.boolean(),
  round: z.number().optional(),
  remark: entrySchema.optional(),
});
export type Receipt = z.infer<typeof receiptRecord>;

export function saveMeeting(meeting: MeetingRecord): Statement {
  return [
    `INSERT INTO meetings (id, workspace_id, updated_at, record) VALUES (?, ?, ?, ?)
     ON CONFLICT (id) DO UPDATE SET updated_at = excluded.updated_at, record = excluded.record`,
    meeting.id,
    meeting.workspace_id,
    meeting.updated_at,
    JSON.stringify(meeting),
  ];
}

export function saveRound(round: RoundRecord): Statement {
  const sql = 'INSERT OR REPLACE INTO rounds (meeting_id, number, ended_at, record) VALUES (?, ?, ?, ?)';
  return [sql, round.meeting_id, round.number, round.ended_at ?? null, JSON.stringify(round)];
}

export function saveEntry(meetingId: string, entry: EntryRecord): Statement {
  const sql = 'INSERT INTO entries (meeting_id, position, round, record) VALUES (?, ?, ?, ?)';
  return [sql, meetingId, entry.position, entry.round, JSON.stringify(entry)];
}

export function saveReceipt(requestId: string, receipt: Receipt): Statement {
  return ['INSERT INTO meeting_requests (request_id, record) VALUES (?, ?)', requestId, JSON.stringify(receipt)];
}

export async function receiptFor(database: Database, requestId: string): Promise<Receipt | undefined> {
  return (await database.records(receiptRecord, 'meeting_requests WHERE request_id = ?', requestId))[0];
}

export function meetingsByPrefix(database: Database, prefix: string): Promise<MeetingRecord[]> {
  return database.records(meetingRecord, `meetings ${byPrefix()}`, prefix);
}

export function newestMeetings(database: Database, limit: number, workspaceId?: string): Promise<MeetingRecord[]> {
  const newest = 'ORDER BY updated_at DESC LIMIT ?';
  if (workspaceId === undefined) return database.records(meetingRecord, `meetings ${newest}`, limit);
  return database.records(meetingRecord, `meetings WHERE workspace_id = ? ${newest}`, workspaceId, limit);
}

/** The total usage of a meeting's tasks. Undefined if none reported any. It has no cost if a task's is unknown. */
export async function usageOfMeeting(database: Database, meetingId: string): Promise<Usage | undefined> {
  const sums = await database.one<Record<keyof Usage, number | null>>(
    `SELECT sum(record ->> '$.usage.input_tokens') AS input_tokens, sum(record ->> '$.usage.output_tokens') AS output_tokens,
       iif(sum(record ->> '$.usage.input_tokens' > 0 AND record ->> '$.usage.cost_usd' IS NULL), NULL,
         sum(record ->> '$.usage.cost_usd')) AS cost_usd
     FROM tasks WHERE meeting_id = ?`,
    meetingId,
  );
  if (!sums || sums.input_tokens === null) return undefined;
  return {
    input_tokens: sums.input_tokens,
    output_tokens: sums.output_tokens ?? 0,
    cost_usd: sums.cost_usd ?? undefined,
  };
}

/** Includes both `first` and `last`. */
export function roundsOf(database: Database, meetingId: string, first: number, last: number): Promise<RoundRecord[]> {
  const rows = 'rounds WHERE meeting_id = ? AND number BETWEEN ? AND ? ORDER BY number';
  return database.records(roundRecord, rows, meetingId, first, last);
}

/** From `from`, up to but not including `to`. */
export function entriesAt(database: Database, meetingId: string, from: number, to: number): Promise<EntryRecord[]> {
  const rows = 'entries WHERE meeting_id = ? AND position >= ? AND position < ? ORDER BY position';
  return database.records(entryRecord, rows, meetingId, from, to);
}

/** Includes both `first` and `last`. */
export function entriesOfRounds(
  database: Database,
  meetingId: string,
  first: number,
  last: number,
): Promise<EntryRecord[]> {
  const rows = 'entries WHERE meeting_id = ? AND round BETWEEN ? AND ? ORDER BY position';
  return database.records(entryRecord, rows, meetingId, first, last);
}
