// What `worktree.copy` and `worktree.setup` put in a worktree. It is never the seat's work.
import { foldersAbove } from '../text/paths.ts';
import { contentsOf, everyInner, findScript, linksIn, type Contents, type Linked } from './contents.ts';
import type { Repository } from './repository.ts';
import { markPlaced } from './submodules.ts';
import { changesBetween, editTree, infoLine, isAdded, linkMode, mergeTrees, pathsOf, scaffold } from './trees.ts';

export interface Given {
  /** Untracked and ignored files. A name that ends in a slash covers everything in that folder. */
  copied: string[];
  /** A commit of the tracked files as set-up left them, if it changed any. */
  prepared?: string;
}

/** An ignored folder with more files than this, such as `node_modules`, is recorded by its name alone. */
const mostListed = 500;

/** The ref that protects the `prepared` commit from git's garbage collection. */
export const preparedRef = (branch: string): string => `refs/seatmux/${branch}`;

/** `preparedRef` for a submodule. Each worktree has its own repository for a submodule, so the name can be fixed. */
const innerPreparedRef = preparedRef('prepared');
/** A file in the worktree's git folder. Its modification time marks the end of set-up. */
const stamp = 'seatmux-prepared';

export function matcherOf({ copied }: Given): (path: string) => boolean {
  const names = new Set(copied);
  return (path) => names.has(path) || foldersAbove(path).some((folder) => names.has(`${folder}/`));
}

/** Records what set-up left in the checkout. Call it before any seat has worked there. */
export async function noteGiven(inside: Repository, worktree: { base: string; branch: string }): Promise<Given> {
  const link = ({ head, tree }: Contents): Promise<Linked> => Promise.resolve({ commit: head, tree });
  const [copied, contents] = await Promise.all([
    untrackedIn(inside),
    contentsOf(inside, { skips: () => true, link, isLook: false }),
  ]);
  const keep = async (each: Contents, base: string, ref: string): Promise<string | undefined> => {
    const { checkout, prefix, tree } = each;
    const changes = (await changesBetween(checkout, base, tree)).filter(({ after }) => after.mode !== linkMode);
    if (changes.length === 0) return undefined;
    for (const path of pathsOf(changes.filter(isAdded))) copied.push(prefix + path);
    const lines = changes.map(({ path, after }) => infoLine(path, after));
    const prepared = await scaffold(checkout, await editTree(checkout, base, lines), [base]);
    await checkout.run(['update-ref', ref, prepared]);
    return prepared;
  };
  for (const inner of everyInner(contents)) {
    await keep(inner, inner.head, innerPreparedRef);
    await markPlaced(inner.checkout, inner.head);
  }
  await inside.machine.writeFile(await inside.gitPath(stamp), '');
  return { prepared: await keep(contents, worktree.base, preparedRef(worktree.branch)), copied };
}

/** What was given inside a submodule, with paths relative to the submodule. */
export async function givenIn({ checkout, prefix }: Contents, { copied }: Given): Promise<Given> {
  const own = copied.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  return { copied: own, prepared: await checkout.commitOf(innerPreparedRef) };
}

/** The given files that git does not ignore, and that were written to after set-up. */
export async function editedGiven({ checkout, skipped }: Contents): Promise<string[]> {
  if (skipped.length === 0) return [];
  const env = { STAMP: await checkout.gitPath(stamp) };
  const found = await checkout.shellOn(skipped, 'find', findScript('-newer "$STAMP"'), env);
  return found.map((name) => name.slice('./'.length));
}

/** All untracked files, including ignored files and files in submodules. */
async function untrackedIn(checkout: Repository): Promise<string[]> {
  const [files, status, links] = await Promise.all([
    checkout.names(['ls-files', '-z', '--others']),
    checkout.status('--ignored=matching'),
    linksIn(checkout),
  ]);
  const ignored = status.filter((line) => /^!! .*\/$/s.test(line)).map((line) => line.slice(3));
  const inFolder = new Map(ignored.map((folder) => [folder, [] as string[]]));
  const groups: string[][] = [[]];
  for (const name of files) {
    const folder = foldersAbove(name).find((each) => inFolder.has(`${each}/`));
    (inFolder.get(`${folder ?? ''}/`) ?? groups[0])?.push(name);
  }
  for (const [folder, names] of inFolder) groups.push(names.length > mostListed ? [folder] : names);
  for (const path of links.keys()) {
    const inner = await checkout.inner(path);
    if (inner) groups.push((await untrackedIn(inner)).map((name) => `${path}/${name}`));
  }
  return groups.flat();
}

export interface Own {
  tree: string;
  /** The given files that the seat had staged or committed. */
  leftOut: string[];
  /** Tracked files in which the seat and set-up changed the same lines. They stay as the seat left them. */
  mixed: string[];
}

/** `tree` without the given files and without set-up's edits. */
export async function withoutGiven(inside: Repository, given: Given, from: string, tree: string): Promise<Own> {
  if (given.copied.length === 0 && !given.prepared) return { tree, leftOut: [], mixed: [] };
  const isGiven = matcherOf(given);
  const added = (await changesBetween(inside, from, tree)).filter((change) => isAdded(change) && isGiven(change.path));
  const removals = added.map(({ path, before }) => infoLine(path, before));
  const own = { tree: await editTree(inside, tree, removals), leftOut: pathsOf(added), mixed: [] };
  return given.prepared ? { ...own, ...(await undoSetUp(inside, given.prepared, from, own.tree)) } : own;
}

/** The given files that `commits` add or change. */
export async function givenInCommits(inside: Repository, given: Given, commits: string[]): Promise<string[]> {
  const { copied, prepared } = given;
  if (copied.length === 0 && !prepared) return [];
  const script = `printf '%s\\n' "$@" | g diff-tree --stdin --no-commit-id -r -c -z --name-only --no-renames`;
  const edited = prepared ? pathsOf(await changesBetween(inside, `${prepared}^`, prepared)) : [];
  return (await inside.shellOn(commits, 'diff-tree', script)).filter(matcherOf({ copied: [...copied, ...edited] }));
}

/** Takes set-up's edits out of the tracked files, and keeps the seat's. */
async function undoSetUp(
  inside: Repository,
  prepared: string,
  from: string,
  tree: string,
): Promise<Omit<Own, 'leftOut'>> {
  const changes = (await changesBetween(inside, `${prepared}^`, prepared)).filter((change) => !isAdded(change));
  const asSetUp = changes.map(({ path, after }) => infoLine(path, after));
  const undone = await mergeTrees(inside, await editTree(inside, from, asSetUp), { yours: tree, base: from }, 'yours');
  const overlaps = new Set(undone.conflicts);
  if (overlaps.size === 0) return { tree: undone.tree, mixed: [] };
  const marked = (await changesBetween(inside, tree, undone.tree)).filter(({ path }) => overlaps.has(path));
  const asLeft = marked.map(({ path, before }) => infoLine(path, before));
  const whole = inside.withSettings({ 'core.sparseCheckout': 'false' });
  // A merge also conflicts on edits in adjacent lines. A patch without context lines can still undo those.
  const script = `for name; do
    g diff-tree -p -U0 ${prepared} ${prepared}^ -- "$name" | g apply --cached --unidiff-zero --whitespace=nowarn 2>/dev/null ||
      printf '%s\\0' "$name"
  done`;
  return inside.withScratch(async (scratch) => {
    const index = { GIT_INDEX_FILE: `${scratch}/index` };
    await whole.run(['read-tree', await editTree(inside, undone.tree, asLeft)], index);
    const mixed = await whole.shellOn([...overlaps], 'apply', script, index);
    return { tree: await whole.run(['write-tree', '--missing-ok'], index), mixed };
  });
}
