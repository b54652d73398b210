// A row is something that its workspace has not yet received.
import * as z from 'zod';
import type { Database, Statement } from './sqlite.ts';

const rowSchema = z.object({
  /** `answer`: a member's, which wakes nobody. `entry`: what somebody else entered in a boss's meeting. `news`: a team's. */
  kind: z.enum(['end', 'answer', 'seat_lost', 'entry', 'news']),
  key: z.string(),
  workspaceId: z.string(),
  /** A task, a round, an entry, or the message that holds the news. */
  subjectId: z.string(),
});
export type InboxRow = z.infer<typeof rowSchema>;

export function endOf({ id, workspace_id }: { id: string; workspace_id: string }): InboxRow {
  return { kind: 'end', key: id, workspaceId: workspace_id, subjectId: id };
}

export function addToInbox({ workspaceId, key, kind, subjectId }: InboxRow): Statement {
  return [
    'INSERT OR IGNORE INTO inbox (workspace_id, key, kind, subject_id) VALUES (?, ?, ?, ?)',
    workspaceId,
    key,
    kind,
    subjectId,
  ];
}

export function removeFromInbox(key: string): Statement {
  return ['DELETE FROM inbox WHERE key = ?', key];
}

export async function inboxRows(database: Database): Promise<InboxRow[]> {
  const sql = 'SELECT kind, key, workspace_id AS workspaceId, subject_id AS subjectId FROM inbox ORDER BY seq';
  return z.array(rowSchema).parse(await database.all(sql));
}
