import { decisionSchema, type Decision } from '../protocol/prompt.ts';
import type { Database } from './sqlite.ts';

const lookedAt = 5000;

/** Among the newest decisions, oldest first. */
export async function allowedByBosses(database: Database, since: string): Promise<(Decision & { taskId: string })[]> {
  const rows = await database.all<{ task_id: string; record: string }>(
    `SELECT task_id, record FROM decisions WHERE rowid > (SELECT max(rowid) FROM decisions) - ?
     AND record ->> 'by' = 'boss' AND record ->> 'decision' = 'allow' AND record ->> 'decided_at' >= ? ORDER BY rowid`,
    lookedAt,
    since,
  );
  return rows.map((row) => ({ ...database.parse(decisionSchema, row.record), taskId: row.task_id }));
}
