import type { Caller } from '../../core/caller.ts';
import type { Machines } from '../../core/machines.ts';
import type { SeatPool } from '../../core/seats/seat-pool.ts';
import type { TakenOver } from '../../core/seats/taken-over.ts';
import { pageOf } from '../../core/tasks/messages.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import { mergeWorktree } from '../../git/merge.ts';
import { Repository } from '../../git/repository.ts';
import {
  cutOf,
  diffOf,
  leftOutOf,
  removeWorktree,
  unmergedCommits,
  unmergedWork,
  type Work,
} from '../../git/worktree.ts';
import { unreachable } from '../../process/remote/link-errors.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { ListedWorktree, PruneReply, ReviewReply, WorktreeReply } from '../../protocol/worktree.ts';
import type { Database } from '../../store/sqlite.ts';
import { tasksOnThread, type TaskRecord } from '../../store/tasks.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import { counted } from '../../text/counted.ts';
import { isWithin } from '../../text/paths.ts';
import { reviewOfThread } from './review.ts';
import type { Worktrees } from './worktrees.ts';

// Bytes reserved for a reply's other fields.
const frameBytes = 300;

/** The `worktree` tool and `prune`. Only a forced discard ever loses unmerged work. */
export class WorktreeActions {
  constructor(
    private readonly database: Database,
    private readonly machines: Machines,
    private readonly workspaces: Workspaces,
    private readonly worktrees: Worktrees,
    private readonly tasks: Tasks,
    private readonly pool: SeatPool,
    private readonly takenOver: TakenOver,
  ) {}

  async act(caller: Caller, request: Params<'worktree'>): Promise<WorktreeReply> {
    const { worktrees, workspaces } = this;
    const { action, invocation_id, force = false, offset = 0, max_bytes = Infinity } = request;
    if (action === 'list') return this.list(caller, max_bytes - frameBytes);
    const worktree = await this.find(caller, invocation_id, action === 'discard' && force);
    const { path, branch, base, base_branch, machine } = worktree;
    const head = { path, branch, base, base_branch, machine };
    const room = max_bytes - frameBytes - jsonBytes(head);
    if (action === 'diff') return { ...head, ...(await this.diff(caller, worktree, offset, room)) };
    await workspaces.checkMayActOn(caller, { ...worktree, id: `The worktree of task ${worktree.task_id}` });
    const act = (): Promise<WorktreeReply> =>
      action === 'merge' ? this.merge(caller, worktree, room) : this.discard(caller, worktree, force);
    return { ...head, ...(await worktrees.exclusively(machine, act)) };
  }

  /** Skips worktrees whose last task ended after `before`. */
  async prune(caller: Caller, isDryRun: boolean, before = Infinity): Promise<PruneReply> {
    const { worktrees, tasks } = this;
    const reply: PruneReply = { removed: [], kept: [] };
    const all = [...worktrees.all.values()];
    await this.reachAll(caller, all);
    for (const { id, machine } of all) {
      await worktrees.exclusively(machine, async () => {
        const worktree = worktrees.all.get(id);
        if (!worktree || ((await tasks.find(worktree.task_id)).ended_at ?? 0) > before) return;
        const listed = await this.describe(caller, worktree);
        try {
          this.checkIdle(worktree);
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

  /** A worktree's unmerged work, or else the files that the tasks of this thread changed in this folder. */
  async review(caller: Caller, invocationId: string): Promise<ReviewReply> {
    const task = await this.tasks.find(invocationId);
    if (!task.worktree) {
      const machine = await this.machines.reached(task.machine, caller.env);
      const thread = task.session_id === undefined ? [] : await tasksOnThread(this.database, task.session_id);
      return reviewOfThread(task, thread, new Repository(machine, task.cwd, machine.inherited(caller.env)));
    }
    const worktree = await this.find(caller, invocationId);
    const { path, branch, base_branch } = worktree;
    const { work, diff, warnings } = await this.unmerged(caller, worktree);
    return { diff, base: work.from, worktree: { path, branch, base_branch }, warnings };
  }

  private async unmerged(
    caller: Caller,
    worktree: WorktreeRecord,
  ): Promise<{ work: Work; diff: string; warnings: string[] }> {
    const repository = await this.opened(caller, worktree);
    const work = await unmergedWork(repository, worktree);
    const [diff, leftOut] = await Promise.all([
      diffOf(repository, worktree, work),
      leftOutOf(repository, worktree, work),
    ]);
    return { work, diff, warnings: [...leftOut, ...cutOf(diff)] };
  }

  private async list(caller: Caller, room: number): Promise<WorktreeReply> {
    const { id } = await this.workspaces.of(caller);
    const own = [...this.worktrees.all.values()].filter((each) => caller.kind !== 'boss' || each.workspace_id === id);
    await this.reachAll(caller, own);
    const listed: ListedWorktree[] = [];
    for (const worktree of own.reverse()) listed.push(await this.describe(caller, worktree));
    return { worktrees: takeJsonBytes(listed, room), total: listed.length };
  }

  private async diff(caller: Caller, worktree: WorktreeRecord, offset: number, room: number): Promise<WorktreeReply> {
    const { work, diff, warnings } = await this.unmerged(caller, worktree);
    const files = takeJsonBytes(work.files, room / 4);
    const { output, next_offset } = pageOf(Buffer.from(diff), offset, Math.floor(room - jsonBytes([files, warnings])));
    const total = work.files.length;
    return { ...warned(warnings), files, total, content_source: 'subagent_data', diff: output, next_offset };
  }

  private async merge(caller: Caller, worktree: WorktreeRecord, room: number): Promise<WorktreeReply> {
    this.checkIdle(worktree, 'write');
    const ended = await this.endBackground(worktree);
    const repository = await this.opened(caller, worktree);
    const work = await unmergedWork(repository, worktree);
    const warnings = [...ended, ...(await leftOutOf(repository, worktree, work))];
    const commit = await mergeWorktree(repository, worktree, worktree.title);
    if (commit === undefined) return { ...warned(warnings), status: 'nothing_to_merge' };
    const files = takeJsonBytes(work.files, room - jsonBytes(warnings));
    return { ...warned(warnings), status: 'merged', commit, files, total: work.files.length };
  }

  /** A merge commits the whole worktree, so first end background commands. Returns a warning if there were any. */
  private async endBackground({ task_id }: WorktreeRecord): Promise<string[]> {
    const { tasks, pool } = this;
    const { seat_id } = await tasks.find(task_id);
    if (!pool.hasBackground(seat_id)) return [];
    await pool.cool(seat_id);
    return ['The commands that the seat had left in the background were ended before the merge.'];
  }

  private async discard(caller: Caller, worktree: WorktreeRecord, force: boolean): Promise<WorktreeReply> {
    this.checkIdle(worktree);
    if (!force) checkMerged(await this.describe(caller, worktree));
    if ((await this.isThere(worktree).catch(() => undefined)) === undefined) {
      await this.worktrees.forget(worktree.id);
      return { status: 'discarded', warnings: [`${worktree.machine} cannot be reached, so its files stay there.`] };
    }
    await this.remove(caller, worktree, force);
    return { status: 'discarded' };
  }

  private async remove(caller: Caller, worktree: WorktreeRecord, force: boolean): Promise<void> {
    const { worktrees, tasks, pool } = this;
    await pool.cool((await tasks.find(worktree.task_id)).seat_id);
    await removeWorktree(this.repositoryOf(caller, worktree), worktree, force);
    await worktrees.forget(worktree.id);
  }

  /** Ignores failures: `describe` then reports those worktrees as unreachable. */
  private async reachAll({ env }: Caller, worktrees: WorktreeRecord[]): Promise<void> {
    const names = new Set(worktrees.map(({ machine }) => machine));
    await Promise.allSettled([...names].map((name) => this.machines.reached(name, env)));
  }

  private async describe(caller: Caller, worktree: WorktreeRecord): Promise<ListedWorktree> {
    const { task_id, title, path, branch, base, base_branch, repository: root, machine } = worktree;
    const outcome = await this.tasks.find(task_id).then(outcomeOf, () => undefined);
    const listed = {
      invocation_id: task_id,
      outcome,
      title,
      path,
      branch,
      base,
      base_branch,
      repository: root,
      machine,
    };
    if (this.userOf(worktree, 'write')) return { ...listed, state: 'running' };
    const isThere = await this.isThere(worktree).catch(() => undefined);
    if (isThere === undefined) return { ...listed, state: 'unreachable' };
    const repository = this.repositoryOf(caller, worktree);
    if (!isThere) {
      return {
        ...listed,
        state: 'missing',
        unmerged_commits: await unmergedCommits(repository, worktree).catch(() => 0),
      };
    }
    const work = await unmergedWork(repository, worktree).catch(() => undefined);
    // A worktree that git cannot read may contain work.
    if (!work) return { ...listed, state: 'unmerged' };
    const state = work.files.length + work.commits > 0 ? 'unmerged' : 'clean';
    return { ...listed, state, unmerged_files: work.files.length, unmerged_commits: work.commits };
  }

  private async isThere({ machine, path }: WorktreeRecord): Promise<boolean> {
    return this.machines.named(machine).isFolder(path);
  }

  /** Also opens the link to the worktree's machine. */
  private async find(caller: Caller, invocationId: string | undefined, mayBeDown = false): Promise<WorktreeRecord> {
    const next = 'Give the invocation_id of a task that ran in one. The action "list" names them.';
    if (invocationId === undefined) throw new Refusal('invalid_argument', 'No worktree was named.', { next });
    const { tasks, worktrees, machines } = this;
    const { id, worktree, cwd, machine: name } = await tasks.find(invocationId);
    const machine = await machines.reached(name, caller.env).catch((error: unknown) => {
      if (!mayBeDown) throw error;
    });
    // A reviewer is given a worktree as its folder, and has none of its own.
    const found = worktree
      ? worktrees.all.get(worktree.id)
      : worktrees.containing((await machine?.realPath(cwd)) ?? cwd, name);
    if (found) return found;
    throw new Refusal(
      'not_found',
      worktree ? `The worktree of task ${id} was removed.` : `Task ${id} has no worktree.`,
      { next },
    );
  }

  private async opened(caller: Caller, worktree: WorktreeRecord): Promise<Repository> {
    if (await this.isThere(worktree)) return this.repositoryOf(caller, worktree);
    const isPlanned = worktree.stage === 'planned';
    throw new Refusal('not_found', `${worktree.path} ${isPlanned ? 'has not been made yet' : 'no longer exists'}.`, {
      next: isPlanned
        ? 'It is made when its task starts.'
        : `What was committed there is on the branch ${worktree.branch}.`,
    });
  }

  private repositoryOf({ env }: Caller, worktree: WorktreeRecord): Repository {
    const machine = this.machines.named(worktree.machine);
    return new Repository(machine, worktree.repository, machine.inherited(env));
  }

  private userOf(worktree: WorktreeRecord, access?: 'write'): TaskRecord | undefined {
    return this.tasks.liveRecords.find((task) => worksIn(worktree, task, access));
  }

  private checkIdle(worktree: WorktreeRecord, access?: 'write'): void {
    this.takenOver.check((task) => worksIn(worktree, task, access));
    const task = this.userOf(worktree, access);
    if (!task) return;
    throw new Refusal('seat_busy', `Task ${task.id} is ${task.status} in this worktree.`, {
      next: 'Wait for it to end, or cancel it.',
    });
  }
}

function worksIn({ machine, path }: WorktreeRecord, task: TaskRecord, access = task.access): boolean {
  return task.machine === machine && isWithin(path, task.cwd) && task.access === access;
}

const warned = (warnings: string[]): WorktreeReply => (warnings.length > 0 ? { warnings } : {});

function checkMerged({ state, machine, unmerged_files = 0, unmerged_commits = 0 }: ListedWorktree): void {
  if (state === 'unreachable') throw unreachable(machine ?? '', 'Its worktree may hold unmerged work.');
  if (state !== 'unmerged' && unmerged_commits === 0) return;
  const what = [
    unmerged_files && counted(unmerged_files, 'changed file'),
    unmerged_commits && counted(unmerged_commits, 'commit'),
  ].filter(Boolean);
  const cause =
    what.length > 0
      ? `It holds unmerged work: ${what.join(' and ')}.`
      : 'Git cannot read it, so it may hold unmerged work.';
  throw new Refusal('unmerged_work', cause, { next: 'Merge it, or discard it with force, which cannot be undone.' });
}
