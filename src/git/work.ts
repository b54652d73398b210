// A worktree's work: what its seat changed, and the base branch does not have.
import { counted } from '../text/counted.ts';
import { someOf } from '../text/some-of.ts';
import { contentsOf, everyInner, type Contents, type Linked } from './contents.ts';
import { forkOf, squashedState, type History } from './fork-point.ts';
import { editedGiven, givenIn, givenInCommits, matcherOf, withoutGiven, type Own } from './given.ts';
import type { Repository } from './repository.ts';
import { isPlaced, undeclaredLinks, unsharedCommits, unsharedInLeftovers } from './submodules.ts';
import { commitArguments, mergeTrees, scaffold, type Merged, type Side } from './trees.ts';
import type { Worktree } from './worktree.ts';

export interface Work extends History, Own {
  worktree: Worktree;
  /** The checkout that the worktree was made from, and the worktree's own. */
  origin: Repository;
  inside: Repository;
  contents: Contents;
  /** The work is the difference between `from`, a commit or a tree, and `tree`. */
  from: string;
  /** The seat's own commits, newest first. */
  commits: string[];
  /** The commits on the worktree's branch that are not checked out, because the seat left that branch. */
  leftBehind: number;
}

/** Calls `use` with a read-only view of the work. Nothing is written to the repository. */
export function lookAtWork<Result>(
  repository: Repository,
  worktree: Worktree,
  use: (work: Work) => Promise<Result>,
): Promise<Result> {
  return repository.withScratch(async (scratch) =>
    use(await readWork(repository, await repository.at(worktree.path).apart(scratch), worktree)),
  );
}

/**
 * Reads the work, and stores its objects in the repository. `message` is for committing a submodule's uncommitted
 * changes.
 */
export function takeWork(repository: Repository, worktree: Worktree, message: string): Promise<Work> {
  return readWork(repository, repository.at(worktree.path), worktree, message);
}

async function readWork(origin: Repository, inside: Repository, worktree: Worktree, message?: string): Promise<Work> {
  const { base, base_branch, branch } = worktree;
  const link = (inner: Contents, recorded?: string): Promise<Linked> =>
    linkTo(inner, recorded, inside, worktree, message);
  const [contents, merging, onto] = await Promise.all([
    contentsOf(inside, { skips: matcherOf(worktree), link, isLook: message === undefined }),
    inside.commitOf('MERGE_HEAD'),
    tipOfBase(inside, worktree),
  ]);
  const heads = [contents.head, ...(merging ? [merging] : [])];
  const history = { heads, log: 'HEAD', base, base_branch, onto };
  const [{ point: fork, commits }, left] = await Promise.all([
    forkOf(inside, history),
    inside.commits([`refs/heads/${branch}`], [...heads, onto, base]),
  ]);
  const [own, edited] = await Promise.all([withoutGiven(inside, worktree, fork, contents.tree), editedGiven(contents)]);
  const { tree } = own;
  const leftOut = [...own.leftOut, ...edited];
  const work = { ...history, ...own, worktree, origin, inside, contents, leftOut, leftBehind: left.length };
  const squashed = await squashedState(inside, fork, onto, [...commits.toReversed(), tree]);
  if (!squashed) return { ...work, from: fork, commits };
  if (squashed === tree) return { ...work, from: tree, commits: [] };
  return { ...work, from: squashed, commits: await inside.commits(heads, [onto, squashed]) };
}

/** The commit that holds the seat's work in a submodule, and nothing that was given there. */
async function linkTo(
  inner: Contents,
  recorded: string | undefined,
  outer: Repository,
  worktree: Worktree,
  message?: string,
): Promise<Linked> {
  const { checkout, head } = inner;
  const [given, own] = await Promise.all([givenIn(inner, worktree), unsharedCommits(checkout, [head])]);
  const root = (own.length > 0 && (await checkout.commitOf(`${own.at(-1)}^`))) || head;
  const { tree } = await withoutGiven(checkout, given, root, inner.tree);
  // A seat that runs `git merge` on the base branch seldom updates the submodules, so keep the recorded commit.
  if (recorded && recorded !== head && (await isPlaced(checkout, head)))
    return { commit: recorded, tree, isStale: true };

  const isRebuilt = (await givenInCommits(checkout, given, own)).length > 0;
  const parent = isRebuilt ? root : head;
  if (tree === (await checkout.treeOf(parent))) return { commit: parent, tree, isRebuilt };
  if (message === undefined) return { commit: await scaffold(checkout, tree, [parent]), tree, isRebuilt };
  const identity = Object.fromEntries(await outer.settings('^user\\.(name|email)$'));
  const commit = await checkout.withSettings(identity).run([...commitArguments(tree, [parent]), '-m', message]);
  return { commit, tree, isRebuilt };
}

async function tipOfBase(repository: Repository, { base, base_branch }: Worktree): Promise<string> {
  return (base_branch && (await repository.commitOf(`refs/heads/${base_branch}`))) ?? base;
}

/** Counts the unmerged commits on the branch of a worktree whose folder is gone. */
export function commitsOnBranch(repository: Repository, worktree: Worktree): Promise<number> {
  return repository.withScratch(async (scratch) => {
    const apart = await repository.apart(scratch);
    const log = `refs/heads/${worktree.branch}`;
    const [head, onto] = await Promise.all([apart.commitOf(log), tipOfBase(apart, worktree)]);
    if (head === undefined) return 0;
    const { point: fork, commits } = await forkOf(apart, { ...worktree, heads: [head], log, onto });
    return (await squashedState(apart, fork, onto, commits.toReversed())) === head ? 0 : commits.length;
  });
}

/** Counts the commits that removing the worktree would lose, including those in submodules. */
export async function commitsAtStake({ commits, leftBehind, contents }: Work): Promise<number> {
  const inUse = everyInner(contents).map(({ checkout }) => checkout);
  const inner = await Promise.all([
    ...inUse.map((checkout) => unsharedCommits(checkout)),
    unsharedInLeftovers(contents.checkout, inUse),
  ]);
  return commits.length + leftBehind + inner.flat().length;
}

export async function commitsBehind({ inside, heads, onto }: Work): Promise<number> {
  return Number(await inside.run(['rev-list', '--count', onto, '--not', ...heads, '--']));
}

/** The tip of the base branch with the work applied. */
export async function mergedOnto({ inside, from, tree, onto }: Work, into?: Side): Promise<Merged> {
  if (from !== onto && from !== tree) return mergeTrees(inside, from, { yours: tree, base: onto }, into);
  return { tree: from === onto ? tree : await inside.treeOf(onto), conflicts: [], stages: [] };
}

/** Why the seat's commits must not be merged as they are, or undefined if they can be. */
export async function flawInHistory(work: Work): Promise<string | undefined> {
  const { inside, worktree, heads, onto, commits, base_branch } = work;
  if ((await inside.commits(heads, [onto])).length > commits.length)
    return `${base_branch} has dropped or squashed commits that the worktree still has`;
  const rebuilt = everyInner(work.contents).filter(({ isRebuilt }) => isRebuilt);
  const given = [...(await givenInCommits(inside, worktree, commits)), ...rebuilt.map(({ prefix }) => prefix)];
  return given.length > 0 ? `the seat's commits hold what worktree.copy or setup left (${someOf(given)})` : undefined;
}

/** Warnings about files in the worktree that git cannot carry to the base branch. */
export async function uncarried({ inside, contents, from, tree }: Work): Promise<string[]> {
  const nested = await undeclaredLinks(inside, from, tree);
  const strays = [contents, ...everyInner(contents)].flatMap(({ prefix, strays }) =>
    strays.map(({ path }) => prefix + path),
  );
  const stale: string[] = [];
  for (const { isStale, checkout, head, tree: own, prefix } of everyInner(contents))
    if (isStale && own !== (await checkout.treeOf(head))) stale.push(prefix);
  return [
    stale.length > 0 &&
      `Git cannot carry edits in a submodule that is behind the commit that the worktree names: ${someOf(stale)}.`,
    nested.length > 0 &&
      `Git records only a link, and no files, for a repository inside the worktree: ${someOf(nested)}.`,
    strays.length > 0 &&
      `Git carries no files from a submodule that is not checked out, or a repository with no commit: ${someOf(strays)}.`,
  ].filter((sentence) => sentence !== false);
}

/** Warnings about changes in the worktree that are left out of the work, or that mix with set-up's. */
export function setAside({ worktree, leftBehind, leftOut, mixed }: Work): string[] {
  return [
    leftBehind > 0 &&
      `The seat left the branch ${worktree.branch}, which has ${counted(leftBehind, 'commit')} not included here.`,
    leftOut.length > 0 && `These files came from worktree.copy or setup, and are left out: ${someOf(leftOut)}.`,
    mixed.length > 0 &&
      `The seat edited lines that setup had changed, so these files include the changes from setup too: ${someOf(mixed)}.`,
  ].filter((sentence) => sentence !== false);
}
