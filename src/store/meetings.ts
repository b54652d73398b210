import * as z from 'zod';
import { entrySchema, memberSchema, orderSchema, roundSchema, runStatusSchema } from '../protocol/meeting.ts';
import { accessSchema, authorSchema, taskErrorSchema, type Usage } from '../protocol/task.ts';
import type { Database, Statement } from './sqlite.ts';

const memberRecord = memberSchema.extend({
  seat_id: z.string(),
  /** As they were asked for. The roster fills in the rest at each turn. */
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
  /** How many there are so far. */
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
  /** The entries that it is sent, frozen when its turn came. */
  input: z.object({ from: z.number(), to: z.number() }).optional(),
  has_instructions: z.boolean(),
  answer_bytes: z.number().optional(),
  decided_by: authorSchema.optional(),
  error: taskErrorSchema.optional(),
  /** Its entry has been made, or it has been settled that there is none. */
  committed: z.boolean(),
});
export type RunRecord = z.infer<typeof runRecord>;

const roundRecord = z.object({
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

async function select<Row>(
  database: Database,
  schema: z.ZodType<Row>,
  ...[from, ...values]: Statement
): Promise<Row[]> {
  const rows = await database.all<{ record: string }>(`SELECT record FROM ${from}`, ...values);
  return rows.map((row) => database.parse(schema, row.record));
}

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
  return (await select(database, receiptRecord, 'meeting_requests WHERE request_id = ?', requestId))[0];
}

/** At most two: enough to tell that a prefix is ambiguous. */
export function meetingsByPrefix(database: Database, prefix: string): Promise<MeetingRecord[]> {
  return select(database, meetingRecord, `meetings WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2`, prefix);
}

export function newestMeetings(database: Database, limit: number, workspaceId?: string): Promise<MeetingRecord[]> {
  const newest = 'ORDER BY updated_at DESC LIMIT ?';
  if (workspaceId === undefined) return select(database, meetingRecord, `meetings ${newest}`, limit);
  return select(database, meetingRecord, `meetings WHERE workspace_id = ? ${newest}`, workspaceId, limit);
}

export async function countMeetings(database: Database): Promise<number> {
  return (await database.one<{ count: number }>('SELECT count(*) AS count FROM meetings'))?.count ?? 0;
}

/** The sum over its turns, where any reported one. */
export async function usageOfMeeting(database: Database, meetingId: string): Promise<Usage | undefined> {
  const sums = await database.one<Record<keyof Usage, number | null>>(
    `SELECT sum(record ->> '$.usage.input_tokens') AS input_tokens, sum(record ->> '$.usage.output_tokens') AS output_tokens,
       sum(record ->> '$.usage.cost_usd') AS cost_usd FROM tasks WHERE meeting_id = ?`,
    meetingId,
  );
  if (!sums || sums.input_tokens === null) return undefined;
  return {
    input_tokens: sums.input_tokens,
    output_tokens: sums.output_tokens ?? 0,
    cost_usd: sums.cost_usd ?? undefined,
  };
}

/** Both ends count. */
export function roundsOf(database: Database, meetingId: string, first: number, last: number): Promise<RoundRecord[]> {
  return select(
    database,
    roundRecord,
    'rounds WHERE meeting_id = ? AND number BETWEEN ? AND ? ORDER BY number',
    meetingId,
    first,
    last,
  );
}

export function unfinishedRounds(database: Database): Promise<RoundRecord[]> {
  return select(database, roundRecord, 'rounds WHERE ended_at IS NULL');
}

/** From `from`, up to but not including `to`. */
export function entriesAt(database: Database, meetingId: string, from: number, to: number): Promise<EntryRecord[]> {
  return select(
    database,
    entryRecord,
    'entries WHERE meeting_id = ? AND position >= ? AND position < ? ORDER BY position',
    meetingId,
    from,
    to,
  );
}

/** Both ends count. */
export function entriesOfRounds(
  database: Database,
  meetingId: string,
  first: number,
  last: number,
): Promise<EntryRecord[]> {
  return select(
    database,
    entryRecord,
    'entries WHERE meeting_id = ? AND round BETWEEN ? AND ? ORDER BY position',
    meetingId,
    first,
    last,
  );
}
