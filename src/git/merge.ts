// The actions `merge` and `update`. Both compute their result without touching a checkout, and run no hooks.
import { Refusal } from '../protocol/refusal.ts';
import type { ChangedFile } from '../protocol/worktree.ts';
import { counted } from '../text/counted.ts';
import { someOf } from '../text/some-of.ts';
import { baseBranchOf, Conflict, moveBaseBranch, shareSubmodules } from './base-branch.ts';
import { filesIn, partsOf } from './diff.ts';
import { unquote } from './quoting.ts';
import type { Repository } from './repository.ts';
import { checkSettled, commitWork, moveWorktree, moveWorktreeAfter, ownCommit } from './settle.ts';
import { copyCommit } from './submodules.ts';
import { changesBetween, commitArguments, infoLine, signingOptions, updateIndex } from './trees.ts';
import { commitsBehind, flawInHistory, mergedOnto, setAside, takeWork, uncarried, type Work } from './work.ts';
import type { Worktree } from './worktree.ts';

/** How many times a merge or a landing may restart because the base branch moved meanwhile. */
export const mostRestarts = 20;

export function keepsMoving(branch: string): Refusal {
  return new Refusal('git_failed', `${branch} moved during each of ${mostRestarts} tries. Nothing was changed.`, {
    next: 'Try again when the branch gets fewer commits.',
  });
}

/** The base branch's tree with the work applied. Refuses a conflict. */
export async function cleanMerge(work: Work): Promise<string> {
  const { tree, conflicts } = await mergedOnto(work);
  if (conflicts.length === 0) return tree;
  const message = `The work conflicts with ${work.base_branch} in: ${someOf(conflicts, 30)}. Nothing was changed.`;
  const next =
    'Land it with attempts (`--attempts 2`), so that its seat resolves them. Or update the worktree, and send the seat a follow-up.';
  throw new Conflict(message, next, conflicts);
}

export function asOneCommit({ commits }: Work, flaw: string | undefined): string[] {
  return flaw && commits.length > 0 ? [`The seat's commits were joined into one, because ${flaw}.`] : [];
}

export async function filesOf({ contents, from, tree }: Work): Promise<ChangedFile[]> {
  return filesIn(await partsOf(contents, from, tree));
}

export interface Merge {
  /** The branch's new tip. Absent if the branch already had all the work. */
  commit?: string;
  files: ChangedFile[];
  warnings: string[];
}

export async function mergeWorktree(origin: Repository, worktree: Worktree, message: string): Promise<Merge> {
  const branch = await baseBranchOf(origin, worktree);
  await checkSettled(origin.at(worktree.path));
  for (let tries = 0; tries < mostRestarts; tries++) {
    const merge = await mergeOnce(await takeWork(origin, worktree, message), message);
    if (merge) return merge;
  }
  throw keepsMoving(branch);
}

async function mergeOnce(work: Work, message: string): Promise<Merge | undefined> {
  const { inside, worktree, onto, commits, base_branch } = work;
  const [tree, flaw, behind] = await Promise.all([cleanMerge(work), flawInHistory(work), commitsBehind(work)]);
  const changes = await changesBetween(inside, onto, tree);
  const [files, leftOut] = [await filesOf(work), [...setAside(work), ...(await uncarried(work))]];
  if (changes.length === 0 && (flaw || commits.length === 0)) return { files, warnings: leftOut };

  const commitOn = (parents: string[], text: string): Promise<string> =>
    inside.run([...commitArguments(tree, parents), '-m', text]);
  const tip = flaw ? await commitOn([onto], message) : await commitWork(work, message);
  const commit = flaw || behind === 0 ? tip : await commitOn([onto, tip], `Merge ${worktree.branch}`);
  const warnings = await shareSubmodules(work, changes);
  const moved = await moveBaseBranch(work, commit, { reason: `seatmux: merge ${worktree.branch}` });
  if (!moved) return undefined;

  const settled = await moveWorktreeAfter(work, {
    commit: tip,
    tree: flaw && tree,
    reason: ownCommit,
  });
  if (behind > 0 || work.from !== onto) {
    const how = behind > 0 ? `moved by ${counted(behind, 'commit')}` : 'been rewritten';
    warnings.push(`${base_branch} has ${how} since the worktree was last up to date, and nothing checked the result.`);
  }
  return {
    commit,
    files,
    warnings: [...leftOut, ...asOneCommit(work, flaw), ...warnings, ...moved.warnings, ...settled],
  };
}

export interface Update {
  isChanged: boolean;
  conflicts: string[];
  warnings: string[];
}

/**
 * Merges the base branch into a worktree, and leaves any conflicts there as `git merge` would. If the seat has made no
 * commits, its work stays uncommitted.
 */
export async function updateWorktree(origin: Repository, worktree: Worktree, message: string): Promise<Update> {
  const branch = await baseBranchOf(origin, worktree);
  await checkSettled(origin.at(worktree.path));
  const work = await takeWork(origin, worktree, message);
  const { inside, onto, from, heads, commits } = work;
  if (from === onto || heads.includes(onto)) return { isChanged: false, conflicts: [], warnings: [] };

  const [{ tree, conflicts, stages }, flaw] = await Promise.all([mergedOnto(work, 'yours'), flawInHistory(work)]);
  const keepsHistory = !flaw && commits.length > 0;
  const mergeMessage = `Merge branch '${branch}'`;
  const signing = await signingOptions(inside);
  const tip = keepsHistory ? await commitWork(work, message, signing) : onto;
  const commit =
    keepsHistory && conflicts.length === 0
      ? await inside.run([...commitArguments(tree, [tip, onto]), ...signing, '-m', mergeMessage])
      : tip;
  const reason = keepsHistory ? ownCommit : `seatmux: update to ${branch}`;
  const warnings = await moveWorktree(work, { commit, tree, reason });
  if (flaw && commits.length > 0) warnings.push(`The seat's commits are now uncommitted changes, because ${flaw}.`);
  if (conflicts.length === 0) return { isChanged: true, conflicts, warnings };

  const { unstoppable } = inside;
  const write = async (name: string, text: string): Promise<void> =>
    inside.machine.writeFile(await unstoppable.gitPath(name), `${text}\n`);
  if (keepsHistory) await write('MERGE_HEAD', onto);
  await write('MERGE_MSG', keepsHistory ? mergeMessage : message);
  const staged = (await changesBetween(unstoppable, commit, tree)).map(({ path, after }) => infoLine(path, after));
  const cleared = conflicts.map((path) => infoLine(path, { mode: '0', id: '0'.repeat(onto.length) }));
  await updateIndex(unstoppable, [...staged, ...cleared, ...stages]);
  for (const [, id = '', path = ''] of stages.join('\n').matchAll(/^160000 (\w+) 3\t(.*)$/gm)) {
    const [kept, inner] = await Promise.all([origin, inside].map((each) => each.inner(unquote(path))));
    if (kept && inner) await copyCommit(kept, inner, id);
    warnings.push(`In the submodule ${unquote(path)}, commit the work and merge ${id}, which ${branch} names.`);
  }
  return { isChanged: true, conflicts, warnings };
}
