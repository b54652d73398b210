// Changes a worktree's own HEAD and files: after its work was committed, or to bring the base branch in.
import { messageOf, Refusal } from '../protocol/refusal.ts';
import { someOf } from '../text/some-of.ts';
import { advance } from './advance.ts';
import { Conflict } from './base-branch.ts';
import { everyInner, type Inner } from './contents.ts';
import { broughtRef } from './fork-point.ts';
import { matcherOf } from './given.ts';
import type { Repository } from './repository.ts';
import { followLinks, markPlaced, unsharedCommits } from './submodules.ts';
import {
  absentMode,
  changesBetween,
  commitArguments,
  editTree,
  infoLine,
  isAdded,
  linkMode,
  markerPattern,
  pathsOf,
} from './trees.ts';
import type { Work } from './work.ts';

/** The reflog message by which `fork-point.ts` recognises a commit as made in the worktree. */
export const ownCommit = 'commit: by seatmux';

export async function unmergedPaths(inside: Repository): Promise<string[]> {
  const stages = await inside.names(['ls-files', '-z', '--unmerged']);
  return [...new Set(stages.map((line) => line.slice(line.indexOf('\t') + 1)))];
}

/** Refuses during a conflict or a rebase: the files would then hold conflict markers, or only part of the work. */
export async function checkSettled(inside: Repository): Promise<void> {
  const isRebasing = async (name: string): Promise<boolean> => inside.machine.isFolder(await inside.gitPath(name));
  const [unresolved, ...rebases] = await Promise.all([
    unmergedPaths(inside),
    isRebasing('rebase-merge'),
    isRebasing('rebase-apply'),
  ]);
  if (unresolved.length > 0 || rebases.includes(true)) throw unsettled(unresolved);
}

function unsettled(files: string[]): Conflict {
  const cause = files.length > 0 ? `has unresolved conflicts in: ${someOf(files, 30)}` : 'is in the middle of a rebase';
  const next =
    'Have its seat resolve the conflicts, `git add` the files and finish the merge or rebase, or else abort it. Then try again.';
  return new Conflict(`The worktree ${cause}. Nothing was changed.`, next, files);
}

/** Refuses if conflict markers from an update remain. A seat may `git add` a file without resolving its conflict. */
export async function checkNoMarkers({ inside, from, tree }: Work): Promise<void> {
  const paths = pathsOf(await changesBetween(inside, from, tree));
  const search = `g grep -l -z -E -e '${markerPattern}' ${tree} -- "$@"; [ $? -le 1 ]`;
  const marked = await inside.shellOn(paths, 'grep', search);
  if (marked.length > 0) throw unsettled(marked.map((name) => name.slice(`${tree}:`.length)));
}

/**
 * Stages the conflicts that the seat resolved but did not add: files that have no markers, and that differ from the
 * version that git left in place.
 */
export async function stageResolved(inside: Repository): Promise<void> {
  const script = `for name; do
    [ -f "./$name" ] && ! grep -qE '^(<{7}|>{7}) ' "./$name" && id=$(g hash-object -- "$name") || continue
    ours=$(g rev-parse -q --verify ":2:$name") || ours=$(g rev-parse -q --verify ":3:$name")
    [ "$id" = "$ours" ] || g update-index --add -- "$name" || exit
  done`;
  await inside.shellOn(await unmergedPaths(inside), 'update-index', script);
}

export async function isCommitted({ inside, heads, tree }: Work): Promise<boolean> {
  return heads.length === 1 && tree === (await inside.treeOf(heads[0] ?? ''));
}

/** A commit of all the work, on top of the seat's own. No ref moves. `options` are for `commit-tree`. */
export async function commitWork(work: Work, message: string, options: string[] = []): Promise<string> {
  const { inside, contents, tree, heads } = work;
  if (await isCommitted(work)) return contents.head;
  return inside.run([...commitArguments(tree, heads), ...options, '-m', message]);
}

export interface Destination {
  commit: string;
  /** The tree that the files should match afterwards. By default the files stay as they are. */
  tree?: string;
  reason: string;
}

/**
 * Moves HEAD to `commit`, and changes the files from the work's tree to `tree`. Given files stay, unless `tree`
 * replaces them. Returns warnings.
 */
export async function moveWorktree(work: Work, { commit, tree, reason }: Destination): Promise<string[]> {
  const { origin, inside, contents, worktree, onto } = work;
  const changes = tree === undefined ? [] : await changesBetween(inside, work.tree, tree);
  const lines = changes.map(({ path, after }) => infoLine(path, after));
  // With no given files to keep, the files become exactly `tree`.
  const to = tree !== undefined && contents.tree === work.tree ? tree : await editTree(inside, contents.tree, lines);
  const files = { from: contents.tree, to, ignoresCone: true };
  const current = everyInner(contents).filter(({ isStale }) => !isStale);
  for (const inner of current.filter((each) => each.commit !== each.head)) {
    await inner.checkout.run(['update-ref', '-m', ownCommit, 'HEAD', inner.commit, inner.head]);
    await inner.checkout.run(['reset', '--quiet', '--']);
  }
  if (tree !== undefined) await leaveOtherBranch(work);
  if (changes.length > 0) {
    // Set the index to the files as they were read. Git then refuses to overwrite a file that has changed since.
    await inside.run(['read-tree', '--reset', '--no-sparse-checkout', contents.tree]);
    const added = pathsOf((await changesBetween(inside, files.from, files.to)).filter(isAdded));
    await inside.runOn(added.filter(matcherOf(worktree)), ['clean', '-fqx']);
  }
  const move = { ref: 'HEAD', from: contents.head, to: commit, reason, files: changes.length > 0 ? files : undefined };
  try {
    if (!(await advance(inside, move)))
      throw new Refusal('seat_busy', 'Somebody committed in the worktree meanwhile.', { next: 'Try again.' });
  } finally {
    await inside.unstoppable.run(['reset', '--quiet', '--no-refresh', '--']);
  }
  await inside.run(['update-ref', broughtRef, onto]);
  for (const { checkout, commit: linked } of commit === onto ? [] : current)
    if ((await unsharedCommits(checkout, [linked])).length === 0) await markPlaced(checkout, linked);
  // Git leaves the files of a removed submodule behind, and they would look like new work. Delete the files, but keep
  // the submodule's repository.
  const gone = changes.filter(({ before, after }) => before.mode === linkMode && after.mode === absentMode);
  const unedited = pathsOf(gone).filter((path) =>
    contents.inner.some((each) => each.path === path && holdsNoWork(each)),
  );
  await inside.shellOn(unedited, 'rm', 'for name; do [ ! -f "./$name/.git" ] || rm -rf "./$name"; done');
  return followLinks(inside, changes, [origin], true);
}

function holdsNoWork(inner: Inner): boolean {
  return [inner, ...everyInner(inner)].every(({ commit, head, strays }) => commit === head && strays.length === 0);
}

/** If the seat checked out another branch, switches away from it: seatmux must not move the person's branches. */
async function leaveOtherBranch({ inside, worktree, contents, leftBehind }: Work): Promise<void> {
  const own = `refs/heads/${worktree.branch}`;
  if (((await inside.ask(['symbolic-ref', '--quiet', 'HEAD'])) ?? own) === own) return;
  if (leftBehind > 0) return void (await inside.run(['update-ref', '--no-deref', 'HEAD', contents.head]));
  await inside.run(['update-ref', own, contents.head]);
  await inside.run(['symbolic-ref', 'HEAD', own]);
}

/**
 * `moveWorktree` for use after the base branch has moved. That move is final, so this ignores a cancel and returns a
 * failure as a warning.
 */
export function moveWorktreeAfter(work: Work, destination: Destination): Promise<string[]> {
  return moveWorktree({ ...work, origin: work.origin.unstoppable, inside: work.inside.unstoppable }, destination).catch(
    (error: unknown) => [`The branch has the work, but the worktree was not brought up to date: ${messageOf(error)}`],
  );
}
