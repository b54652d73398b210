// One attempt of a landing. It waits for the branch, lands, and reports whether the work landed, even after a crash.
import { logFailure } from '../../core/log.ts';
import { withoutHostMarkers } from '../../core/roster/seat-environment.ts';
import type { Checks } from '../../core/tasks/checks.ts';
import { connectFor } from '../../core/tasks/connect-for.ts';
import { endingOfError, endingOfStop, type Ending } from '../../core/tasks/endings.ts';
import type { Job } from '../../core/tasks/lifecycle.ts';
import type { LiveTask } from '../../core/tasks/live-task.ts';
import { baseBranchOf, Conflict } from '../../git/base-branch.ts';
import { Locks } from '../../git/locks.ts';
import { filesOf, keepsMoving, mostRestarts, updateWorktree } from '../../git/merge.ts';
import { Repository } from '../../git/repository.ts';
import { checkSettled, stageResolved } from '../../git/settle.ts';
import { takeWork, type Work } from '../../git/work.ts';
import { removeCheckout, stagingPathOf } from '../../git/worktree.ts';
import { LinkLost } from '../../process/remote/link-errors.ts';
import { tempFoldersOn } from '../../process/temp-folders.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { landingCodeSchema, type TaskError } from '../../protocol/task.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { someOf } from '../../text/some-of.ts';
import { preparing, SetUpFailure } from '../worktrees/set-up.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import { landOnce, noteLanded } from './land-once.ts';
import { CheckFailure } from './staging.ts';

export const landingName = 'landing';
const succeeded: Ending = { status: 'succeeded' };

export class LandingJob implements Job {
  readonly name = landingName;
  /** The queue of landings for each branch. */
  private readonly lines = new Locks();

  constructor(
    private readonly worktrees: Worktrees,
    private readonly checks: Checks,
  ) {}

  async run(task: LiveTask): Promise<Ending> {
    const denial = await this.checks.consent(task, (answer) => task.waitFor('consent', answer));
    if (denial)
      return { status: 'blocked', error: { code: 'permission_denied', message: `${denial} Nothing landed.` } };
    await connectFor(task);
    const worktree = this.worktreeOf(task);
    const origin = originOf(task, worktree);
    try {
      await this.waitForBranch(task, origin, worktree);
      task.set({ status: 'running', started_at: Date.now() });
      await this.land(task, origin, worktree);
      return succeeded;
    } catch (error) {
      if (task.stop || error instanceof LinkLost) return await this.cutShort(task, error);
      return await this.failed(task, origin, worktree, error);
    } finally {
      await removeCheckout(origin.unstoppable, stagingPathOf(worktree)).catch(logFailure);
    }
  }

  async recover(task: LiveTask): Promise<Ending> {
    task.stopper.abort({ status: 'interrupted' });
    const worktree = this.worktrees.all.get(task.record.worktree?.id ?? '');
    if (worktree && worktree.machine === undefined)
      await removeCheckout(originOf(task, worktree).unstoppable, stagingPathOf(worktree)).catch(logFailure);
    return this.cutShort(task);
  }

  private worktreeOf({ record }: LiveTask): WorktreeRecord {
    const worktree = this.worktrees.all.get(record.worktree?.id ?? '');
    if (worktree) return worktree;
    throw new Refusal('not_found', 'The worktree was removed.', { next: 'Nothing is left to land.' });
  }

  /** Waits for this task's turn on the branch. The next landing in the queue starts once this task's end is stored. */
  private async waitForBranch(task: LiveTask, origin: Repository, worktree: WorktreeRecord): Promise<void> {
    const key = JSON.stringify([worktree.machine, await origin.at(worktree.path).sharedFolder(), worktree.base_branch]);
    const isFirst = new Promise<void>((resolve) => void this.lines.run(key, () => (resolve(), task.ended)));
    await task.waitFor('branch', isFirst);
  }

  private async land(task: LiveTask, origin: Repository, worktree: WorktreeRecord): Promise<void> {
    const { env } = origin;
    const branch = await baseBranchOf(origin, worktree);
    const project = preparing(await this.worktrees.projectsIn(origin, task.record.spec.cwd));
    const site = { env, tempFolders: await tempFoldersOn(task.machine, env) };
    const staging = { task, checks: this.checks, origin, site, project };
    // Use the hooks of the person's checkout. A seat may have edited the hooks in its worktree, and husky's are missing
    // there.
    const hooks = await origin.at(await this.worktrees.originOf(origin.folder, task.machine)).hooksFolder();
    if (hooks === undefined) {
      throw new Refusal('git_failed', `git cannot say where the hooks of ${origin.folder} are.`, {
        next: 'Run `git status` there, and fix what it reports.',
      });
    }
    await stageResolved(origin.at(worktree.path));
    await checkSettled(origin.at(worktree.path));
    const { warnings } = task.record;
    for (let tries = 0; tries < mostRestarts; tries++) {
      await task.commit({ stage: 'prepare', candidate: undefined, files_changed: [], check: undefined, warnings });
      const work = await takeWork(origin, worktree, task.record.spec.landing?.message ?? worktree.title);
      checkReviewed(task, work);
      if (await landOnce(staging, work, branch, hooks, worktree.title))
        return this.noteSize(task, work, worktree).catch(logFailure);
      task.note({ type: 'notice', text: `${branch} has moved, so the landing starts again.` });
    }
    throw keepsMoving(branch);
  }

  private async noteSize({ record, stop }: LiveTask, work: Work, worktree: WorktreeRecord): Promise<void> {
    if (record.landed && !stop) await this.worktrees.noteLanded(worktree, await filesOf(work));
  }

  /** With attempts left, a failure that the seat can fix also brings the base branch into its worktree. */
  private async failed(task: LiveTask, origin: Repository, worktree: WorktreeRecord, cause: unknown): Promise<Ending> {
    task.set({ files_changed: [] });
    const error = errorOf(cause);
    if (!error) return endingOfError(cause, task.record);
    if (cause instanceof Conflict && cause.files.length > 0) task.set({ conflicts: cause.files });
    const isOthers = error.code === 'git_failed' || error.code === 'unfinished_work';
    const isSeats = !isOthers && !(cause instanceof Conflict && cause.isPersons);
    if (isSeats && task.record.spec.landing?.retries) {
      const report = await updateForSeat(origin, worktree);
      if (task.stop) return this.cutShort(task);
      task.set({ to_fix: task.mask(`${messageOf(cause)}\n${report}`.trimEnd()) });
    }
    return { status: 'failed', error: { ...error, message: task.mask(error.message) } };
  }

  /** Ends an attempt after a stop, a crash or a broken link. It asks git whether the branch had already moved. */
  private async cutShort(task: LiveTask, cause?: unknown): Promise<Ending> {
    const { candidate, landed, machine, origin } = task.record;
    if (landed) return succeeded;
    let outcome = 'Nothing landed.';
    if (candidate) {
      const repository = new Repository(
        task.machine,
        origin?.repository ?? '/',
        task.machine.inherited(task.caller.env),
      );
      const ask = ['merge-base', '--is-ancestor', candidate.commit, `refs/heads/${candidate.branch}`];
      const answer = machine === task.machine.name ? await repository.attempt(ask).catch(() => undefined) : undefined;
      if (answer?.code === 0) {
        noteLanded(task, candidate);
        return succeeded;
      }
      if (answer?.code !== 1)
        outcome = `The work has landed if ${candidate.branch} holds ${candidate.commit}. Landing it again is safe.`;
    }
    task.set({ files_changed: [] });
    const stopped = task.stop && endingOfStop(task.stop, { stage: 'done' });
    const { code, message } = stopped?.error ?? { code: 'link_lost', message: messageOf(cause) };
    return { status: 'interrupted', ...stopped, error: { code, message: `${message.trimEnd()} ${outcome}` } };
  }
}

function checkReviewed({ record }: LiveTask, { tree }: Work): void {
  if ((record.spec.landing?.tree ?? tree) === tree) return;
  throw new Refusal('unfinished_work', 'The worktree has changed since its review. Nothing landed.', {
    next: 'Look at its diff, then land it yourself.',
  });
}

function originOf({ machine, caller, stopper }: LiveTask, { repository }: WorktreeRecord): Repository {
  return new Repository(machine, repository, machine.inherited(withoutHostMarkers(caller.env)), stopper.signal);
}

/** Brings the base branch into the worktree, and returns a report for the seat. */
async function updateForSeat(origin: Repository, worktree: WorktreeRecord): Promise<string> {
  try {
    const { conflicts, warnings } = await updateWorktree(origin, worktree, worktree.title);
    const named = conflicts.length > 0 ? [`These files now have conflicts: ${someOf(conflicts, 100)}.`] : [];
    return [...named, ...warnings].join('\n');
  } catch (error) {
    return `The branch could not be brought into the worktree: ${messageOf(error)}`;
  }
}

/** Undefined for an error that is not specific to landing, such as a full disk under the store. */
function errorOf(cause: unknown): TaskError | undefined {
  if (cause instanceof CheckFailure) return { code: 'check_failed', message: cause.message };
  if (!(cause instanceof Refusal)) return undefined;
  // A failed set-up counts as a failed check: the merged work may have broken it, and the check cannot pass without it.
  const code = cause instanceof SetUpFailure ? 'check_failed' : landingCodeSchema.safeParse(cause.code).data;
  return code && { code, message: `${cause.message}\n${cause.next}` };
}
