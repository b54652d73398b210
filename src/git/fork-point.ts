// Where a seat's own work begins. The merge base is not enough: the person may have rewritten the base branch, or
// squashed the work into it.
import { unquote } from './quoting.ts';
import type { Repository } from './repository.ts';
import { changesBetween, mergeCommits, mergeTrees, pathsOf, scaffold } from './trees.ts';

export interface History {
  /** The commits that are checked out: two in the middle of a merge. */
  heads: string[];
  /** The ref whose reflog shows which commits were made in the worktree. */
  log: string;
  base: string;
  base_branch?: string;
  /** The tip of the base branch, or `base` if there is no such branch. */
  onto: string;
}

/**
 * The last tip of the base branch that seatmux brought into a worktree. It remains after the branch's reflog expires.
 */
export const broughtRef = 'refs/worktree/seatmux-base';
/** Matches the reflog entries of commits that were made in this checkout, and not brought in from elsewhere. */
export const madeHere =
  /^(commit|cherry-pick|revert|am\b|.*\((pick|reword|edit|squash|fixup|continue)\):|.*: Merge made)/;
const replayed = /\((pick|continue)\):/;
const mostLogged = 1000;
/** Limits on the search for a squash: how many of the seat's commits, of the base branch's, and of likely matches. */
const mostOwn = 20;
const mostOnBase = 200;
const mostTried = 3;

export interface Fork {
  /** A commit with everything that the worktree got from its base branch, even what that branch has since dropped. */
  point: string;
  /** The seat's own commits, newest first. */
  commits: string[];
}

export async function forkOf(inside: Repository, history: History): Promise<Fork> {
  const { heads, base, onto } = history;
  const { dropped, copies } = await droppedCommits(inside, history);
  const tip = heads.length > 1 ? await scaffold(inside, 'HEAD', heads) : (heads[0] ?? base);
  const bases = await inside.ask(['merge-base', '--all', tip, onto, base, ...dropped]);
  const [first = base, ...others] = bases?.split('\n') ?? [];
  let point = first;
  for (const other of others)
    point = await scaffold(inside, (await mergeCommits(inside, point, other)).tree, [point, other]);
  const commits = new Set(await inside.commits(heads, [onto, point]));
  for (const copy of copies) {
    const { tree, conflicts } = await mergeTrees(inside, `${copy}^`, { yours: copy, base: point });
    if (conflicts.length > 0) continue;
    point = await scaffold(inside, tree, [point]);
    commits.delete(copy);
  }
  return { point, commits: [...commits] };
}

/** The fields of each commit that `git log` finds. Empty for a ref with no reflog. */
async function logOf(inside: Repository, fields: string[], ...args: string[]): Promise<string[][]> {
  const format = `--format=${fields.join('%x00')}`;
  const lines = await inside.ask(['log', '--no-show-signature', '--ignore-missing', format, ...args, '--']);
  return (lines ?? '').split('\n').flatMap((line) => (line === '' ? [] : [line.split('\0')]));
}

/** Each entry's commit, and the reason for the entry. */
export function reflogOf(inside: Repository, ref: string): Promise<string[][]> {
  return logOf(inside, ['%H', '%gs'], '-g', `-${mostLogged}`, ref);
}

/**
 * `dropped`: the worktree's commits that the base branch once had. `copies`: rebased copies of commits that the base
 * branch dropped. Both are oldest first.
 */
async function droppedCommits(
  inside: Repository,
  { heads, log, base, base_branch, onto }: History,
): Promise<{ dropped: string[]; copies: string[] }> {
  // A rebase gives a commit a new id, and keeps its author, date and subject.
  const fields = ['%H', '%at %ae %s'];
  const unmerged = await logOf(inside, fields, '--topo-order', '--reverse', ...heads, '--not', onto, base);
  if (unmerged.length === 0 || base_branch === undefined) return { dropped: [], copies: [] };
  const [own, ofBase] = await Promise.all([reflogOf(inside, log), reflogOf(inside, `refs/heads/${base_branch}`)]);
  const logged = (how: RegExp): Set<unknown> => new Set(own.flatMap(([id, why = '']) => (how.test(why) ? [id] : [])));
  const [made, rebased] = [logged(madeHere), logged(replayed)];
  const tips = new Set([base, broughtRef, ...ofBase.map(([id = '']) => id)]);
  // If the person undoes a merge, the seat's own commits count as its work again, not as dropped.
  const gone = (await logOf(inside, fields, ...tips, '--not', onto)).filter(([id]) => !made.has(id));
  const [ids, marks] = [new Set(gone.map(([id]) => id)), new Set(gone.map(([, mark]) => mark))];
  return {
    dropped: unmerged.flatMap(([id = '']) => (ids.has(id) ? id : [])),
    copies: unmerged.flatMap(([id = '', mark]) => (rebased.has(id) && marks.has(mark) ? id : [])),
  };
}

/**
 * The last of the seat's `states` (commits or trees, oldest first) whose changes the base branch has under other
 * commits, as after a squash or a rebase. Each state is compared with the last match, so undoing part of a squash
 * counts as new work.
 */
export async function squashedState(
  inside: Repository,
  fork: string,
  onto: string,
  states: string[],
): Promise<string | undefined> {
  if (fork === onto) return undefined;
  let later = await commitsWithPaths(inside, fork, onto);
  const touched = new Set(later.flatMap(({ paths }) => [...paths]));
  let found: string | undefined;
  for (const state of states.slice(-mostOwn)) {
    const paths = pathsOf(await changesBetween(inside, found ?? fork, state));
    if (found && paths.length === 0) found = state;
    if (!paths.some((path) => touched.has(path))) continue;
    // The branch may have changed the same lines again since, so the commits that touch these files are tried first.
    const likely = later.filter((commit) => paths.every((path) => commit.paths.has(path)));
    const exact = likely.filter((commit) => commit.paths.size === paths.length);
    const tried = new Set([likely, exact].flatMap((each) => each.slice(0, mostTried).map(({ id }) => id)));
    for (const id of tried.add(onto)) {
      const merged = await mergeTrees(inside, found ?? fork, { yours: state, base: id }).catch(() => undefined);
      if (merged?.conflicts.length !== 0 || merged.tree !== (await inside.treeOf(id))) continue;
      found = state;
      later = id === onto ? [] : later.slice(later.findIndex((commit) => commit.id === id));
      break;
    }
  }
  return found;
}

/** Oldest first. */
async function commitsWithPaths(
  inside: Repository,
  fork: string,
  onto: string,
): Promise<{ id: string; paths: Set<string> }[]> {
  const script = `g rev-list --topo-order --reverse --no-merges -${mostOnBase} "$2" "^$1" -- |
    g diff-tree --stdin -r --no-renames --raw`;
  const { stdout } = await inside.shell(script, [fork, onto]);
  return [...stdout.matchAll(/^(\w+)\n((?::.*\n)+)/gm)].map(([, id = '', changes = '']) => ({
    id,
    paths: new Set([...changes.matchAll(/\t(.*)/g)].map(([, path = '']) => unquote(path))),
  }));
}
