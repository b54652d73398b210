// Making and removing worktrees.
import { Refusal } from '../protocol/refusal.ts';
import { preparedRef, type Given } from './given.ts';
import { alone } from './locks.ts';
import type { Repository } from './repository.ts';

export interface Worktree extends Given {
  path: string;
  branch: string;
  /** The commit that it started from, and the branch that its work goes to. */
  base: string;
  base_branch?: string;
}

export interface StartingPoint extends Pick<Worktree, 'base' | 'base_branch'> {
  root: string;
  /** The path from `root` to the folder that was asked about. */
  prefix: string;
  uncommitted: string[];
}

/** Where a landing builds and checks its result. */
export const stagingPathOf = ({ path }: Pick<Worktree, 'path'>): string => `${path}-landing`;

/** `asked` is a branch or a commit. Without it, a worktree starts from what is checked out. */
export async function startingPoint(repository: Repository, asked?: string): Promise<StartingPoint> {
  const found = await repository.attempt(['rev-parse', '--show-toplevel', '--show-prefix']);
  if (found.code !== 0) {
    throw new Refusal(
      'not_a_repository',
      `A worktree needs a git repository, and ${repository.folder} is not in one: ${found.stderr.trim()}`,
      {
        next: 'Run `git init` there and commit, or leave worktree out.',
      },
    );
  }
  const [root = '', prefix = ''] = found.stdout.split('\n');
  const [head, ref, status] = await Promise.all([
    repository.commitOf('HEAD'),
    repository.ask(['symbolic-ref', '--quiet', 'HEAD']),
    // During `git status`, Git LFS stores each edited file. Send those to a scratch folder.
    repository.withScratch(async (scratch) => repository.withSettings({ 'lfs.storage': scratch }).status()),
  ]);
  const current = { base: head, base_branch: ref?.replace('refs/heads/', '') };
  const { base, base_branch } = asked === undefined ? current : await namedBase(repository, asked, current.base_branch);
  if (base === undefined) {
    throw new Refusal('not_a_repository', `A worktree starts from a commit, and ${root} has none yet.`, {
      next: 'Make a first commit, or leave worktree out.',
    });
  }
  return { root, prefix, base, base_branch, uncommitted: base === head ? status.map((line) => line.slice(3)) : [] };
}

/** Work that starts from a tag or a commit goes to the current branch, if that has the commit. */
async function namedBase(
  repository: Repository,
  asked: string,
  current: string | undefined,
): Promise<Pick<Worktree, 'base' | 'base_branch'>> {
  const branch = asked.replace(/^(refs\/)?heads\//, '');
  const tip = await repository.ask(['show-ref', '--verify', '--hash', `refs/heads/${branch}`]);
  if (tip !== undefined) return { base: tip, base_branch: branch };
  const base = await repository.commitOf(asked);
  if (base === undefined) {
    throw new Refusal('invalid_argument', `${repository.folder} has no branch or commit ${JSON.stringify(asked)}.`, {
      next: 'Give a name from `git branch --all`, such as main or origin/main, or a commit. seatmux does not fetch.',
    });
  }
  return { base, base_branch: (await repository.contains('HEAD', base)) ? current : undefined };
}

/** Adds a checkout with the files of `tree`. Without `branch`, its HEAD is detached. A failure leaves nothing behind. */
export async function addCheckout(
  repository: Repository,
  { path, base, branch }: Pick<Worktree, 'path' | 'base'> & { branch?: string },
  tree = base,
): Promise<Repository> {
  const { unstoppable } = repository;
  const head = branch === undefined ? ['--detach'] : ['--no-track', '-B', branch];
  // A crash may have left an earlier attempt at this path.
  if (await repository.machine.isFolder(path)) await removeCheckout(unstoppable, path);
  const add = ['worktree', 'add', '--quiet', '--force', '--no-checkout', ...head, '--', path, base];
  await alone(repository, 'worktrees', () => unstoppable.run(add));
  const inside = repository.at(path);
  // Filters can take minutes, so the files are written outside the lock. git-crypt looks for its key in the
  // checkout's own git folder. With 0 workers git writes on every core, unless the person has chosen a number.
  const script = `key=$(g rev-parse --path-format=absolute --git-common-dir)/git-crypt
    [ ! -d "$key" ] || ln -s "$key" "$(g rev-parse --git-dir)/git-crypt"
    g -c "checkout.workers=$(g config checkout.workers || echo 0)" read-tree --reset -u "$1"`;
  await inside.runScript('checkout', script, [tree]).catch(async (error: unknown) => {
    await removeCheckout(unstoppable, path);
    if (branch !== undefined) await unstoppable.attempt(['branch', '--quiet', '-D', branch]);
    throw error;
  });
  return inside;
}

/** Removes a checkout, whatever it holds. If the person has locked it, this needs `force`. */
export async function removeCheckout(repository: Repository, path: string, force = true): Promise<void> {
  const isKnown = (await repository.at(path).top()) !== undefined;
  // Git will not remove a folder that it no longer knows.
  if (!isKnown) await repository.machine.removeScratch(path);
  const remove = ['worktree', 'remove', '--force', ...(force ? ['--force'] : []), '--', path];
  if (isKnown) await alone(repository, 'worktrees', () => repository.run(remove));
  else await repository.attempt(remove);
}

/**
 * The caller must first check that the worktree has no unmerged work. Git's own check is bypassed, because it rejects
 * any submodule or copied file.
 */
export async function removeWorktree(origin: Repository, worktree: Worktree, force: boolean): Promise<void> {
  const { path, branch } = worktree;
  const repository = await survivorOf(origin, worktree);
  await removeCheckout(repository, stagingPathOf(worktree));
  await removeCheckout(repository, path, force);
  if (worktree.prepared) await repository.attempt(['update-ref', '-d', preparedRef(branch)]);
  if (await repository.commitOf(`refs/heads/${branch}`))
    await alone(repository, 'worktrees', () => repository.run(['branch', '--quiet', '-D', branch]));
}

/** A place to run git from. The checkout that the worktree was made from may be gone while the repository remains. */
async function survivorOf(origin: Repository, { path }: Worktree): Promise<Repository> {
  if (await origin.machine.isFolder(origin.folder)) return origin;
  const shared = await origin.at(path).ask(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  return shared === undefined ? origin : origin.at(shared.replace(/\/\.git$/, ''));
}
