import * as z from 'zod';
import type { PrunedHistory } from './history.ts';
import { outcomeSchema, statusSchema } from './task.ts';

const changedFileSchema = z.object({ path: z.string(), added: z.number(), removed: z.number() });
export type ChangedFile = z.infer<typeof changedFileSchema>;

const listedSchema = z.object({
  /** The last task that ran in the worktree. */
  invocation_id: z.string(),
  outcome: outcomeSchema.optional(),
  provider: z.string().optional(),
  /** The cost of all the tasks that ran in the worktree. Absent when their CLI reports no cost. */
  cost_usd: z.number().optional(),
  title: z.string(),
  path: z.string(),
  branch: z.string(),
  base: z.string(),
  base_branch: z.string().optional(),
  repository: z.string(),
  machine: z.string().optional(),
  /**
   * - `clean`: the base branch has all of the worktree's work.
   * - `missing`: its folder no longer exists.
   * - `unreachable`: its machine cannot be reached.
   */
  state: z.enum(['running', 'unmerged', 'clean', 'missing', 'unreachable']),
  unmerged_files: z.number().optional(),
  unmerged_commits: z.number().optional(),
  lines_added: z.number().optional(),
  lines_removed: z.number().optional(),
  /** How many commits of the base branch the worktree lacks. */
  commits_behind: z.number().optional(),
  would_conflict: z.boolean().optional(),
});
export type ListedWorktree = z.infer<typeof listedSchema>;

export const worktreeReply = z.object({
  /** `land` returns the status of the landing. `update` returns `updated`, `up_to_date` or `conflicted`. */
  status: z
    .enum([
      'merged',
      'nothing_to_merge',
      'discarded',
      'kept',
      'updated',
      'up_to_date',
      'conflicted',
      ...statusSchema.options,
    ])
    .optional(),
  /** The candidates whose worktrees `keep` removed. */
  discarded: z.array(z.string()).optional(),
  /** The landing's id, for `wait` and `cancel`. */
  invocation_id: z.string().optional(),
  /** The files that `update` left with conflicts. */
  conflicts: z.array(z.string()).optional(),
  worktrees: z.array(listedSchema).optional(),
  ...listedSchema.pick({ path: true, branch: true, base: true, base_branch: true, machine: true }).partial().shape,
  commit: z.string().optional(),
  files: z.array(changedFileSchema).optional(),
  /** How many files, or worktrees, there are in all. */
  total: z.number().optional(),
  content_source: z.literal('subagent_data').optional(),
  diff: z.string().optional(),
  next_offset: z.number().optional(),
  warnings: z.array(z.string()).optional(),
});
export type WorktreeReply = z.infer<typeof worktreeReply>;

export interface PushReply {
  remote: string;
  branch: string;
  commit: string;
  /** What git and the remote printed, such as a link that opens a pull request. */
  output: string;
  warnings: string[];
}

export interface PruneReply {
  removed: ListedWorktree[];
  kept: (ListedWorktree & { reason: string })[];
  history?: PrunedHistory;
}

export interface ReviewReply {
  /** A unified diff, with paths relative to the repository's root. */
  diff: string;
  /** The commit that the files are compared with. Absent where there is none. */
  base?: string;
  /** For a worktree: the git tree of its work, which changes whenever any of its files does. */
  tree?: string;
  /** Present while the seat has a worktree. The diff is then the worktree's unmerged work. */
  worktree?: Pick<ListedWorktree, 'path' | 'branch' | 'base_branch'>;
  warnings: string[];
}
