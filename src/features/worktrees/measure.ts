// Measures a worktree's work with git: how much is unmerged, and whether any has reached the base branch.
import { Conflict } from '../../git/base-branch.ts';
import { filesIn, partsOf } from '../../git/diff.ts';
import { forkOf, madeHere, reflogOf } from '../../git/fork-point.ts';
import { filesOf } from '../../git/merge.ts';
import { checkNoMarkers, unmergedPaths } from '../../git/settle.ts';
import { commitsAtStake, commitsBehind, mergedOnto, type Work } from '../../git/work.ts';
import type { WorkState } from '../../protocol/room.ts';
import type { ChangedFile, ListedWorktree } from '../../protocol/worktree.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';

export type State = Pick<ListedWorktree, 'state'> & Partial<ListedWorktree>;
type Lines = Pick<WorkState, 'lines_added' | 'lines_removed'>;

export function linesIn(files: ChangedFile[]): Required<Lines> {
  return {
    lines_added: files.reduce((sum, { added }) => sum + added, 0),
    lines_removed: files.reduce((sum, { removed }) => sum + removed, 0),
  };
}

export async function measure(work: Work): Promise<State> {
  const [files, commits, commits_behind, merged, unresolved] = await Promise.all([
    filesOf(work),
    commitsAtStake(work),
    commitsBehind(work),
    mergedOnto(work).catch(() => undefined),
    unmergedPaths(work.inside),
  ]);
  return {
    state: files.length + commits > 0 ? 'unmerged' : 'clean',
    unmerged_files: files.length,
    unmerged_commits: commits,
    ...linesIn(files),
    commits_behind,
    would_conflict: unresolved.length > 0 || (merged && merged.conflicts.length > 0),
  };
}

/** `before` is the previous state of the same task's work. */
export async function stateOfWork(
  work: Work,
  { landed, task_id }: WorktreeRecord,
  before?: WorkState,
): Promise<WorkState> {
  const [files, commits] = await Promise.all([filesOf(work), commitsAtStake(work)]);
  if (files.length + commits > 0)
    return { state: (await hasConflict(work)) ? 'conflict' : 'unmerged', ...linesIn(files) };
  // If an earlier task made the recorded landing, ask git first: the person may have merged more work since.
  const taken = landed?.task_id === task_id ? landed : ((await takenByBase(work)) ?? landed);
  if (!taken) return { state: 'clean' };
  const size = [taken, before, landed].find((each) => each?.lines_added !== undefined);
  return { state: 'landed', lines_added: size?.lines_added, lines_removed: size?.lines_removed };
}

/** Uses a landing's rule: a file that was edited and has no markers counts as resolved, even if it is not staged. */
async function hasConflict(work: Work): Promise<boolean> {
  const { inside, tree } = work;
  const untouched = `for name; do
    ours=$(g rev-parse -q --verify ":2:$name") || ours=$(g rev-parse -q --verify ":3:$name")
    id=$(g rev-parse -q --verify "${tree}:$name") && [ "$id" != "$ours" ] || printf '%s\\0' "$name"
  done`;
  const [{ conflicts }, unresolved, hasMarkers] = await Promise.all([
    mergedOnto(work),
    unmergedPaths(inside).then((paths) => inside.shellOn(paths, 'rev-parse', untouched)),
    checkNoMarkers(work).then(
      () => false,
      (error: unknown) => {
        if (error instanceof Conflict) return true;
        throw error;
      },
    ),
  ]);
  return conflicts.length + unresolved.length > 0 || hasMarkers;
}

/**
 * For a worktree with nothing unmerged: the size of the work that reached the base branch. Undefined if none did, as
 * when the work was only undone. The size is left out if the worktree's commits are mixed with others.
 */
async function takenByBase(work: Work): Promise<Lines | undefined> {
  const { inside, contents, base, heads, from, tree } = work;
  const changedSince = async (start: string): Promise<ChangedFile[]> => filesIn(await partsOf(contents, start, tree));
  // `from` equals `tree` when the base branch has all the work under other commits, as after a squash.
  if (from === tree) return linesIn(await changedSince((await forkOf(inside, work)).point));
  const [entries, all] = await Promise.all([reflogOf(inside, work.log), inside.commits(heads, [base])]);
  const isMade = new Set(entries.flatMap(([id, why = '']) => (madeHere.test(why) ? id : [])));
  const own = all.filter((commit) => isMade.has(commit));
  if (own.length === 0) return undefined;
  return own.length === all.length ? linesIn(await changedSince(base)) : {};
}
