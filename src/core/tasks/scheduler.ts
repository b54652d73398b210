import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { TaskRecord } from '../../store/tasks.ts';

type MachineName = string | undefined;

const needsSlot = ({ waiting, job }: TaskRecord): boolean =>
  !job && waiting?.on !== 'consent' && waiting?.on !== 'seat';

/** First in, first out, under a cap for each machine. Only a running task has a slot: a warm seat does not. */
export class Scheduler {
  /** The machine of each task that has a slot. */
  private readonly running = new Map<string, MachineName>();
  private readonly line = new Map<string, { machine: MachineName; start?: () => void }>();
  private pauses = 0;

  constructor(private readonly cap: (machine: MachineName) => number) {}

  /** Refuses a task that could neither start nor wait, given the tasks that have not ended. */
  checkRoom(machine: MachineName, mayQueue: boolean, live: TaskRecord[]): void {
    // Tasks that were only just accepted have no slot yet, and they count too.
    const wanting = live.filter((task) => task.machine === machine && needsSlot(task)).length;
    const cap = this.cap(machine);
    if (!mayQueue && wanting >= cap) {
      const count = Math.max(cap, this.runningOn(machine));
      const where = machine === undefined ? ', and' : ` on ${machine}, and its`;
      throw new Refusal('too_many_running', `${count} tasks are running${where} max_running is ${cap}.`, {
        next: 'Pass queue: true to take a place in line, or wait for a task to end.',
      });
    }
    if (live.length - this.running.size >= limits.queuedTasks) {
      throw new Refusal('too_many_running', `${limits.queuedTasks} tasks are queued already, which is the limit.`, {
        next: 'Wait for some to end, or cancel some.',
      });
    }
  }

  /** Gives `id` a slot if one is free and nobody waits for it. Otherwise `id` gets a place in line. Safe to repeat. */
  take(id: string, machine: MachineName): boolean {
    if (!this.running.has(id) && !this.line.has(id)) this.line.set(id, { machine });
    this.advance();
    return this.running.has(id);
  }

  /** Call only for an id that is in line. */
  whenTaken(id: string): Promise<void> {
    return new Promise((resolve) => (this.line.get(id)!.start = resolve));
  }

  leave(id: string): void {
    this.line.delete(id);
    this.running.delete(id);
    this.advance();
  }

  /** Runs `act` while no task is given a slot. */
  async whilePaused<Result>(act: () => Promise<Result>): Promise<Result> {
    this.pauses++;
    try {
      return await act();
    } finally {
      this.pauses--;
      this.advance();
    }
  }

  /** Gives free slots to waiting tasks. Call it when a cap changes. */
  advance(): void {
    if (this.pauses > 0) return;
    const full = new Set<MachineName>();
    for (const [id, { machine, start }] of this.line) {
      if (full.has(machine) || this.runningOn(machine) >= this.cap(machine)) {
        full.add(machine);
        continue;
      }
      this.line.delete(id);
      this.running.set(id, machine);
      start?.();
    }
  }

  private runningOn(machine: MachineName): number {
    return [...this.running.values()].filter((each) => each === machine).length;
  }
}
