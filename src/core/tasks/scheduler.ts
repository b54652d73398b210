import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';

type MachineName = string | undefined;

/** First in, first out, under a cap for each machine. Only live turns hold slots: a warm seat does not. */
export class Scheduler {
  /** The machine of each task that has a slot. */
  private readonly running = new Map<string, MachineName>();
  private readonly line = new Map<string, { machine: MachineName; start: () => void }>();

  constructor(private readonly cap: (machine: MachineName) => number) {}

  /** Refuses work that could neither start nor wait. `unfinished` counts all work that was accepted. */
  checkRoom(machine: MachineName, mayQueue: boolean, unfinished: number): void {
    this.advance();
    const [cap, count] = [this.cap(machine), this.runningOn(machine)];
    if (!mayQueue && count >= cap) {
      const where = machine === undefined ? ', and' : ` on ${machine}, and its`;
      throw new Refusal('too_many_running', `${count} tasks are running${where} max_running is ${cap}.`, {
        next: 'Pass queue: true to take a place in line, or wait for a task to end.',
      });
    }
    if (unfinished - this.running.size >= limits.queuedTasks) {
      throw new Refusal('too_many_running', `${limits.queuedTasks} tasks are queued already, which is the limit.`, {
        next: 'Wait for some to end, or cancel some.',
      });
    }
  }

  /** Gives `id` a slot if one is free and nobody waits for it. Otherwise it keeps a place in line. */
  take(id: string, machine: MachineName): boolean {
    this.line.set(id, { machine, start() {} });
    this.advance();
    return this.running.has(id);
  }

  /** Settles when `id` has a slot, or no longer wants one. */
  waitInLine(id: string, machine: MachineName, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal.aborted || this.running.has(id)) return resolve();
      signal.addEventListener('abort', () => resolve());
      this.line.set(id, { machine, start: resolve });
      this.advance();
    });
  }

  /** Frees the slot or the place in line. */
  leave(id: string): void {
    this.line.delete(id);
    this.running.delete(id);
    this.advance();
  }

  /** Starts what fits, as after the cap was raised. */
  advance(): void {
    const full = new Set<MachineName>();
    for (const [id, { machine, start }] of this.line) {
      if (full.has(machine) || this.runningOn(machine) >= this.cap(machine)) {
        full.add(machine);
        continue;
      }
      this.line.delete(id);
      this.running.set(id, machine);
      start();
    }
  }

  private runningOn(machine: MachineName): number {
    return [...this.running.values()].filter((each) => each === machine).length;
  }
}
