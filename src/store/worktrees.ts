import * as z from 'zod';
import type { Database, Statement } from './sqlite.ts';

const recordSchema = z.object({
  id: z.string(),
  workspace_id: z.string(),
  /** The last task that was sent to it. */
  task_id: z.string(),
  first_task_id: z.string().optional(),
  title: z.string(),
  machine: z.string().optional(),
  /** The top of the checkout that it was made from. */
  repository: z.string(),
  path: z.string(),
  branch: z.string(),
  base: z.string(),
  base_branch: z.string().optional(),
  /** What `worktree.copy` and `worktree.setup` left: see `git/given.ts`. */
  copied: z.array(z.string()),
  prepared: z.string().optional(),
  /** A fork's worktree has yet to be given the work of the checkout at this path. */
  carries_from: z.string().optional(),
  pushed: z.object({ remote: z.string(), branch: z.string(), commit: z.string() }).optional(),
  /** The size of the work that a landing or a merge last took to the base branch, and the last task until then. */
  landed: z.object({ task_id: z.string(), lines_added: z.number(), lines_removed: z.number() }).optional(),
  /** It is made when its first task starts, and ready once the project's set-up has passed. */
  stage: z.enum(['planned', 'made', 'ready']),
});
export type WorktreeRecord = z.infer<typeof recordSchema>;

export function saveWorktree(worktree: WorktreeRecord): Statement {
  const sql =
    'INSERT INTO worktrees (id, record) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record';
  return [sql, worktree.id, JSON.stringify(worktree)];
}

export function dropWorktree(id: string): Statement {
  return ['DELETE FROM worktrees WHERE id = ?', id];
}

export function storedWorktrees(database: Database): Promise<WorktreeRecord[]> {
  return database.records(recordSchema, 'worktrees ORDER BY rowid');
}
