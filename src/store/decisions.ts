import { decisionSchema, type Decision } from '../protocol/prompt.ts';
import { byPrefix, type Database, type Statement } from './sqlite.ts';

export interface StoredDecision {
  taskId: string;
  /** Set if a client's request made the decision. */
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

export function decisionsByPrefix(database: Database, prefix: string): Promise<StoredDecision[]> {
  return select(database, byPrefix('prompt_id'), prefix);
}

/** A task's decisions. For a head, includes the decisions of its parts. */
export async function decisionsOf(database: Database, taskId: string): Promise<Decision[]> {
  const clauses = 'WHERE task_id IN (SELECT ?1 UNION SELECT id FROM tasks WHERE flow_id = ?1) ORDER BY rowid';
  return (await select(database, clauses, taskId)).map((stored) => stored.decision);
}

/** The prompts that bosses have allowed since `since`, among the newest 5,000 decisions. Oldest first. */
export function allowedByBosses(database: Database, since: string): Promise<StoredDecision[]> {
  const clauses = `WHERE rowid > (SELECT max(rowid) FROM decisions) - 5000
    AND record ->> 'by' = 'boss' AND record ->> 'decision' = 'allow' AND record ->> 'decided_at' >= ? ORDER BY rowid`;
  return select(database, clauses, since);
}
