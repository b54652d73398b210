// Lands work on the tip of its base branch as it is now: merge, commit, check, move the branch, and tidy up.
import { logFailure } from '../../core/log.ts';
import type { LiveTask } from '../../core/tasks/live-task.ts';
import { runShellStep } from '../../core/tasks/shell-step.ts';
import { Conflict, moveBaseBranch, shareSubmodules } from '../../git/base-branch.ts';
import { asOneCommit, cleanMerge, filesOf } from '../../git/merge.ts';
import { gitEnvironment, type Repository } from '../../git/repository.ts';
import { checkNoMarkers, isCommitted, moveWorktreeAfter, ownCommit } from '../../git/settle.ts';
import { changesBetween, signingOptions } from '../../git/trees.ts';
import { flawInHistory, setAside, uncarried, type Work } from '../../git/work.ts';
import { afterMergeLine, type CommitPlan } from './commit-line.ts';
import { buildAndCheck, hasHooks, type Staging } from './staging.ts';

/** Returns false if the branch moved meanwhile, in which case the caller starts again. */
export async function landOnce(
  staging: Staging,
  work: Work,
  branch: string,
  hooks: string,
  title: string,
): Promise<boolean> {
  const { task } = staging;
  const { inside, onto } = work;
  const { squash = false, message } = task.record.spec.landing ?? {};
  await checkCarried(work);
  const [tree, flaw] = await Promise.all([cleanMerge(work), flawInHistory(work)]);
  const changes = await changesBetween(inside, onto, tree);
  const keepsHistory = !squash && !flaw && work.commits.length > 0;
  task.addWarnings(setAside(work));
  if (changes.length === 0 && !keepsHistory) {
    task.addWarnings([`There was nothing to land: ${branch} has all the work.`]);
    if (work.contents.head !== onto)
      task.addWarnings(await moveWorktreeAfter(work, { commit: onto, tree, reason: 'seatmux: update' }));
    return true;
  }

  const plan: CommitPlan = { hooks, message: message ?? (keepsHistory ? `Merge "${title}"` : title) };
  if (keepsHistory) {
    const rest = { tree: work.tree, message: message ?? title, signing: await signingOptions(inside) };
    plan.history = { heads: work.heads, rest: (await isCommitted(work)) ? undefined : rest };
  }
  const commit = await buildAndCheck(staging, work, tree, plan);

  const warnings = await shareSubmodules(work, changes);
  const files_changed = (await filesOf(work)).map(({ path }) => path);
  const candidate = { branch, commit };
  await task.commit({ candidate, files_changed });
  const moved = await moveBaseBranch(work, commit, { reason: `seatmux: land ${work.worktree.branch}`, hooks });
  if (!moved) return false;

  noteLanded(task, candidate);
  task.addWarnings([...asOneCommit(work, squash ? undefined : flaw), ...warnings, ...moved.warnings]);
  await afterMove(staging, work, commit, hooks, moved.checkout).catch(logFailure);
  return true;
}

/** Refuses if some of the work would stay behind in the worktree, because the landing would report it as landed. */
async function checkCarried(work: Work): Promise<void> {
  await checkNoMarkers(work);
  const lost = await uncarried(work);
  if (lost.length === 0) return;
  const next = 'Move those files, or make that folder a submodule that is checked out and up to date. Then land again.';
  throw new Conflict(`${lost.join(' ')} Nothing was changed.`, next);
}

export function noteLanded(task: LiveTask, landed: { branch: string; commit: string }): void {
  const unchecked = `The work landed unchecked: no check was given, and neither the project nor the task has one.`;
  task.note({ type: 'notice', text: `Landed on ${landed.branch} as ${landed.commit.slice(0, 12)}.` });
  task.saveSoon({ landed, warnings: [...task.record.warnings, ...(task.record.check ? [] : [unchecked])] });
}

async function afterMove(
  { task, site }: Staging,
  work: Work,
  commit: string,
  hooks: string,
  checkout?: Repository,
): Promise<void> {
  const destination = { commit, tree: commit, reason: ownCommit };
  task.addWarnings(await moveWorktreeAfter(work, destination));
  if (!checkout || !(await hasHooks(checkout, hooks, ['post-merge']))) return;
  const step = { command: afterMergeLine(hooks), cwd: checkout.folder, env: gitEnvironment(site.env) };
  const { exit_code, output } = await runShellStep(task, { ...step, name: 'git', summary: 'hook run post-merge' });
  if (exit_code !== 0) task.addWarnings([`The work landed, and the post-merge hook failed: ${output.slice(-500)}`]);
}
