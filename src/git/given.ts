// What `worktree.copy` and `worktree.setup` put in a worktree. It is never the seat's work.
import { contentsOf, linksIn } from './contents.ts';
import type { Repository } from './repository.ts';
import { changesBetween, editTree, infoLine, isAdded, linkMode, mergeTrees, pathsOf, scaffold } from './trees.ts';

export interface Given {
  /** Untracked and ignored files. A name with a slash at its end stands for all that is in that folder. */
  copied: string[];
  /** A commit of the tracked files as set-up left them, if it changed any. */
  prepared?: string;
}

/** An ignored folder with more files than this, such as `node_modules`, is kept by its name alone. */
const mostListed = 500;

/** Keeps `prepared` from git's garbage collection. */
export const preparedRef = (branch: string): string => `refs/seatmux/${branch}`;

/** The folders above a path, outermost first, each with a slash at its end. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}

export function matcherOf({ copied }: Given): (path: string) => boolean {
  const names = new Set(copied);
  return (path) => names.has(path) || foldersAbove(path).some((folder) => names.has(folder));
}

/** Call it before any seat has worked in the checkout. */
export async function noteGiven(
  inside: Repository,
  { base, branch }: { base: string; branch: string },
): Promise<Given> {
  const [copied, { tree }] = await Promise.all([
    untrackedIn(inside),
    contentsOf(inside, { skips: () => true, message: 'Set up' }),
  ]);
  const changes = await changesBetween(inside, base, tree);
  const ofFiles = changes.filter(({ after }) => after.mode !== linkMode);
  if (ofFiles.length === 0) return { copied };
  const lines = ofFiles.map(({ path, after }) => infoLine(path, after));
  const prepared = await scaffold(inside, await editTree(inside, base, lines), [base]);
  await inside.run(['update-ref', preparedRef(branch), prepared]);
  return { copied: [...copied, ...pathsOf(ofFiles.filter(isAdded))], prepared };
}

/** Ignored files too, and those in submodules. */
export async function untrackedIn(checkout: Repository): Promise<string[]> {
  const [files, status, links] = await Promise.all([
    checkout.names(['ls-files', '-z', '--others']),
    checkout.status('--ignored=matching'),
    linksIn(checkout),
  ]);
  const ignored = status.filter((line) => /^!! .*\/$/s.test(line)).map((line) => line.slice(3));
  const inFolder = new Map(ignored.map((folder) => [folder, [] as string[]]));
  const groups: string[][] = [[]];
  for (const name of files) {
    const folder = foldersAbove(name).find((each) => inFolder.has(each));
    (inFolder.get(folder ?? '') ?? groups[0])?.push(name);
  }
  for (const [folder, names] of inFolder) groups.push(names.length > mostListed ? [folder] : names);
  for (const path of links.keys()) {
    const inner = await checkout.inner(path);
    if (inner) groups.push((await untrackedIn(inner)).map((name) => `${path}/${name}`));
  }
  return groups.flat();
}

/** `tree` less what was given. `leftOut` are the given files that the seat had staged or committed. */
export async function withoutGiven(
  inside: Repository,
  given: Given,
  from: string,
  tree: string,
): Promise<{ tree: string; leftOut: string[] }> {
  if (given.copied.length === 0 && !given.prepared) return { tree, leftOut: [] };
  const isGiven = matcherOf(given);
  const added = (await changesBetween(inside, from, tree)).filter((change) => isAdded(change) && isGiven(change.path));
  const removals = added.map(({ path, before }) => infoLine(path, before));
  const own = await editTree(inside, tree, removals);
  return { tree: given.prepared ? await undoSetUp(inside, given.prepared, from, own) : own, leftOut: pathsOf(added) };
}

/** The tracked files that set-up changed. */
export async function preparedPaths(inside: Repository, { prepared }: Given): Promise<string[]> {
  return prepared ? pathsOf(await changesBetween(inside, `${prepared}^`, prepared)) : [];
}

/** A seat's edit to a file that set-up changed is kept. Where the two overlap, the file stays as the seat left it. */
async function undoSetUp(inside: Repository, prepared: string, from: string, tree: string): Promise<string> {
  const changes = (await changesBetween(inside, `${prepared}^`, prepared)).filter((change) => !isAdded(change));
  const asSetUp = changes.map(({ path, after }) => infoLine(path, after));
  const undone = await mergeTrees(inside, await editTree(inside, from, asSetUp), tree, from);
  const overlaps = new Set(undone.conflicts);
  const marked = (await changesBetween(inside, tree, undone.tree)).filter(({ path }) => overlaps.has(path));
  const asLeft = marked.map(({ path, before }) => infoLine(path, before));
  return editTree(inside, undone.tree, asLeft);
}
