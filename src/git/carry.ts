// Gives a fork's new worktree the work of the checkout that its parent used.
import { everyInner } from './contents.ts';
import type { Repository } from './repository.ts';
import { checkSettled, moveWorktree } from './settle.ts';
import { unmarkPlaced, unsharedCommits } from './submodules.ts';
import { takeWork, uncarried } from './work.ts';
import type { Worktree } from './worktree.ts';

const message = 'Uncommitted work from before the fork';

/**
 * Moves the worktree to the commit that `source` has checked out, and copies its uncommitted changes, unstaged.
 * Uncommitted changes in a submodule become one commit there. No file, index or ref of `source` changes. Returns
 * warnings.
 */
export async function carryWork(origin: Repository, source: Worktree, worktree: Worktree): Promise<string[]> {
  await checkSettled(origin.at(source.path));
  const [work, own] = await Promise.all([takeWork(origin, source, message), takeWork(origin, worktree, message)]);
  const destination = { commit: work.contents.head, tree: work.tree, reason: 'fork: by seatmux' };
  // The new commits of submodules exist only in the source.
  const warnings = await moveWorktree({ ...own, origin: work.inside }, destination);
  for (const { checkout, prefix, commit } of everyInner(work.contents)) {
    const inner = await own.inside.inner(prefix.slice(0, -1));
    if (inner && (await unsharedCommits(checkout, [commit])).length > 0) await unmarkPlaced(inner, commit);
  }
  return [...warnings, ...(await uncarried(work))];
}
