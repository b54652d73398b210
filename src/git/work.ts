// A worktree's work: what its seat changed, and the base branch does not have.
import { counted } from '../text/counted.ts';
import { someOf } from '../text/some-of.ts';
import { contentsOf, everyInner, type Contents } from './contents.ts';
import { forkPoint, squashedState, type History } from './fork-point.ts';
import { matcherOf, preparedPaths, withoutGiven } from './given.ts';
import type { Repository } from './repository.ts';
import { undeclaredLinks, unsharedCommits } from './submodules.ts';
import { mergeTrees, type Merged } from './trees.ts';
import type { Worktree } from './worktree.ts';

export interface Work extends History {
  worktree: Worktree;
  inside: Repository;
  contents: Contents;
  /** The work leads from `from`, a commit or a tree, to `tree`. */
  from: string;
  tree: string;
  /** The seat's own commits, newest first. */
  commits: string[];
  /** The commits on the worktree's branch that are not checked out, because the seat left that branch. */
  leftBehind: number;
  /** Given files that the seat staged or committed. */
  leftOut: string[];
}

/** Lends `use` the work, to look at. Nothing is written to the repository. */
export function lookAtWork<Result>(
  repository: Repository,
  worktree: Worktree,
  use: (work: Work) => Promise<Result>,
): Promise<Result> {
  return repository.withScratch(async (scratch) =>
    use(await readWork(await repository.at(worktree.path).apart(scratch), worktree)),
  );
}

/** The work, with its files stored in the repository. `message` is for what is uncommitted in a submodule. */
export function takeWork(repository: Repository, worktree: Worktree, message: string): Promise<Work> {
  return readWork(repository.at(worktree.path), worktree, message);
}

async function readWork(inside: Repository, worktree: Worktree, message?: string): Promise<Work> {
  const { base, base_branch, branch } = worktree;
  const [contents, merging, onto] = await Promise.all([
    contentsOf(inside, { skips: matcherOf(worktree), message }),
    inside.commitOf('MERGE_HEAD'),
    tipOfBase(inside, worktree),
  ]);
  const heads = [contents.head, ...(merging ? [merging] : [])];
  const history = { heads, log: 'HEAD', base, base_branch, onto };
  const [fork, left] = await Promise.all([
    forkPoint(inside, history),
    inside.commits([`refs/heads/${branch}`], [...heads, onto, base]),
  ]);
  const [{ tree, leftOut }, commits] = await Promise.all([
    withoutGiven(inside, worktree, fork, contents.tree),
    inside.commits(heads, [onto, fork]),
  ]);
  const work = { ...history, worktree, inside, contents, tree, leftOut, leftBehind: left.length };
  const squashed = await squashedState(inside, fork, onto, [tree, ...commits]);
  if (!squashed) return { ...work, from: fork, commits };
  if (squashed === tree) return { ...work, from: tree, commits: [] };
  return { ...work, from: squashed, commits: await inside.commits(heads, [onto, squashed]) };
}

async function tipOfBase(repository: Repository, { base, base_branch }: Worktree): Promise<string> {
  return (base_branch && (await repository.commitOf(`refs/heads/${base_branch}`))) ?? base;
}

/** For a worktree whose folder is gone. */
export function commitsOnBranch(repository: Repository, worktree: Worktree): Promise<number> {
  return repository.withScratch(async (scratch) => {
    const apart = await repository.apart(scratch);
    const log = `refs/heads/${worktree.branch}`;
    const [head, onto] = await Promise.all([apart.commitOf(log), tipOfBase(apart, worktree)]);
    if (head === undefined) return 0;
    const fork = await forkPoint(apart, { ...worktree, heads: [head], log, onto });
    const commits = await apart.commits([head], [onto, fork]);
    return commits.length > 0 && (await squashedState(apart, fork, onto, [head])) ? 0 : commits.length;
  });
}

/** All the commits that would go with the worktree, in submodules too. */
export async function commitsAtStake({ commits, leftBehind, contents }: Work): Promise<number> {
  const inner = await Promise.all(everyInner(contents).map(({ checkout }) => unsharedCommits(checkout)));
  return commits.length + leftBehind + inner.flat().length;
}

export async function commitsBehind({ inside, heads, onto }: Work): Promise<number> {
  return Number(await inside.run(['rev-list', '--count', onto, '--not', ...heads, '--']));
}

/** The tip of the base branch with the work applied. */
export async function mergedOnto({ inside, from, tree, onto }: Work): Promise<Merged> {
  if (from !== onto && from !== tree) return mergeTrees(inside, from, tree, onto);
  return { tree: from === onto ? tree : await inside.treeOf(onto), conflicts: [], stages: [] };
}

/** Why the seat's history must not be joined to the base branch's, if it must not. */
export async function flawInHistory(work: Work): Promise<string | undefined> {
  const { inside, worktree, heads, onto, commits, base_branch } = work;
  if ((await inside.commits(heads, [onto])).length > commits.length)
    return `${base_branch} has dropped or squashed commits that the worktree still has`;
  const script = `printf '%s\\n' "$@" | g diff-tree --stdin --no-commit-id -r -c -z --name-only --no-renames`;
  const [touched, prepared] = await Promise.all([
    inside.shellOn(commits, 'diff-tree', script),
    preparedPaths(inside, worktree),
  ]);
  const isGiven = matcherOf({ copied: [...worktree.copied, ...prepared] });
  const given = touched.filter(isGiven);
  return given.length > 0 ? `the seat's commits hold what worktree.copy or setup left (${someOf(given)})` : undefined;
}

/** Sentences on files in the worktree that git cannot carry to the base branch. */
export async function uncarried({ inside, contents, from, tree }: Work): Promise<string[]> {
  const nested = await undeclaredLinks(inside, from, tree);
  const strays = [contents, ...everyInner(contents)].flatMap(({ prefix, strays }) =>
    strays.map(({ path }) => prefix + path),
  );
  return [
    nested.length > 0 && `Of a repository inside the worktree, git carries a link and no files: ${someOf(nested)}.`,
    strays.length > 0 &&
      `Git carries no files from a submodule that is not checked out, or a repository with no commit: ${someOf(strays)}.`,
  ].filter((sentence) => sentence !== false);
}

/** Sentences on what the worktree holds, and is not counted as the work to merge. */
export function setAside({ worktree, leftBehind, leftOut }: Work): string[] {
  return [
    leftBehind > 0 &&
      `The seat left the branch ${worktree.branch}, which keeps ${counted(leftBehind, 'commit')} that this leaves out.`,
    leftOut.length > 0 && `These came from worktree.copy or setup, and are left out: ${someOf(leftOut)}.`,
  ].filter((sentence) => sentence !== false);
}
