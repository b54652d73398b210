// Comparing, editing, merging and committing trees. Nothing here touches a checkout or a branch.
import type { Environment } from '../process/machine.ts';
import { Refusal } from '../protocol/refusal.ts';
import { quote, unquote } from './quoting.ts';
import type { Repository } from './repository.ts';

export const linkMode = '160000';
export const absentMode = '000000';

export interface Entry {
  mode: string;
  id: string;
}

export interface Change {
  path: string;
  before: Entry;
  after: Entry;
}

/** The seat's side of a merge, or the base branch's. */
export type Side = 'yours' | 'base';

export interface Merged {
  /** A file in conflict holds markers here. */
  tree: string;
  conflicts: string[];
  /** The sides of each conflict, as `update-index --index-info` takes them. */
  stages: string[];
}

const isObjectId = (revision: string): boolean => /^[0-9a-f]{40,}$/.test(revision);
export const isAdded = ({ before }: Change): boolean => before.mode === absentMode;
export const pathsOf = (changes: Change[]): string[] => changes.map(({ path }) => path);
export const infoLine = (path: string, { mode, id }: Entry): string => `${mode} ${id}\t${quote(path)}`;

export async function changesBetween(repository: Repository, from: string, to: string): Promise<Change[]> {
  const args = ['diff-tree', '-r', '--no-renames', '--ignore-submodules=none', from, to];
  const raw = await (isObjectId(from) && isObjectId(to) ? repository.recall(args) : repository.run(args));
  return [...raw.matchAll(/^:(\d+) (\d+) (\w+) (\w+) \w+\t(.*)$/gm)].map(
    ([, oldMode = '', mode = '', oldId = '', id = '', path = '']) => ({
      path: unquote(path),
      before: { mode: oldMode, id: oldId },
      after: { mode, id },
    }),
  );
}

export function emptyTree(repository: Repository): Promise<string> {
  return repository.run(['hash-object', '-t', 'tree', '/dev/null']);
}

export async function updateIndex(repository: Repository, lines: string[], index?: Environment): Promise<void> {
  await repository.shellOn(lines, 'update-index', `printf '%s\\n' "$@" | g update-index --index-info`, index);
}

/** `tree` with some entries replaced. Each line is from `infoLine`. */
export async function editTree(repository: Repository, tree: string, lines: string[]): Promise<string> {
  if (lines.length === 0) return tree;
  return repository.withScratch(async (scratch) => {
    const whole = repository.withSettings({ 'core.sparseCheckout': 'false' });
    const index = { GIT_INDEX_FILE: `${scratch}/index` };
    await whole.run(['read-tree', tree], index);
    await updateIndex(whole, lines, index);
    return whole.run(['write-tree', '--missing-ok'], index);
  });
}

export function commitArguments(tree: string, parents: string[]): string[] {
  return ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])];
}

/** A temporary commit, for git commands that need one. It needs no configured identity, and never goes on a branch. */
export function scaffold(repository: Repository, tree: string, parents: string[]): Promise<string> {
  const names = ['AUTHOR_NAME', 'AUTHOR_EMAIL', 'COMMITTER_NAME', 'COMMITTER_EMAIL'];
  const identity = Object.fromEntries(names.map((name) => [`GIT_${name}`, 'seatmux']));
  return repository.run([...commitArguments(`${tree}^{tree}`, parents), '-m', 'scaffold'], identity);
}

/** Unlike `git commit`, `commit-tree` ignores `commit.gpgSign` and needs `-S`. */
export async function signingOptions(repository: Repository): Promise<string[]> {
  return (await repository.isSet('commit.gpgSign')) ? ['-S'] : [];
}

/** Matches the conflict markers of `mergeTrees`. */
export const markerPattern = '^(<{7}|>{7}) (yours|base)-0-g[0-9a-f]{40}';

/**
 * A three-way merge of both sides with `from` as the base, whatever their histories. Merge drivers see `into` as
 * "ours".
 */
export async function mergeTrees(
  repository: Repository,
  from: string,
  sides: Record<Side, string>,
  into: Side = 'base',
): Promise<Merged> {
  // `merge-tree` takes no base before git 2.40, so both sides are made children of it.
  const root = await scaffold(repository, from, []);
  // Git labels conflict markers with the names that it was given. It accepts `git describe` names, so a name can carry
  // the side as a prefix.
  const named = async (side: Side): Promise<string> => `${side}-0-g${await scaffold(repository, sides[side], [root])}`;
  const [ours, theirs] = await Promise.all([named(into), named(into === 'base' ? 'yours' : 'base')]);
  return mergeCommits(repository, ours, theirs);
}

export async function mergeCommits(repository: Repository, ours: string, theirs: string): Promise<Merged> {
  const options = ['--write-tree', '--no-messages', '--allow-unrelated-histories'];
  const { code, stdout, stderr } = await repository.attempt(['merge-tree', ...options, ours, theirs]);
  const [tree, ...stages] = stdout.split('\n').filter(Boolean);
  if (tree === undefined || (code !== 0 && code !== 1)) {
    throw new Refusal('git_failed', `git merge-tree failed: ${stderr.trim()}`, {
      next: 'Merging needs git 2.38 or later. If you have that, fix the problem that git reports above.',
    });
  }
  const paths = [...new Set(stages.map((line) => unquote(line.slice(line.indexOf('\t') + 1))))];
  // Git reports no file for some conflicts between renamed folders.
  return { tree, stages, conflicts: code === 1 && paths.length === 0 ? ['a renamed folder'] : paths };
}
