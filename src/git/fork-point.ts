// Where a seat's own work begins. The merge base is not enough: the person may have rewritten the base branch, or
// squashed the work into it.
import type { Repository } from './repository.ts';
import { changesBetween, mergeCommits, mergeTrees, pathsOf, scaffold } from './trees.ts';

export interface History {
  /** The commits that are checked out: two in the middle of a merge. */
  heads: string[];
  /** The ref whose log tells which commits were made in the worktree. */
  log: string;
  base: string;
  base_branch?: string;
  /** The tip of the base branch, or `base` if there is no such branch. */
  onto: string;
}

/** How the log of a ref says that a commit was made there, rather than brought from elsewhere. */
const madeHere = /^(commit|cherry-pick|revert|am\b|.*\((pick|reword|edit|squash|fixup|continue)\):|.*: Merge made)/;
const mostLogged = 1000;
/** How far back a squash is looked for: among the seat's commits, and among the base branch's. */
const mostOwn = 10;
const mostOnBase = 200;

/** A commit with all that the worktree got from its base branch, including what that branch has dropped since. */
export async function forkPoint(inside: Repository, history: History): Promise<string> {
  const { heads, base, onto } = history;
  const foreign = [onto, base, ...(await droppedCommits(inside, history))];
  const tip = heads.length > 1 ? await scaffold(inside, 'HEAD', heads) : (heads[0] ?? base);
  const [first = base, ...others] = (await inside.ask(['merge-base', '--all', tip, ...foreign]))?.split('\n') ?? [];
  let point = first;
  for (const other of others)
    point = await scaffold(inside, (await mergeCommits(inside, point, other)).tree, [point, other]);
  return point;
}

/** The commits that the seat took from the base branch after it started, and that the branch no longer has. */
async function droppedCommits(inside: Repository, { heads, log, base, base_branch, onto }: History): Promise<string[]> {
  const unmerged = await inside.commits(heads, [onto, base]);
  if (unmerged.length === 0 || base_branch === undefined) return [];
  const logOf = async (ref: string): Promise<[string, string][]> => {
    const options = ['--walk-reflogs', '--no-show-signature', `-${mostLogged}`, '--format=%H %gs'];
    const lines = await inside.ask(['log', ...options, ref, '--']);
    return [...(lines ?? '').matchAll(/^([0-9a-f]{40,}) (.*)$/gm)].map(([, id = '', why = '']) => [id, why]);
  };
  const [own, ofBase] = await Promise.all([logOf(log), logOf(`refs/heads/${base_branch}`)]);
  const neverOnBase = await inside.commits(heads, [onto, base, ...new Set(ofBase.map(([id]) => id))]);
  // The seat's own commits stay its work when the person undoes their merge.
  const seats = new Set([...neverOnBase, ...own.flatMap(([id, why]) => (madeHere.test(why) ? id : []))]);
  return unmerged.filter((id) => !seats.has(id));
}

/** The first of `states` whose changes the base branch has under another commit, as after a squash or a rebase. */
export async function squashedState(
  inside: Repository,
  from: string,
  onto: string,
  states: string[],
): Promise<string | undefined> {
  if (from === onto) return undefined;
  const onBase = new Set(pathsOf(await changesBetween(inside, from, onto)));
  let byPaths: Map<string, string[]> | undefined;
  for (const state of states.slice(0, mostOwn)) {
    const paths = pathsOf(await changesBetween(inside, from, state));
    if (!paths.some((path) => onBase.has(path))) continue;
    // The branch may have changed the same lines again, so the commits that touch just these files are tried too.
    byPaths ??= await commitsByPaths(inside, from, onto);
    for (const commit of [onto, ...(byPaths.get(paths.join('\0')) ?? []).slice(-mostOwn)]) {
      const merged = await mergeTrees(inside, from, state, commit).catch(() => undefined);
      if (merged?.conflicts.length === 0 && merged.tree === (await inside.treeOf(commit))) return state;
    }
  }
  return undefined;
}

async function commitsByPaths(inside: Repository, from: string, onto: string): Promise<Map<string, string[]>> {
  const script = `g rev-list --no-merges -${mostOnBase} "$2" "^$1" -- | g diff-tree --stdin -r -z --no-renames --raw`;
  const { stdout } = await inside.shell(script, [from, onto]);
  const byPaths = new Map<string, string[]>();
  for (const [, id = '', changes = ''] of stdout.matchAll(/([0-9a-f]{40,})\0((?::[^\0]+\0[^\0]+\0)+)/g)) {
    const key = [...changes.matchAll(/:[^\0]+\0([^\0]+)\0/g)].map(([, path]) => path).join('\0');
    byPaths.set(key, [...(byPaths.get(key) ?? []), id]);
  }
  return byPaths;
}
