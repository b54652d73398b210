// Builds a landing's commit in a checkout of its own, and checks it there. Nothing outside that checkout changes.
import { join, relative } from 'node:path';
import type { Checks, Site } from '../../core/tasks/checks.ts';
import type { LiveTask } from '../../core/tasks/live-task.ts';
import { runShellStep } from '../../core/tasks/shell-step.ts';
import { checkoutFor } from '../../git/base-branch.ts';
import { refusedByHook } from '../../git/commit-only.ts';
import { linksIn } from '../../git/contents.ts';
import { matcherOf } from '../../git/given.ts';
import { gitEnvironment, gitFailed, type Repository } from '../../git/repository.ts';
import { fillSubmodules } from '../../git/submodules.ts';
import {
  absentMode,
  changesBetween,
  commitArguments,
  isAdded,
  linkMode,
  pathsOf,
  signingOptions,
} from '../../git/trees.ts';
import type { Work } from '../../git/work.ts';
import { addCheckout, stagingPathOf } from '../../git/worktree.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { someOf } from '../../text/some-of.ts';
import { copyFiles, setUp, type ProjectIn } from '../worktrees/set-up.ts';
import { commitHooks, commitLine, type CommitPlan } from './commit-line.ts';

const shownOutput = 3000;
const restoreEdited = 'g ls-files -z --modified | g checkout-index -z --force --stdin';

export interface Staging {
  task: LiveTask;
  checks: Checks;
  origin: Repository;
  site: Omit<Site, 'cwd'>;
  /** The project whose `worktree.copy` and `worktree.setup` prepare the checkout. */
  project?: ProjectIn;
}

export class CheckFailure extends Error {}

export async function hasHooks({ machine, env }: Repository, folder: string, names: string[]): Promise<boolean> {
  const argv = ['/bin/sh', '-c', 'for name; do [ ! -x "$0/$name" ] || exit 0; done; exit 1', folder, ...names];
  return (await machine.run({ argv, cwd: '/', env })).code === 0;
}

/** Commits `tree` on the tip of the base branch, and returns the commit once it has passed the hooks and the check. */
export async function buildAndCheck(staging: Staging, work: Work, tree: string, plan: CommitPlan): Promise<string> {
  const { task, checks, origin, site, project } = staging;
  const { worktree, onto } = work;
  const hasCheck = task.record.spec.check !== undefined;
  if (!hasCheck && !(await needsCheckout(origin, plan))) return commitWithoutCheckout(work, tree, plan);
  // A check or a hook can take long, so refuse now if the person's uncommitted files are in the way.
  await checkoutFor(work, await changesBetween(work.inside, onto, tree));

  const path = stagingPathOf(worktree);
  const cwd = join(path, relative(worktree.path, task.record.cwd));
  const checkout = await addCheckout(origin, { path, base: onto }, tree);
  const unfilled: string[] = [];
  if (hasCheck || (await hasHooks(origin, plan.hooks, commitHooks))) {
    await showOutsideCone(checkout, onto, tree);
    unfilled.push(...(await fillSubmodules(checkout, [origin, work.inside])));
    await copyFiles(origin, path, project);
    // A copied folder may hold tracked files, and the person's versions would hide the work from the check.
    if (project?.worktree.copy.length) await restoreTracked(checkout);
    await origin.machine.run({ argv: ['mkdir', '-p', '--', cwd], cwd: path, env: site.env });
    await setUp(path, project, (command, folder) => checks.runSetUp(task, command, { ...site, cwd: folder }, true));
    // Set-up may run the seat's scripts, and may have staged or committed. Reset HEAD and the index, so that it cannot
    // change what lands.
    if (project?.worktree.setup !== undefined)
      await checkout.runScript('read-tree', 'g update-ref --no-deref HEAD "$1" && g read-tree --reset "$2"', [
        onto,
        tree,
      ]);
  }
  const commit = await commitIn(checkout, staging, plan);
  await checkHookedCommit(work, tree, commit);
  if (!hasCheck) return commit;

  await task.commit({ stage: 'check' });
  const { exit_code, output } = await checks.run(task, { ...site, cwd });
  if (exit_code === 0) return commit;
  task.addWarnings(unfilled);
  const where = `on ${work.base_branch} with the work merged in`;
  throw new CheckFailure(
    `The check failed ${where}, with exit code ${exit_code}. Nothing was changed.\n${output.slice(-shownOutput)}`,
  );
}

/** A hook needs the files, and signing may need the task's terminal. Git 2.54 and later also take hooks from settings. */
async function needsCheckout(repository: Repository, { hooks }: CommitPlan): Promise<boolean> {
  const [hasFiles, named, signing] = await Promise.all([
    hasHooks(repository, hooks, [...commitHooks, 'post-commit']),
    repository.settings('^hook\\.'),
    signingOptions(repository),
  ]);
  return hasFiles || named.size > 0 || signing.length > 0;
}

/** Makes the commit that `commitLine` would. Writing and deleting a checkout takes seconds in a large repository. */
async function commitWithoutCheckout({ origin, onto }: Work, tree: string, plan: CommitPlan): Promise<string> {
  const { heads = [], rest } = plan.history ?? {};
  const joined = rest ? [await origin.run([...commitArguments(rest.tree, heads), '-m', rest.message])] : heads;
  const script = `message=$1; shift; printf '%s\\n' "$message" | g stripspace | g "$@"`;
  const result = await origin.shell(script, [plan.message, ...commitArguments(tree, [onto, ...joined])]);
  if (result.code !== 0) throw gitFailed('commit', origin.folder, result);
  return result.stdout.trim();
}

/** Writes the changed files that a sparse checkout leaves out. The hooks and the check have to see every change. */
async function showOutsideCone(checkout: Repository, onto: string, tree: string): Promise<void> {
  if (!(await checkout.isSet('core.sparseCheckout'))) return;
  const changes = await changesBetween(checkout, onto, tree);
  const files = pathsOf(changes.filter(({ after }) => after.mode !== absentMode && after.mode !== linkMode));
  await checkout.runOn(files, ['checkout-index', '--force', '--ignore-skip-worktree-bits']);
}

async function restoreTracked(checkout: Repository): Promise<void> {
  await checkout.runScript('checkout-index', restoreEdited);
  for (const path of (await linksIn(checkout)).keys()) {
    const inner = await checkout.inner(path);
    if (inner) await restoreTracked(inner);
  }
}

/** Commits in the task's terminal, where the person can type a passphrase. */
async function commitIn(checkout: Repository, { task, site }: Staging, plan: CommitPlan): Promise<string> {
  // Mark set-up's edits as assume-unchanged. A hook that runs `git add -u` then cannot commit them, and the restore
  // below keeps them.
  const mark = 'g ls-files -z --modified | g update-index -z --assume-unchanged --stdin';
  await checkout.runScript('update-index', mark);
  const step = { command: commitLine(plan), cwd: checkout.folder, env: gitEnvironment(site.env) };
  const { exit_code, output } = await runShellStep(task, { ...step, name: 'git', summary: 'commit' });
  if (exit_code === refusedByHook) throw hookRefused(output.slice(-shownOutput));
  if (exit_code !== 0) throw gitFailed('commit', checkout.folder, { stderr: output });
  // A formatter in a hook may edit files without adding them. The check must see the commit's files.
  await checkout.runScript('checkout-index', restoreEdited);
  return checkout.run(['rev-parse', 'HEAD']);
}

/** A hook may change the commit. It must not drop the branch's history, or add given files as `git add -A` would. */
async function checkHookedCommit({ inside, worktree, onto }: Work, tree: string, commit: string): Promise<void> {
  if (!(await inside.contains(commit, onto)))
    throw hookRefused("The hook left a commit that lacks the branch's history.");
  const added = pathsOf((await changesBetween(inside, tree, commit)).filter(isAdded)).filter(matcherOf(worktree));
  if (added.length > 0)
    throw hookRefused(`The hook added files from worktree.copy or setup: ${someOf(added)}. Ignore those files in git.`);
}

function hookRefused(output: string): Refusal {
  return new Refusal('hook_refused', `A git hook stopped the commit. Nothing was changed.\n${output.trimEnd()}`, {
    next: 'Fix what the hook reports, or give another message. Then land again.',
  });
}
