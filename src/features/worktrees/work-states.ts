// Tracks the state of each worktree's work for the control room. Git is slow, so a card gets the cached state. While a
// room is open, the cache is refreshed in the background. One refresh of one worktree is called a look.
import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { Caller } from '../../core/caller.ts';
import { logFailure } from '../../core/log.ts';
import type { TakenOver } from '../../core/seats/taken-over.ts';
import type { Events } from '../../core/tasks/events.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Repository } from '../../git/repository.ts';
import { lookAtWork } from '../../git/work.ts';
import type { WorkState } from '../../protocol/room.ts';
import { pipelineName, type TaskRecord } from '../../store/tasks.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { BranchTips, stampOf } from './branch-tips.ts';
import type { WorktreeGuard } from './guard.ts';
import { stateOfWork } from './measure.ts';
import type { Worktrees } from './worktrees.ts';

const looksAtOnce = 3;
const sweepMs = 3000;
/** No cheap sign reveals a manual edit deep in a worktree, so opening a room refreshes states older than this. */
const freshMs = 10 * 60_000;
const retryMs = 60_000;

/** The cached state of a worktree, for its latest task. */
interface Known {
  taskId: string;
  /** The tasks whose cards show this state. */
  holders: Set<string>;
  state?: WorkState;
  /** The signs when the last look began. Absent when a look is due. */
  seen?: Signs & { at: number };
  isLooking?: boolean;
}

/** Values that are cheap to read, and that change when the work or its base branch changes. */
interface Signs {
  baseTip?: string;
  own: string;
}

/** `changed` names the tasks whose cards are out of date. */
export class WorkStates extends EventEmitter<{ changed: [taskIds: string[]] }> {
  /** By worktree id. It holds only the worktrees that a room has asked about. */
  private readonly known = new Map<string, Known>();
  private readonly tips = new Map<string, BranchTips>();
  private readonly rooms = new Set<{ caller: Caller }>();
  /** A stalled link must not hold up the looks on this machine. */
  private readonly limits = { here: pLimit(looksAtOnce), elsewhere: pLimit(looksAtOnce) };
  private readonly inSweep = new Set<string>();
  private timer?: NodeJS.Timeout;
  private sweeping?: 'once' | 'again';

  constructor(
    private readonly worktrees: Worktrees,
    private readonly guard: WorktreeGuard,
    private readonly tasks: Tasks,
    private readonly takenOver: TakenOver,
    events: Events,
  ) {
    super();
    this.setMaxListeners(0);
    worktrees.changes.on('touched', (id) => this.touch(id)).on('landed', (id) => this.noteLanded(id));
    events.on('task', ({ worktree: { id } = { id: '' } }) => {
      if (this.known.get(id)?.taskId !== worktrees.all.get(id)?.task_id) this.touch(id);
    });
    events.on('ended', ({ worktree, cwd, machine }) => {
      const id = (worktree ?? worktrees.containing(cwd, machine))?.id;
      if (id !== undefined) this.touch(id);
    });
  }

  /** The cached state. If there is none yet, a later `changed` event names the task. */
  of({ id, work_id = id, worktree: named, job, ended_at }: TaskRecord, isLastOnSeat: boolean): WorkState | undefined {
    if (!named || ended_at === undefined || (job && job !== pipelineName)) return undefined;
    const worktree = this.worktrees.all.get(named.id);
    if (!worktree) return isLastOnSeat ? { state: 'gone' } : undefined;
    if (worktree.task_id !== work_id) return undefined;
    let known = this.known.get(worktree.id);
    if (known?.taskId !== work_id) {
      this.known.set(worktree.id, (known = { taskId: work_id, holders: new Set() }));
      this.sweepSoon();
    }
    known.holders.add(id);
    return known.state && { ...known.state, base_branch: worktree.base_branch };
  }

  /**
   * Registers an open room, whose caller's environment git runs in. Call the returned function when the room closes.
   */
  watch(caller: Caller): () => void {
    const room = { caller };
    this.rooms.add(room);
    for (const known of this.known.values()) if (ageOf(known) > freshMs) known.seen = undefined;
    this.sweepSoon();
    return () => void this.rooms.delete(room);
  }

  private touch(id: string): void {
    const known = this.known.get(id);
    if (!known) return;
    known.seen = undefined;
    if (this.worktrees.all.get(id)?.task_id === known.taskId) return this.sweepSoon();
    this.known.delete(id);
    this.emit('changed', [...known.holders]);
  }

  /** Shows the work as landed at once. It would otherwise look unmerged until the next look. */
  private noteLanded(id: string): void {
    const [known, landed] = [this.known.get(id), this.worktrees.all.get(id)?.landed];
    if (!known || !landed) return;
    known.seen = undefined;
    this.tell(known, { state: 'landed', lines_added: landed.lines_added, lines_removed: landed.lines_removed });
  }

  private tell(known: Known, state: WorkState): void {
    if (isDeepStrictEqual(known.state, state)) return;
    known.state = state;
    this.emit('changed', [...known.holders]);
  }

  private sweepSoon(): void {
    if (this.sweeping) return void (this.sweeping = 'again');
    clearTimeout(this.timer);
    if (this.rooms.size === 0 || this.known.size === 0) return;
    this.sweeping = 'once';
    setImmediate(() => {
      this.sweeping = 'once';
      void this.sweep().then(() => {
        const isDueAgain = this.sweeping === 'again';
        this.sweeping = undefined;
        this.timer = setTimeout(() => this.sweepSoon(), isDueAgain ? 0 : sweepMs).unref();
      });
    });
  }

  /** Starts the looks that are due, the newest work first. */
  private async sweep(): Promise<void> {
    const byRepository = new Map<string, WorktreeRecord[]>();
    for (const worktree of [...this.worktrees.all.values()].reverse()) {
      if (!this.known.has(worktree.id)) continue;
      const key = JSON.stringify([worktree.machine, worktree.repository]);
      byRepository.set(key, [...(byRepository.get(key) ?? []), worktree]);
    }
    for (const key of this.tips.keys()) if (!byRepository.has(key)) this.tips.delete(key);
    const sweeps = [...byRepository].flatMap(([key, all]) => {
      if (this.inSweep.has(key)) return [];
      this.inSweep.add(key);
      const swept = this.sweepRepository(key, all)
        .catch(logFailure)
        .finally(() => this.inSweep.delete(key));
      return all[0]?.machine === undefined ? [swept] : [];
    });
    await Promise.all(sweeps);
  }

  private async sweepRepository(key: string, worktrees: WorktreeRecord[]): Promise<void> {
    const origin = this.originOf(worktrees[0]!);
    const reader = this.tips.get(key) ?? new BranchTips();
    this.tips.set(key, reader);
    const branches = worktrees.flatMap(({ branch, base_branch = branch }) => [branch, base_branch]);
    const tips = origin && (await reader.read(origin, branches).catch(() => undefined));
    const hasGrown = new Map<string, boolean>();
    for (const worktree of worktrees) {
      const { id, task_id, path, machine, branch, base_branch = '' } = worktree;
      const folder = machine === undefined && (await stampOf(path));
      const known = this.known.get(id);
      if (known?.taskId !== task_id || known.isLooking || this.isInUse(worktree)) continue;
      const { seen, state } = known;
      // While the worktree's machine is not connected, keep the cached state.
      if (!origin && seen) continue;
      const own = JSON.stringify([folder, tips?.get(branch), this.takenOver.taskIds.includes(task_id)]);
      const signs = { baseTip: tips?.get(base_branch), own };
      if (seen?.own === own && !(state?.state === 'unknown' && ageOf(known) > retryMs)) {
        if (seen.baseTip === signs.baseTip) continue;
        // New commits on the base branch change nothing for a worktree that holds nothing unmerged.
        if (origin && seen.baseTip && signs.baseTip && (state?.state === 'landed' || state?.state === 'clean')) {
          const isGrowth =
            hasGrown.get(seen.baseTip) ?? (await origin.contains(signs.baseTip, seen.baseTip).catch(() => false));
          hasGrown.set(seen.baseTip, isGrowth);
          seen.baseTip = signs.baseTip;
          if (isGrowth) continue;
        }
      }
      known.isLooking = true;
      this.limits[machine === undefined ? 'here' : 'elsewhere'](() => this.look(id, known, signs)).catch(logFailure);
    }
  }

  private async look(id: string, known: Known, signs: Signs): Promise<void> {
    const worktree = this.worktrees.all.get(id);
    known.seen = undefined;
    if (this.rooms.size > 0 && worktree?.task_id === known.taskId && !this.isInUse(worktree)) {
      known.seen = { ...signs, at: performance.now() };
      const state = await this.ask(worktree, known.state).catch((): WorkState => ({ state: 'unknown' }));
      // If the worktree changed during the look, discard the result and look again.
      if (known.seen && !this.isInUse(worktree)) this.tell(known, state);
      else this.touch(id);
    }
    known.isLooking = false;
  }

  private async ask(worktree: WorktreeRecord, before: WorkState | undefined): Promise<WorkState> {
    if (worktree.stage === 'planned') return { state: 'clean' };
    const origin = this.originOf(worktree);
    if (!origin) return { state: 'unknown' };
    if (!(await this.guard.isThere(worktree))) return { state: 'gone' };
    return lookAtWork(origin, worktree, (work) => stateOfWork(work, worktree, before));
  }

  /** A pipeline's worktree is in use even between steps, unless it belongs to a `best_of` candidate. */
  private isInUse(worktree: WorktreeRecord): boolean {
    const head = this.tasks.headHolding(worktree.id);
    return this.guard.userOf(worktree, 'write') !== undefined || (head !== undefined && !head.candidates);
  }

  /** Undefined if no room is open, or the worktree's machine is not connected or no longer in the settings. */
  private originOf(worktree: WorktreeRecord): Repository | undefined {
    const room = [...this.rooms].at(-1);
    try {
      const origin = room && this.guard.originOf(room.caller, worktree);
      return origin?.machine.isConnected ? origin : undefined;
    } catch {
      return undefined;
    }
  }
}

function ageOf({ seen }: Known): number {
  return performance.now() - (seen?.at ?? 0);
}
