import { Refusal } from '../protocol/refusal.ts';
import { someOf } from '../text/some-of.ts';
import type { Repository } from './repository.ts';
import { treeOfWork, type Worktree } from './worktree.ts';

/**
 * Brings all of a worktree's work to the branch that it started from. The result is worked out apart from every
 * checkout, and the branch then moves in one step, so a merge that cannot be made changes nothing.
 * Gives the branch's new tip, or nothing when it held all the work already.
 */
export async function mergeWorktree(
  repository: Repository,
  worktree: Worktree,
  message: string,
): Promise<string | undefined> {
  const { path, branch, base_branch: target } = worktree;
  const inside = repository.at(path);
  const onto = target && (await inside.commitOf(`refs/heads/${target}`));
  if (!onto) {
    const cause = target ? `Its branch ${target} no longer exists.` : 'It started from a detached HEAD.';
    throw new Refusal('merge_conflict', `This worktree has no branch to be merged into. ${cause}`, {
      next: `Commit the work in ${path}, and merge ${branch} by hand.`,
    });
  }
  await checkSettled(inside);
  const [head, headTree, merging, tree] = await Promise.all([
    inside.run(['rev-parse', 'HEAD']),
    inside.run(['rev-parse', 'HEAD^{tree}']),
    inside.commitOf('MERGE_HEAD'),
    treeOfWork(repository, worktree),
  ]);
  const parents = ['-p', head, ...(merging ? ['-p', merging] : [])];
  const tip = tree === headTree && !merging ? head : await inside.run(['commit-tree', tree, ...parents, '-m', message]);
  if (await inside.contains(onto, tip)) return undefined;

  let commit = tip;
  if (!(await inside.contains(tip, onto))) {
    const merged = await mergedTree(inside, onto, tip, target);
    commit = await inside.run(['commit-tree', merged, '-p', onto, '-p', tip, '-m', `Merge ${branch}`]);
  }
  const files = await inside.names(['diff-tree', '-r', '-z', '--name-only', '--no-renames', onto, commit]);
  const checkout = await checkoutOf(inside, target);
  if (checkout) await advanceCheckout(repository.at(checkout), commit, files);
  else await inside.run(['branch', '--force', '--no-track', '--', target, commit]);
  // Its files stay as they are, and now count as committed.
  await inside.run(['reset', '--quiet', tip, '--']);
  return commit;
}

/** Files in mid-conflict hold markers, and those in mid-rebase only a part of the work. */
async function checkSettled(inside: Repository): Promise<void> {
  const isRebasing = async (name: string): Promise<boolean> => inside.machine.isFolder(await inside.gitPath(name));
  const [unresolved, ...rebases] = await Promise.all([
    inside.names(['diff-files', '-z', '--name-only', '--diff-filter=U']),
    isRebasing('rebase-merge'),
    isRebasing('rebase-apply'),
  ]);
  if (unresolved.length === 0 && !rebases.includes(true)) return;
  const cause =
    unresolved.length > 0 ? `has unresolved conflicts in: ${someOf(unresolved, 30)}` : 'is in the middle of a rebase';
  throw new Refusal('merge_conflict', `The worktree ${cause}. Nothing was changed.`, {
    next: 'Have its seat resolve, `git add` and finish what it began, or abort that. Then merge again.',
  });
}

async function mergedTree(repository: Repository, onto: string, tip: string, target: string): Promise<string> {
  const { code, stdout, stderr } = await repository.attempt([
    'merge-tree',
    '--write-tree',
    '-z',
    '--name-only',
    '--no-messages',
    onto,
    tip,
  ]);
  const [tree = '', ...conflicts] = stdout.split('\0').filter(Boolean);
  if (code === 0) return tree;
  if (code !== 1) {
    throw new Refusal('git_failed', `git merge-tree failed: ${stderr.trim()}`, {
      next: 'Merging needs git 2.38 or later.',
    });
  }
  throw new Refusal(
    'merge_conflict',
    `The work conflicts with ${target} in: ${someOf(conflicts, 30)}. Nothing was changed.`,
    {
      next: `Have its seat commit, merge ${target} into its own branch and resolve that. Then merge again.`,
    },
  );
}

async function checkoutOf(repository: Repository, branch: string): Promise<string | undefined> {
  const lines = await repository.names(['worktree', 'list', '--porcelain', '-z']);
  const before = lines.slice(0, Math.max(0, lines.indexOf(`branch refs/heads/${branch}`)));
  return before.findLast((line) => line.startsWith('worktree '))?.slice('worktree '.length);
}

async function advanceCheckout(checkout: Repository, commit: string, files: string[]): Promise<void> {
  const uncommitted = new Set(await checkout.uncommitted());
  const touched = files.filter((name) => uncommitted.has(name));
  if (touched.length > 0) {
    throw new Refusal(
      'merge_conflict',
      `The merge would touch uncommitted work in ${checkout.folder}: ${someOf(touched, 30)}. Nothing was changed.`,
      { next: 'The person can commit or stash those files. Then merge again.' },
    );
  }
  await checkout.run([
    'merge',
    '--quiet',
    '--ff-only',
    '--no-autostash',
    '--no-overwrite-ignore',
    '--no-verify-signatures',
    '--no-squash',
    commit,
  ]);
}
