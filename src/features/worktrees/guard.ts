import type { Caller } from '../../core/caller.ts';
import type { Machines } from '../../core/machines.ts';
import type { SeatPool } from '../../core/seats/seat-pool.ts';
import type { TakenOver } from '../../core/seats/taken-over.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import { Repository } from '../../git/repository.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { isWithin } from '../../text/paths.ts';
import type { Worktrees } from './worktrees.ts';

const howToName = 'Give the invocation_id of a task that ran in a worktree. The action "list" names them.';

/** The checks before every worktree action: which worktree is meant, who owns it, and that nobody is working in it. */
export class WorktreeGuard {
  constructor(
    private readonly machines: Machines,
    private readonly workspaces: Workspaces,
    private readonly worktrees: Worktrees,
    private readonly tasks: Tasks,
    private readonly pool: SeatPool,
    private readonly takenOver: TakenOver,
  ) {}

  /** Also opens the link to the worktree's machine. */
  async find(caller: Caller, invocationId: string | undefined, mayBeDown = false): Promise<WorktreeRecord> {
    const next = howToName;
    if (invocationId === undefined) throw new Refusal('invalid_argument', 'No worktree was named.', { next });
    const { tasks, worktrees, machines } = this;
    const { id, worktree, cwd, machine: name, candidates } = await tasks.find(invocationId);
    if (candidates) {
      const names = candidates.map(({ invocation_id, provider }) => `${invocation_id} (${provider})`);
      throw new Refusal('invalid_argument', `Task ${id} has a worktree for each of its candidates.`, {
        next: `Name one of them: ${names.join(', ') || 'none has started yet'}.`,
      });
    }
    const machine = await machines.reached(name, caller.env).catch((error: unknown) => {
      if (!mayBeDown) throw error;
    });
    // A reviewer is given a worktree as its folder, and has none of its own.
    const named = worktree ?? worktrees.containing((await machine?.realPath(cwd)) ?? cwd, name);
    if (!named) throw new Refusal('not_found', `Task ${id} has no worktree.`, { next });
    return this.current(named.id, id);
  }

  /** Runs an action that changes a worktree, under the worktree's lock. `command` is the action's name in the shell. */
  async change<Result>(
    caller: Caller,
    { id, task_id, workspace_id }: WorktreeRecord,
    command: string,
    act: (worktree: WorktreeRecord) => Promise<Result>,
  ): Promise<Result> {
    const subject = { id: `The worktree of task ${task_id}`, workspace_id };
    await this.workspaces.checkMayActOn(caller, subject, `seatmux ${command} ${task_id}`);
    return this.worktrees.locks.run(id, () => {
      const head = this.tasks.headHolding(id);
      if (!head) return act(this.current(id, task_id)).finally(() => this.worktrees.changes.emit('touched', id));
      throw new Refusal('seat_busy', `Task ${head.id} has not finished with this worktree.`, {
        next: 'Wait for it to end, or cancel it.',
      });
    });
  }

  private current(id: string, taskId: string): WorktreeRecord {
    const worktree = this.worktrees.all.get(id);
    if (worktree) return worktree;
    throw new Refusal('not_found', `The worktree of task ${taskId} was removed.`, { next: howToName });
  }

  /**
   * A worktree that is only planned counts as absent, even if a crash left some of its files. Those are nobody's work.
   */
  async isThere({ machine, path, stage }: WorktreeRecord): Promise<boolean> {
    return (await this.machines.named(machine).isFolder(path)) && stage !== 'planned';
  }

  /** The checkout that the worktree was made from. */
  originOf({ env }: Caller, worktree: WorktreeRecord): Repository {
    const machine = this.machines.named(worktree.machine);
    return new Repository(machine, worktree.repository, machine.inherited(env));
  }

  /** Like `originOf`, but refuses if the worktree's folder is missing. */
  async opened(caller: Caller, worktree: WorktreeRecord): Promise<Repository> {
    if (await this.isThere(worktree)) return this.originOf(caller, worktree);
    const isPlanned = worktree.stage === 'planned';
    throw new Refusal('not_found', `${worktree.path} ${isPlanned ? 'has not been made yet' : 'no longer exists'}.`, {
      next: isPlanned
        ? 'It is made when its task starts.'
        : `What was committed there is on the branch ${worktree.branch}.`,
    });
  }

  /**
   * For an action that reads all the worktree's files. Refuses if a task writes there, and ends the seat's background
   * commands.
   */
  async stilled(caller: Caller, worktree: WorktreeRecord): Promise<{ origin: Repository; warnings: string[] }> {
    this.checkIdle(worktree, 'write');
    const origin = await this.opened(caller, worktree);
    if (worktree.stage !== 'ready') {
      throw new Refusal('not_found', `The set-up of ${worktree.path} did not finish, so no seat has worked there.`, {
        next: 'Continue its task, or discard it.',
      });
    }
    const ended = 'The commands that the seat had left in the background were ended before the merge.';
    return { origin, warnings: (await this.endBackground(worktree)) ? [ended] : [] };
  }

  /** Returns whether the seat had left any commands running. */
  async endBackground({ task_id }: WorktreeRecord): Promise<boolean> {
    const { seat_id } = await this.tasks.find(task_id);
    if (!this.pool.hasBackground(seat_id)) return false;
    await this.pool.cool(seat_id);
    return true;
  }

  userOf(worktree: WorktreeRecord, access?: 'write'): TaskRecord | undefined {
    return this.tasks.liveRecords.find((task) => worksIn(worktree, task, access));
  }

  checkIdle(worktree: WorktreeRecord, access?: 'write'): void {
    this.takenOver.check((task) => worksIn(worktree, task, access));
    const task = this.userOf(worktree, access);
    if (!task) return;
    const who = task.job ? `The ${task.job} ${task.owner?.flow}` : `Task ${task.id}`;
    throw new Refusal('seat_busy', `${who} is ${task.status} in this worktree.`, {
      next: 'Wait for it to end, or cancel it.',
    });
  }
}

function worksIn({ machine, path }: WorktreeRecord, task: TaskRecord, access = task.access): boolean {
  return task.machine === machine && isWithin(path, task.cwd) && task.access === access;
}
