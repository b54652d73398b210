import { Refusal } from '../protocol/refusal.ts';
import { limits } from '../protocol/limits.ts';
import type { ChangedFile } from '../protocol/worktree.ts';
import { counted } from '../text/counted.ts';
import { someOf } from '../text/some-of.ts';
import { git, gitEnvironment, type Repository } from './repository.ts';

export interface Worktree {
  path: string;
  branch: string;
  /** The commit that it started from, and the branch that was checked out then. */
  base: string;
  base_branch?: string;
  /** Untracked files that were copied in. Like ignored files, they are no part of its work. */
  copied: string[];
}

export interface StartingPoint extends Pick<Worktree, 'base' | 'base_branch'> {
  root: string;
  /** From the root to the folder that was asked about. */
  prefix: string;
  uncommitted: string[];
}

export async function startingPoint(repository: Repository): Promise<StartingPoint> {
  const found = await repository.attempt(['rev-parse', '--show-toplevel', '--show-prefix']);
  if (found.code !== 0) {
    throw new Refusal(
      'not_a_repository',
      `A worktree needs a git repository, and ${repository.folder} is in none: ${found.stderr.trim()}`,
      {
        next: 'Run `git init` there and commit, or leave worktree out.',
      },
    );
  }
  const [root = '', prefix = ''] = found.stdout.split('\n');
  const [base, head, uncommitted] = await Promise.all([
    repository.commitOf('HEAD'),
    repository.ask(['symbolic-ref', '--quiet', 'HEAD']),
    repository.uncommitted(),
  ]);
  if (base === undefined) {
    throw new Refusal('not_a_repository', `A worktree starts from a commit, and ${root} has none yet.`, {
      next: 'Make a first commit, or leave worktree out.',
    });
  }
  return { root, prefix, base, base_branch: head?.replace('refs/heads/', ''), uncommitted };
}

export async function addWorktree(repository: Repository, { path, branch, base }: Worktree): Promise<void> {
  await repository.run(['worktree', 'add', '--quiet', '--no-track', '-b', branch, '--', path, base]);
}

const copyScript = `[ -e "$1/$3" ] || exit 3
  if [ -d "$1/$3" ]; then mkdir -p "$2/$3" && cp -Rp "$1/$3/." "$2/$3"
  else mkdir -p "$(dirname "$2/$3")" && cp -p "$1/$3" "$2/$3"; fi`;

/**
 * Copies a file or a folder from the repository's top to the same place in the worktree. Gives what of it is untracked,
 * file by file, since a seat's new file in a copied folder is work. Undefined if there is nothing to copy.
 */
export async function copyInto(
  repository: Repository,
  { path }: Worktree,
  name: string,
): Promise<string[] | undefined> {
  const { machine, folder, env } = repository;
  const { code, stderr } = await machine.run({
    argv: ['/bin/sh', '-c', copyScript, 'seatmux', folder, path, name],
    cwd: folder,
    env,
  });
  if (code === 3) return undefined;
  if (code !== 0) {
    throw new Refusal('git_failed', `${name} could not be copied into the worktree: ${stderr.trim()}`, {
      next: "Fix that, or take it out of the project's worktree.copy.",
    });
  }
  return repository.at(path).names(['ls-files', '-z', '--others', '--exclude-standard', '--', name]);
}

/** The tree of all that is in the worktree now, uncommitted and untracked files too. Its own index stays as it is. */
export async function treeOfWork(repository: Repository, { path, copied }: Worktree): Promise<string> {
  const { machine, env } = repository;
  const inside = repository.at(path);
  const scratch = await machine.makeScratch();
  const index = { GIT_INDEX_FILE: `${scratch}/index` };
  try {
    await machine.run({ argv: ['cp', '-p', await inside.gitPath('index'), index.GIT_INDEX_FILE], cwd: path, env });
    await inside.run(['add', '--all'], index);
    await inside.runOn(copied, ['reset', '--quiet', 'HEAD'], index);
    return await inside.run(['write-tree'], index);
  } finally {
    await machine.removeScratch(scratch);
  }
}

export interface Work {
  /** From `from` to `tree` is what has not reached the base branch. */
  from: string;
  tree: string;
  files: ChangedFile[];
  commits: number;
}

export async function unmergedWork(repository: Repository, worktree: Worktree): Promise<Work> {
  const inside = repository.at(worktree.path);
  const target =
    (worktree.base_branch && (await inside.commitOf(`refs/heads/${worktree.base_branch}`))) ?? worktree.base;
  const [tree, from = worktree.base, commits] = await Promise.all([
    treeOfWork(repository, worktree),
    inside.ask(['merge-base', target, 'HEAD']),
    unmergedCommits(inside, worktree, ['HEAD']),
  ]);
  const counts = await inside.names(['diff-tree', '-r', '-z', '--numstat', '--no-renames', from, tree]);
  const files = counts.map((line) => {
    const [added, removed, ...name] = line.split('\t');
    return { path: name.join('\t'), added: Number(added) || 0, removed: Number(removed) || 0 };
  });
  return { from, tree, files, commits };
}

/** A seat may have left its branch, so both that and `heads` count. */
export function unmergedCommits(
  repository: Repository,
  { branch, base, base_branch }: Worktree,
  heads: string[] = [],
): Promise<number> {
  const merged = [base, ...(base_branch ? [`refs/heads/${base_branch}`] : [])];
  return countCommits(repository, [...heads, `refs/heads/${branch}`], merged);
}

async function countCommits(repository: Repository, heads: string[], except: string[]): Promise<number> {
  return Number(await repository.run(['rev-list', '--count', '--ignore-missing', ...heads, '--not', ...except, '--']));
}

/** Sentences on what the worktree holds, and neither a diff nor a merge carries. */
export async function leftOutOf(
  repository: Repository,
  { path, branch, base_branch }: Worktree,
  { from, tree }: Work,
): Promise<string[]> {
  const inside = repository.at(path);
  const carried = ['HEAD', ...(base_branch ? [`refs/heads/${base_branch}`] : [])];
  const [behind, added] = await Promise.all([
    countCommits(inside, [`refs/heads/${branch}`], carried),
    inside.names(['diff-tree', '-r', '-z', '--diff-filter=A', from, tree]),
  ]);
  // Each name follows its modes, and 160000 is a repository's.
  const nested = added.filter((_, index) => index % 2 === 1 && added[index - 1]?.startsWith(':000000 160000'));
  return [
    ...(behind > 0
      ? [`The seat left the branch ${branch}, which keeps ${counted(behind, 'commit')} that this leaves out.`]
      : []),
    ...(nested.length > 0
      ? [`Of a repository inside the worktree, git carries a link and no files: ${someOf(nested)}.`]
      : []),
  ];
}

/** A unified diff, of which one byte past the limit at most is read. */
export async function diffOf(
  { machine, env }: Repository,
  { path }: Pick<Worktree, 'path'>,
  { from, tree }: Pick<Work, 'from' | 'tree'>,
): Promise<string> {
  const diff = [...git, '-c', 'core.quotePath=false', 'diff-tree', '-r', '-p', '-M', from, tree];
  const argv = ['/bin/sh', '-c', `"$@" | head -c ${limits.diffBytes + 1}`, 'seatmux', ...diff];
  return (await machine.run({ argv, cwd: path, env: gitEnvironment(env) })).stdout;
}

/** A sentence, if `diffOf` stopped at the limit. */
export function cutOf(diff: string): string[] {
  return Buffer.byteLength(diff) > limits.diffBytes ? [`The diff is cut at ${limits.diffBytes / 2 ** 20} MiB.`] : [];
}

/** Without `force`, git's own check stands behind ours: it also sees a repository nested in the worktree. */
export async function removeWorktree(origin: Repository, worktree: Worktree, force: boolean): Promise<void> {
  const { path, branch, copied } = worktree;
  const inside = origin.at(path);
  // The checkout that it was made from may be gone, while their repository lives on.
  const shared = await inside.ask(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  const repository =
    shared === undefined || (await origin.machine.isFolder(origin.folder)) ? origin : origin.at(shared);
  const exists = await origin.machine.isFolder(path);
  if (exists && !force) {
    await inside.runOn(copied, ['clean', '-fdq']);
    await repository.run(['worktree', 'remove', '--', path]);
  } else {
    // Git will not remove a folder that it no longer knows.
    if (shared === undefined) await origin.machine.removeScratch(path);
    const remove = ['worktree', 'remove', '--force', '--force', '--', path];
    await (shared === undefined ? repository.attempt(remove) : repository.run(remove));
  }
  if (await repository.commitOf(`refs/heads/${branch}`)) await repository.run(['branch', '--quiet', '-D', branch]);
}
