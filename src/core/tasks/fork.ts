// A fork is a new seat whose thread begins as a copy of another thread. A fork's spec has no `session_id`, so it does
// not wait for the parent thread or block it.
import { join, relative } from 'node:path';
import { hasWorktree, type Spec, type TaskRecord } from '../../store/tasks.ts';

/**
 * Turns a completed follow-up `spec` into that of a fork. `parent` is the thread's last task, and is undefined if the
 * thread began outside seatmux.
 */
export function forkOf(sessionId: string, spec: Spec, parent: TaskRecord | undefined): Spec {
  // Two seats that write must not share a worktree.
  const needsWorktree = parent && hasWorktree(parent) && spec.access !== 'read';
  const { cwd = spec.cwd, worktree, origin } = parent ?? {};
  const inOrigin = worktree && origin && join(origin.repository, relative(worktree.path, cwd));
  return {
    ...spec,
    session_id: undefined,
    worktree: spec.worktree ?? (needsWorktree || undefined),
    fork_of: { session_id: sessionId, cwd, worktree_id: worktree?.id, origin: inOrigin },
  };
}

export const busyParentWarning =
  'The parent thread had an unfinished task, so the fork may contain only part of that task.';
