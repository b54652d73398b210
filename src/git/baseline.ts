// Records a work tree in a private index, and later lists what differs from it. Each submodule gets an index of its own.
import type { Environment, Machine } from '../process/machine.ts';
import { linksIn, lookInside, seeingAll } from './contents.ts';
import { gitFailed, Repository } from './repository.ts';
import { changedLargeScript, listChanges, notInGit, recordScript } from './snapshot-scripts.ts';

interface Recorded {
  /** Paths that git already listed as changed when the baseline was recorded. Comparisons ignore them. */
  unsettled: string[];
  /** True if the stamps (size, mode, inode and times) of large files are stored next to the index. */
  has_large?: boolean;
  submodules?: Submodule[];
}

interface Submodule extends Recorded {
  path: string;
  /** Set only if the submodule was not checked out: the commit that the outer repository records for it. */
  unfilled?: string;
}

/**
 * Private indexes in `scratch`, and the work tree that they describe. Plain data, so it can be saved for crash
 * recovery.
 */
export interface Baseline extends Recorded {
  root: string;
  scratch: string;
}

interface WorkTree {
  repository: Repository;
  index: string;
  /** For a submodule folder with no repository in it: the variables that make git use the outer repository. */
  borrowed?: Environment;
}

function lookingAt(repository: Repository, scratch: string): WorkTree {
  // The clean filter of Git LFS stores each file that it hashes. Send those to `scratch`, not to the repository.
  const settings = { ...seeingAll, 'lfs.storage': `${scratch}/lfs` };
  return { repository: repository.withSettings(settings), index: `${scratch}/index` };
}

const variablesOf = ({ index, borrowed }: WorkTree): Environment => ({ ...borrowed, GIT_INDEX_FILE: index });

/** Undefined outside git. */
export async function recordBaseline(repository: Repository, scratch: string): Promise<Baseline | undefined> {
  const recorded = await record(lookingAt(repository, scratch));
  return recorded && { ...recorded, scratch };
}

async function record(tree: WorkTree): Promise<(Recorded & { root: string }) | undefined> {
  const { repository, index, borrowed } = tree;
  const result = await repository.shell(recordScript, [index, borrowed ? 'empty' : 'copy'], borrowed);
  if (result.code === notInGit) return undefined;
  if (result.code !== 0) throw new Error(result.stderr);
  const [root = '', found = '', ...unsettled] = result.stdout.split('\0');
  const recorded = { root, unsettled, ...(found.includes('large') && { has_large: true }) };
  if (!found.includes('submodules')) return recorded;

  const top = { ...tree, repository: repository.at(root) };
  const submodules = (await unfilledIn(top)).map(async (unfilled, position): Promise<Submodule> => {
    const inner = await enter(top, unfilled.path, position);
    const { unsettled = [], has_large, submodules } = (inner && (await record(inner))) ?? {};
    const isFilled = inner && !inner.borrowed;
    return { ...(isFilled ? { path: unfilled.path } : unfilled), unsettled, has_large, submodules };
  });
  return { ...recorded, submodules: await allEnded(submodules) };
}

/** The submodules of the private index, as if all their folders were empty. */
async function unfilledIn(tree: WorkTree): Promise<Submodule[]> {
  const found = await linksIn(tree.repository, variablesOf(tree));
  return [...found].map(([path, commit]) => ({ path, unfilled: commit, unsettled: [] }));
}

/** The work tree of a submodule. Undefined if its folder is missing, or is reached through a symlink. */
async function enter(outer: WorkTree, path: string, position: number): Promise<WorkTree | undefined> {
  const { repository } = outer;
  const { machine } = repository;
  const folder = `${repository.folder}/${path}`;
  if (!(await machine.isFolder(folder)) || (await machine.realPath(folder)) !== folder) return undefined;
  const index = `${outer.index}-${position}`;
  const inner = outer.borrowed ? undefined : await lookInside(repository, path);
  if (inner) return { repository: inner, index };
  const GIT_DIR = await repository.run(['rev-parse', '--absolute-git-dir'], outer.borrowed);
  return { repository: repository.at(folder), index, borrowed: { GIT_DIR, GIT_WORK_TREE: folder } };
}

interface Comparison {
  signal?: AbortSignal;
  /**
   * If a submodule was checked out after the baseline, count all its files as new. By default they are compared with
   * the submodule's recorded commit.
   */
  countsFilling?: boolean;
}

/** The files, from the baseline's root, whose content or mode now differs. */
export async function changedSince(
  baseline: Baseline,
  machine: Machine,
  env: Environment,
  { signal, countsFilling = false }: Comparison = {},
): Promise<string[]> {
  const { root, scratch } = baseline;
  const tree = lookingAt(new Repository(machine, root, env, signal), scratch);
  const changed = await compare(tree, baseline, countsFilling);
  // Git takes a missing index for an empty one, and would list every file.
  if (changed.length > 0 && !(await machine.isFolder(scratch)))
    throw new Error(`its snapshot in ${scratch} was deleted`);
  return changed.sort();
}

async function compare(tree: WorkTree, recorded: Recorded, countsFilling: boolean): Promise<string[]> {
  const { unsettled, has_large, submodules = [] } = recorded;
  const changed = new Set([...(await listed(tree)), ...(has_large ? await changedLarge(tree) : [])]);
  for (const name of unsettled) changed.delete(name);
  await allEnded(
    submodules.map(async (submodule, position) => {
      const inner = await enter(tree, submodule.path, position);
      if (!inner) return;
      const filled = countsFilling ? undefined : await asFilled(inner, submodule);
      const names = await compare(filled?.tree ?? inner, filled?.recorded ?? submodule, countsFilling);
      if (names.length > 0) changed.delete(submodule.path);
      for (const name of names) changed.add(`${submodule.path}/${name}`);
    }),
  );
  return [...changed];
}

/** For a submodule that was checked out after the baseline: a baseline of what the checkout alone would contain. */
async function asFilled(
  inner: WorkTree,
  { unfilled }: Submodule,
): Promise<{ tree: WorkTree; recorded: Recorded } | undefined> {
  if (!unfilled || inner.borrowed) return undefined;
  const tree = { ...inner, index: `${inner.index}-filled` };
  const { code } = await tree.repository.attempt(['read-tree', unfilled], variablesOf(tree));
  return code === 0 ? { tree, recorded: { unsettled: [], submodules: await unfilledIn(tree) } } : undefined;
}

async function listed(tree: WorkTree): Promise<string[]> {
  // Each name follows a letter and a space. A missing file is listed a second time, with R.
  const lines = await tree.repository.names([...listChanges, '--deleted', '-t'], variablesOf(tree));
  const missing = new Set(lines.filter((line) => line.startsWith('R')).map((line) => line.slice(2)));
  const skipped = new Set(missing.size > 0 && !tree.borrowed ? await outsideSparseCheckout(tree) : []);
  return lines.map((line) => line.slice(2)).filter((name) => !(missing.has(name) && skipped.has(name)));
}

/** The files that a sparse checkout leaves out. If a task narrows the checkout, they must not count as deleted. */
async function outsideSparseCheckout({ repository }: WorkTree): Promise<string[]> {
  // Read the last value but one, which is from git's config files. The last is the override from `lookingAt`.
  const setting = ['config', '--type=bool', '--get-all', 'core.sparseCheckout'];
  if ((await repository.lines(setting)).at(-2) !== 'true') return [];
  const lines = await repository.names(['ls-files', '-z', '-t']);
  return lines.filter((line) => line.startsWith('S')).map((line) => line.slice(2));
}

async function changedLarge(tree: WorkTree): Promise<string[]> {
  const result = await tree.repository.shell(changedLargeScript, [], variablesOf(tree));
  if (result.code !== 0) throw gitFailed('ls-files', tree.repository.folder, result);
  return result.stdout.split('\n').filter(Boolean);
}

/**
 * Like `Promise.all`, but waits for all even after a failure, so no git writes to a scratch folder during its removal.
 */
async function allEnded<Result>(work: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
