import type { Caller } from '../../core/caller.ts';
import { logFailure } from '../../core/log.ts';
import type { Machines } from '../../core/machines.ts';
import type { SeatPool } from '../../core/seats/seat-pool.ts';
import { pageOf } from '../../core/tasks/messages.ts';
import { outcomeOf, unreviewedIn } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { cutOf, diffOf, filesIn, partsOf } from '../../git/diff.ts';
import { mergeWorktree, updateWorktree } from '../../git/merge.ts';
import { pushWorktree } from '../../git/push.ts';
import { Repository } from '../../git/repository.ts';
import { lookAtWork, setAside, uncarried } from '../../git/work.ts';
import { removeWorktree } from '../../git/worktree.ts';
import { unreachable } from '../../process/remote/link-errors.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type {
  ChangedFile,
  ListedWorktree,
  PruneReply,
  PushReply,
  ReviewReply,
  WorktreeReply,
} from '../../protocol/worktree.ts';
import type { Database } from '../../store/sqlite.ts';
import { tasksOnThread, type TaskRecord } from '../../store/tasks.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import { counted } from '../../text/counted.ts';
import type { WorktreeGuard } from './guard.ts';
import { tasksIn, type WorktreeList } from './list.ts';
import { reviewOfThread } from './review.ts';
import type { Worktrees } from './worktrees.ts';

// Bytes reserved for a reply's other fields.
const frameBytes = 300;

type Request = Params<'worktree'> & { action: Exclude<Params<'worktree'>['action'], 'land' | 'keep'> };

/** What every reply about one worktree begins with. */
export function headOf({ path, branch, base, base_branch, machine }: WorktreeRecord): WorktreeReply {
  return { path, branch, base, base_branch, machine };
}

/**
 * The actions of the `worktree` tool except `land`, plus `push` and `prune`. Only a forced discard loses unmerged work.
 */
export class WorktreeActions {
  constructor(
    private readonly database: Database,
    private readonly machines: Machines,
    private readonly worktrees: Worktrees,
    private readonly tasks: Tasks,
    private readonly pool: SeatPool,
    private readonly guard: WorktreeGuard,
    private readonly list: WorktreeList,
  ) {}

  async act(caller: Caller, request: Request): Promise<WorktreeReply> {
    const { action, invocation_id, force = false, offset = 0, max_bytes = Infinity } = request;
    checkNotForLanding(request);
    if (action === 'list') {
      const listed = await this.list.of(caller);
      return { worktrees: takeJsonBytes(listed, max_bytes - frameBytes), total: listed.length };
    }
    const found = await this.guard.find(caller, invocation_id, action === 'discard' && force);
    const head = headOf(found);
    const room = max_bytes - frameBytes - jsonBytes(head);
    if (action === 'diff') return { ...head, ...(await this.diff(caller, found, offset, room)) };
    const reply = await this.guard.change(caller, found, action, (worktree) =>
      action === 'discard' ? this.discard(caller, worktree, force) : this[action](caller, worktree, room),
    );
    return { ...head, ...reply };
  }

  async push(caller: Caller, invocationId: string): Promise<PushReply> {
    const { guard, worktrees } = this;
    return guard.change(caller, await guard.find(caller, invocationId), 'push', async (worktree) => {
      const { origin, warnings } = await guard.stilled(caller, worktree);
      const reply = await pushWorktree(origin, worktree);
      const { remote, branch, commit } = reply;
      await worktrees.update(worktree.id, { pushed: { remote, branch, commit } });
      return { ...reply, warnings: [...warnings, ...(await this.shortfall(worktree)), ...reply.warnings] };
    });
  }

  /** Skips worktrees whose last task ended after `before`. */
  async prune(caller: Caller, isDryRun: boolean, before = Infinity): Promise<PruneReply> {
    const { worktrees, tasks, guard, list } = this;
    const reply: PruneReply = { removed: [], kept: [] };
    const all = [...worktrees.all.values()];
    await list.reachAll(caller, all);
    for (const { id } of all) {
      await worktrees.locks.run(id, async () => {
        const worktree = worktrees.all.get(id);
        if (!worktree || ((await tasks.find(worktree.task_id)).ended_at ?? 0) > before) return;
        const listed = await list.describe(caller, worktree);
        try {
          guard.checkIdle(worktree);
          checkMerged(listed);
          if (!isDryRun) await this.remove(caller, worktree, false);
          reply.removed.push(listed);
        } catch (error) {
          reply.kept.push({ ...listed, reason: messageOf(error) });
        }
      });
    }
    return reply;
  }

  /**
   * The diff of a worktree's unmerged work. Without a worktree, the diff of the files that this thread's tasks and
   * `others` changed in the task's folder.
   */
  async review(caller: Caller, invocationId: string, others: TaskRecord[] = []): Promise<ReviewReply> {
    const task = await this.tasks.find(invocationId);
    if (!task.worktree) {
      const machine = await this.machines.reached(task.machine, caller.env);
      const thread = task.session_id === undefined ? [] : await tasksOnThread(this.database, task.session_id);
      return reviewOfThread(
        task,
        [...others, ...thread],
        new Repository(machine, task.cwd, machine.inherited(caller.env)),
      );
    }
    const worktree = await this.guard.find(caller, invocationId);
    const { path, branch, base_branch } = worktree;
    const { base, tree, diff, warnings } = await this.unmerged(caller, worktree);
    // Refresh the room's list: the person may have edited the worktree by hand, and the list must agree with this diff.
    this.worktrees.changes.emit('touched', worktree.id);
    return { diff, base, tree, worktree: { path, branch, base_branch }, warnings };
  }

  private async unmerged(
    caller: Caller,
    worktree: WorktreeRecord,
  ): Promise<{ base: string; tree: string; files: ChangedFile[]; diff: string; warnings: string[] }> {
    return lookAtWork(await this.guard.opened(caller, worktree), worktree, async (work) => {
      const parts = await partsOf(work.contents, work.from, work.tree);
      const [files, diff, lost] = await Promise.all([filesIn(parts), diffOf(parts), uncarried(work)]);
      return { base: work.from, tree: work.tree, files, diff, warnings: [...setAside(work), ...lost, ...cutOf(diff)] };
    });
  }

  private async diff(caller: Caller, worktree: WorktreeRecord, offset: number, room: number): Promise<WorktreeReply> {
    const { files: all, diff, warnings } = await this.unmerged(caller, worktree);
    const files = takeJsonBytes(all, room / 4);
    const { output, next_offset } = pageOf(Buffer.from(diff), offset, Math.floor(room - jsonBytes([files, warnings])));
    const total = all.length;
    return { ...warned(warnings), files, total, content_source: 'subagent_data', diff: output, next_offset };
  }

  private async merge(caller: Caller, worktree: WorktreeRecord, room: number): Promise<WorktreeReply> {
    const { origin, warnings: ended } = await this.guard.stilled(caller, worktree);
    const shortfall = await this.shortfall(worktree);
    const { commit, files: all, warnings: more } = await mergeWorktree(origin, worktree, worktree.title);
    if (commit === undefined) return { ...warned([...ended, ...more]), status: 'nothing_to_merge' };
    await this.worktrees.noteLanded(worktree, all).catch(logFailure);
    const noHooks = 'No git hook ran, and nothing was signed. The action land checks the result, and runs the hooks.';
    const warnings = [...ended, ...more, ...shortfall, noHooks];
    const files = takeJsonBytes(all, room - jsonBytes(warnings));
    return { warnings, status: 'merged', commit, files, total: all.length };
  }

  /** Warnings about a failed last check, unfinished work and a review that was not passed. */
  private async shortfall(worktree: WorktreeRecord): Promise<string[]> {
    const all = await tasksIn(this.database, this.tasks, worktree);
    const checked = all.findLast((task) => task.check ?? outcomeOf(task) === 'check_failed');
    const last = all.findLast(({ access }) => access === 'write');
    const rejected = unreviewedIn(all);
    return [
      checked && outcomeOf(checked) === 'check_failed' && `The last check failed, in task ${checked.id}.`,
      last && outcomeOf(last) === 'incomplete' && `Task ${last.id} is incomplete.`,
      rejected && `Task ${rejected.id} has not passed its review.`,
    ].filter((sentence) => typeof sentence === 'string');
  }

  private async update(caller: Caller, worktree: WorktreeRecord, room: number): Promise<WorktreeReply> {
    const { origin, warnings: ended } = await this.guard.stilled(caller, worktree);
    const { isChanged, conflicts, warnings: more } = await updateWorktree(origin, worktree, worktree.title);
    const warnings = [...ended, ...more];
    if (conflicts.length === 0) return { ...warned(warnings), status: isChanged ? 'updated' : 'up_to_date' };
    const shown = takeJsonBytes(conflicts, room - jsonBytes(warnings));
    return { ...warned(warnings), status: 'conflicted', conflicts: shown, total: conflicts.length };
  }

  private async discard(caller: Caller, worktree: WorktreeRecord, force: boolean): Promise<WorktreeReply> {
    this.guard.checkIdle(worktree);
    if (!force) checkMerged(await this.list.describe(caller, worktree));
    if ((await this.guard.isThere(worktree).catch(() => undefined)) === undefined) {
      await this.worktrees.forget(worktree.id);
      return { status: 'discarded', warnings: [`${worktree.machine} cannot be reached, so its files stay there.`] };
    }
    await this.remove(caller, worktree, force);
    return { status: 'discarded' };
  }

  private async remove(caller: Caller, worktree: WorktreeRecord, force: boolean): Promise<void> {
    const { worktrees, tasks, pool, guard } = this;
    // A background command may have written files since the last check for unmerged work.
    if ((await guard.endBackground(worktree)) && !force) checkMerged(await this.list.describe(caller, worktree));
    await pool.cool((await tasks.find(worktree.task_id)).seat_id);
    await removeWorktree(guard.originOf(caller, worktree), worktree, force);
    await worktrees.forget(worktree.id);
  }
}

const warned = (warnings: string[]): WorktreeReply => (warnings.length > 0 ? { warnings } : {});

/** Refuses the arguments that only `land` takes. A merge that ignored `check` would look as if it had been checked. */
export function checkNotForLanding(request: Params<'worktree'>): void {
  const name = (['check', 'message', 'squash', 'attempts'] as const).find((key) => request[key] !== undefined);
  if (!name) return;
  throw new Refusal('invalid_argument', `The action ${request.action} takes no ${name}.`, {
    next: `Use the action land, or leave ${name} out.`,
  });
}

function checkMerged({ state, machine, unmerged_files = 0, unmerged_commits = 0 }: ListedWorktree): void {
  if (state === 'unreachable') throw unreachable(machine ?? '', 'Its worktree may hold unmerged work.');
  if (state !== 'unmerged' && unmerged_commits === 0) return;
  const what = [
    unmerged_files && counted(unmerged_files, 'changed file'),
    unmerged_commits && counted(unmerged_commits, 'commit'),
  ].filter(Boolean);
  const cause =
    what.length > 0
      ? `The worktree holds unmerged work: ${what.join(' and ')}.`
      : 'Git cannot read the worktree, so it may hold unmerged work.';
  throw new Refusal('unmerged_work', cause, { next: 'Land it, or discard it with force, which cannot be undone.' });
}
