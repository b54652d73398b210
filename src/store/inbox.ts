// A row is something that its workspace has not yet received.
import * as z from 'zod';
import type { Database, Statement } from './sqlite.ts';

const rowSchema = z.object({
  /**
   * `end`: the subject has ended. `problem`: the subject continues, but part of it failed. `progress`: part of the
   * subject is done, which wakes no `wait` while the subject runs. `news`: the subject is a self-contained message.
   */
  kind: z.enum(['end', 'problem', 'progress', 'news']),
  key: z.string(),
  workspaceId: z.string(),
  /** The id that a wait reports on. */
  subjectId: z.string(),
  /** The task or flow that the subject belongs to. */
  workId: z.string(),
  /** The kind of flow that can describe the subject. A task has none. */
  flowKind: z.string().nullish(),
});
export type InboxRow = z.infer<typeof rowSchema>;

export function endOf({ id, workspace_id }: { id: string; workspace_id: string }): InboxRow {
  return { kind: 'end', key: id, workspaceId: workspace_id, subjectId: id, workId: id };
}

export function addToInbox({ workspaceId, key, kind, subjectId, workId, flowKind }: InboxRow): Statement {
  const sql = `INSERT OR IGNORE INTO inbox (workspace_id, key, kind, subject_id, work_id, flow_kind, created_at)
    VALUES (?, ?, ?, ?, ?, ?, ?)`;
  return [sql, workspaceId, key, kind, subjectId, workId, flowKind ?? null, Date.now()];
}

export function removeFromInbox(key: string): Statement {
  return ['DELETE FROM inbox WHERE key = ?', key];
}

export async function inboxRows(database: Database, workspaceId: string): Promise<InboxRow[]> {
  const sql = `SELECT kind, key, workspace_id AS workspaceId, subject_id AS subjectId, work_id AS workId, flow_kind AS flowKind
    FROM inbox WHERE workspace_id = ? ORDER BY seq`;
  return z.array(rowSchema).parse(await database.all(sql, workspaceId));
}
