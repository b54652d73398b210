import { decisionSchema, type Decision } from '../protocol/prompt.ts';
import type { Database, Statement } from './sqlite.ts';

export interface StoredDecision {
  taskId: string;
  /** The request that made it, where a client did. */
  requestId?: string;
  decision: Decision;
}

export function saveDecision({ taskId, requestId, decision }: StoredDecision): Statement {
  const sql = 'INSERT INTO decisions (prompt_id, task_id, request_id, record) VALUES (?, ?, ?, ?)';
  return [sql, decision.prompt_id, taskId, requestId ?? null, JSON.stringify(decision)];
}

async function select(database: Database, ...[clauses, ...values]: Statement): Promise<StoredDecision[]> {
  const sql = `SELECT task_id, request_id, record FROM decisions ${clauses}`;
  const rows = await database.all<{ task_id: string; request_id: string | null; record: string }>(sql, ...values);
  return rows.map((row) => ({
    taskId: row.task_id,
    requestId: row.request_id ?? undefined,
    decision: database.parse(decisionSchema, row.record),
  }));
}

/** At most two: enough to tell that a prefix is ambiguous. */
export function decisionsByPrefix(database: Database, prefix: string): Promise<StoredDecision[]> {
  return select(database, `WHERE prompt_id >= ?1 AND prompt_id < ?1 || '~' LIMIT 2`, prefix);
}

export async function decisionsOf(database: Database, taskId: string): Promise<Decision[]> {
  return (await select(database, 'WHERE task_id = ? ORDER BY rowid', taskId)).map((stored) => stored.decision);
}
