// Moves the branch that a worktree's work goes to, and the checkout that is on it.
import { Refusal } from '../protocol/refusal.ts';
import { foldersAbove } from '../text/paths.ts';
import { someOf } from '../text/some-of.ts';
import { advance } from './advance.ts';
import { alone } from './locks.ts';
import { namesPerCall, type Repository } from './repository.ts';
import { followLinks, shareLinks, undeclaredLinks } from './submodules.ts';
import { absentMode, changesBetween, isAdded, linkMode, pathsOf, type Change } from './trees.ts';
import type { Work } from './work.ts';
import type { Worktree } from './worktree.ts';

/** A `merge_conflict` refusal, with the files that caused it. */
export class Conflict extends Refusal {
  constructor(
    message: string,
    next: string,
    readonly files: string[] = [],
    /** True if only the person can fix it, so it must not be sent back to the seat. */
    readonly isPersons = false,
  ) {
    super('merge_conflict', message, { next });
  }
}

export async function baseBranchOf(repository: Repository, { path, branch, base_branch }: Worktree): Promise<string> {
  if (base_branch && (await repository.at(path).commitOf(`refs/heads/${base_branch}`))) return base_branch;
  const cause = base_branch
    ? `Its branch ${base_branch} no longer exists.`
    : 'It started from a detached HEAD, or from a commit that is not on your branch.';
  const next = `The person can push it with \`seatmux push\`, or commit the work in ${path} and merge ${branch} by hand.`;
  throw new Conflict(`This worktree has no branch to be merged into. ${cause}`, next, [], true);
}

/** The checkout that is on the base branch, if there is one. Refuses if the changes cannot be written there. */
export async function checkoutFor(
  { origin, inside, base_branch }: Work,
  changes: Change[],
): Promise<Repository | undefined> {
  const ref = `refs/heads/${base_branch}`;
  const checkout = await checkoutOn(ref, inside, origin);

  // A rebase detaches HEAD, so no checkout is on the branch. It still overwrites the branch when it ends.
  const printRebase = `cd "$1" && grep -lxF -e "$2" rebase-*/head-name worktrees/*/rebase-*/head-name`;
  const anyPick = 'for name; do g rev-parse --verify --quiet "$name^{commit}" && exit; done';
  const [rebase, pick] = await Promise.all([
    inside.shell(printRebase, [await inside.sharedFolder(), ref]).then(({ stdout }) => stdout),
    checkout?.shell(anyPick, ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD']).then(({ stdout }) => stdout),
  ]);
  if (rebase || pick) {
    const message = `${base_branch} is in the middle of a ${rebase ? 'rebase' : 'merge'}. Nothing was changed.`;
    throw new Conflict(message, 'The person can finish or abort that. Then try again.', [], true);
  }
  const touched = checkout ? await inTheWay(checkout, changes) : [];
  if (touched.length === 0) return checkout;
  const message = `The merge would touch uncommitted work in ${checkout?.folder}: ${someOf(touched, 30)}. Nothing was changed.`;
  throw new Conflict(
    message,
    'The person can commit or stash those files. Then land or merge the work again.',
    touched,
    true,
  );
}

async function checkoutOn(ref: string, inside: Repository, origin: Repository): Promise<Repository | undefined> {
  const lines = await inside.names(['worktree', 'list', '--porcelain', '-z']);
  const before = lines.slice(0, Math.max(0, lines.indexOf(`branch ${ref}`)));
  const folder = before.findLast((line) => line.startsWith('worktree '))?.slice('worktree '.length);
  if (folder === undefined || !(await inside.machine.isFolder(folder))) return undefined;
  // For a submodule, or with `--separate-git-dir`, git lists the git folder in place of the checkout.
  return inside.at((await inside.at(folder).top()) ?? origin.folder);
}

/**
 * The uncommitted paths that `changes` would overwrite. Git would silently replace an ignored file or a whole
 * submodule.
 */
async function inTheWay(checkout: Repository, changes: Change[]): Promise<string[]> {
  const withFolders = (path: string): string[] => [path, ...foldersAbove(path)];
  const needed = new Set(pathsOf(changes).flatMap(withFolders));
  const [status, untracked] = await Promise.all([
    statusAround(checkout, pathsOf(changes)),
    checkout.runOn(pathsOf(changes.filter(isAdded)), ['ls-files', '-z', '--others']),
  ]);
  const taken = new Set(pathsOf(changes.filter(({ after }) => after.mode !== absentMode)).flatMap(withFolders));
  const replaced = changes.filter(
    ({ path, before, after }) => before.mode === linkMode && after.mode !== linkMode && taken.has(path),
  );
  const printFilled = `for name; do [ -z "$(ls -A "./$name" 2>/dev/null)" ] || printf '%s\\0' "$name"; done`;
  const filled = await checkout.shellOn(pathsOf(replaced), 'ls', printFilled);
  return [
    ...new Set([...status.map((line) => line.slice(3)).filter((name) => needed.has(name)), ...untracked, ...filled]),
  ];
}

/** `git status` for these paths, and for any file or link that stands where they need a folder. */
async function statusAround(checkout: Repository, paths: string[]): Promise<string[]> {
  const folders = [...new Set(paths.flatMap(foldersAbove))];
  if (paths.length + folders.length > namesPerCall) return checkout.status('--ignored=matching');
  const printOthers = `for name; do [ -d "./$name" ] && [ ! -L "./$name" ] || printf '%s\\0' "$name"; done`;
  const others = await checkout.shellOn(folders, 'test', printOthers);
  return checkout.status('--ignored=matching', '--', ...paths, ...others);
}

/** Copies the submodule commits that `changes` point at into the person's submodules, or refuses. Returns warnings. */
export async function shareSubmodules(
  { origin, inside, from, tree, base_branch }: Work,
  changes: Change[],
): Promise<string[]> {
  const { warnings, homeless, diverged } = await shareLinks(inside, origin, changes);
  if (diverged.length > 0) {
    const message = `The work would drop commits that ${base_branch} has in the submodule: ${someOf(diverged)}.`;
    const next = `Have its seat merge the commit that ${base_branch} points to in that submodule, then stage the submodule.`;
    throw new Conflict(`${message} Nothing was changed.`, next, diverged);
  }
  // A nested repository that is not a submodule is no error here: `uncarried` warns about it.
  const nested = homeless.length > 0 ? await undeclaredLinks(inside, from, tree) : [];
  const lost = homeless.filter((path) => !nested.includes(path));
  if (lost.length === 0) return warnings;
  const message = `The work points at commits that the person's checkout cannot get, in: ${someOf(lost)}.`;
  const next = 'Run `git submodule update --init` in the checkout and in the worktree, or push those commits.';
  throw new Conflict(`${message} Nothing was changed.`, next, lost, true);
}

export interface Moved {
  checkout?: Repository;
  warnings: string[];
}

/** Returns undefined, and changes nothing, if the base branch has moved since `work` was read. */
export function moveBaseBranch(
  work: Work,
  commit: string,
  how: { reason: string; hooks?: string },
): Promise<Moved | undefined> {
  const { inside, onto, base_branch } = work;
  const ref = `refs/heads/${base_branch}`;
  return alone(inside, ref, async () => {
    if ((await inside.commitOf(ref)) !== onto) return undefined;
    const changes = await changesBetween(inside, onto, commit);
    const found = await checkoutFor(work, changes);
    const files = found && { from: onto, to: commit };
    if (!(await advance(found ?? inside, { ...how, ref, from: onto, to: commit, files }))) return undefined;
    if (!found) return { warnings: [] };
    const checkout = found.unstoppable;
    await checkout.attempt(['update-ref', 'ORIG_HEAD', onto]);
    return { checkout, warnings: await followLinks(checkout, changes, [inside.unstoppable], false) };
  });
}
