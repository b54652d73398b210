import * as z from 'zod';
import type { TaskError } from '../protocol/task.ts';
import { byPrefix, type Database, type Statement } from './sqlite.ts';

const recordSchema = z.object({
  kind: z.string(),
  /** The flow's kind validates this. */
  state: z.unknown().optional(),
  /** The subject to wait for now. With `needs_decision`, a wait returns at once, as somebody must decide. */
  pending: z.object({ id: z.string(), needs_decision: z.boolean().optional() }).optional(),
  /** The flow gets a `timer` event at this time. */
  wake_at: z.number().optional(),
  /** The flow gets a `seat_free` event when this seat's task has ended. */
  awaits_seat: z.string().optional(),
});

export type FlowRecord<State = unknown> = Omit<z.infer<typeof recordSchema>, 'state'> & {
  id: string;
  workspace_id: string;
  state: State;
  ended_at?: number;
  /** Why its last event could not be handled. This is never stored: the engine tries the event again. */
  fault?: TaskError;
};

export function saveFlow({ id, workspace_id, ended_at, ...record }: FlowRecord): Statement {
  const sql = 'INSERT OR REPLACE INTO flows (id, workspace_id, ended_at, record) VALUES (?, ?, ?, ?)';
  return [sql, id, workspace_id, ended_at ?? null, JSON.stringify(record)];
}

async function select(database: Database, ...[clauses, ...values]: Statement): Promise<FlowRecord[]> {
  type Row = { id: string; workspace_id: string; ended_at: number | null; record: string };
  const rows = await database.all<Row>(`SELECT * FROM flows ${clauses}`, ...values);
  return rows.map(({ record, ended_at, ...row }) => ({
    ...row,
    state: undefined,
    ...database.parse(recordSchema, record),
    ended_at: ended_at ?? undefined,
  }));
}

export function openFlows(database: Database): Promise<FlowRecord[]> {
  return select(database, 'WHERE ended_at IS NULL');
}

export function flowsByPrefix(database: Database, prefix: string): Promise<FlowRecord[]> {
  return select(database, byPrefix(), prefix);
}

/** A task's end is pending from the transaction that ends the task until the one in which its flow handles the end. */
export const addPendingEnd = (taskId: string): Statement => ['INSERT OR IGNORE INTO pending_ends VALUES (?)', taskId];
export const dropPendingEnd = (taskId: string): Statement => ['DELETE FROM pending_ends WHERE task_id = ?', taskId];
