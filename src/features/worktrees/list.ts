import pLimit from 'p-limit';
import type { Caller } from '../../core/caller.ts';
import type { Machines } from '../../core/machines.ts';
import { totalUsage } from '../../core/tasks/heads.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import { commitsOnBranch, lookAtWork } from '../../git/work.ts';
import type { ListedWorktree } from '../../protocol/worktree.ts';
import type { Database } from '../../store/sqlite.ts';
import { tasksOnSeat, type TaskRecord } from '../../store/tasks.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import type { WorktreeGuard } from './guard.ts';
import { measure, type State } from './measure.ts';
import type { Worktrees } from './worktrees.ts';

const looksAtOnce = 4;

/** The seat's tasks that ran in a worktree, oldest first. */
export async function tasksIn(database: Database, tasks: Tasks, worktree: WorktreeRecord): Promise<TaskRecord[]> {
  const { seat_id } = await tasks.find(worktree.task_id);
  const all = (await tasksOnSeat(database, seat_id)).map((task) => tasks.latest(task));
  // A follow-up after a discard starts a fresh worktree under the same id.
  const since = worktree.first_task_id ? all.findIndex(({ id }) => id === worktree.first_task_id) : 0;
  return all.slice(Math.max(0, since)).filter((task) => task.worktree?.id === worktree.id);
}

/** Describes worktrees for listings. It never changes them. */
export class WorktreeList {
  constructor(
    private readonly database: Database,
    private readonly machines: Machines,
    private readonly workspaces: Workspaces,
    private readonly worktrees: Worktrees,
    private readonly tasks: Tasks,
    private readonly guard: WorktreeGuard,
  ) {}

  /** Newest first. A boss sees only its own. */
  async of(caller: Caller): Promise<ListedWorktree[]> {
    const { id } = await this.workspaces.of(caller);
    const own = [...this.worktrees.all.values()].filter((each) => caller.kind !== 'boss' || each.workspace_id === id);
    await this.reachAll(caller, own);
    return pLimit(looksAtOnce).map(own.reverse(), (worktree) => this.describe(caller, worktree));
  }

  /** Ignores failures: `describe` then reports those worktrees as unreachable. */
  async reachAll({ env }: Caller, worktrees: WorktreeRecord[]): Promise<void> {
    const names = new Set(worktrees.map(({ machine }) => machine));
    await Promise.allSettled([...names].map((name) => this.machines.reached(name, env)));
  }

  async describe(caller: Caller, worktree: WorktreeRecord): Promise<ListedWorktree> {
    const { task_id, title, path, branch, base, base_branch, repository, machine } = worktree;
    const tasks = await tasksIn(this.database, this.tasks, worktree).catch(() => []);
    const last = tasks.at(-1);
    const ofTasks = {
      outcome: last && outcomeOf(last),
      provider: last?.provider,
      cost_usd: totalUsage(tasks.map(({ usage }) => usage))?.cost_usd,
    };
    const place = { title, path, branch, base, base_branch, repository, machine };
    return { invocation_id: task_id, ...ofTasks, ...place, ...(await this.stateOf(caller, worktree)) };
  }

  private async stateOf(caller: Caller, worktree: WorktreeRecord): Promise<State> {
    const { guard } = this;
    if (guard.userOf(worktree, 'write')) return { state: 'running' };
    const isThere = await guard.isThere(worktree).catch(() => undefined);
    if (isThere === undefined) return { state: 'unreachable' };
    const origin = guard.originOf(caller, worktree);
    if (!isThere) return { state: 'missing', unmerged_commits: await commitsOnBranch(origin, worktree).catch(() => 0) };
    // A worktree that git cannot read may contain work, so report it as unmerged.
    return lookAtWork(origin, worktree, measure).catch(() => ({ state: 'unmerged' }));
  }
}
