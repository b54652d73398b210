import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import { vi } from 'vitest';

export const seconds = 1000;
export const minutes = 60 * seconds;
export const days = 24 * 60 * minutes;

/** A delay in real time, for the few waits that depend on the operating system. */
export const realDelay = timers.setTimeout;

/**
 * A delay up to this long resolves immediately, because editing a team's file waits that briefly in the middle of a
 * request.
 */
const instantMs = 15;
const quietTurns = 3;
const fileWork = /^(FSReq|CloseReq)/;

/** A fake clock that only the test advances. It also detects when the supervisor has nothing left to do. */
export class Clock {
  private readonly work = new Set<Promise<unknown>>();
  private calming?: Promise<void>;
  private quiet = 0;

  constructor() {
    vi.useFakeTimers({
      now: new Date('2030-01-07T09:00:00Z'),
      toFake: ['Date', 'performance', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
    });
    // Vitest does not fake `node:timers/promises`.
    setDelay((ms = 0, value) =>
      ms > instantMs ? new Promise((resolve) => setTimeout(() => resolve(value!), ms)) : Promise.resolve(value!),
    );
  }

  restore(): void {
    vi.useRealTimers();
    setDelay(realDelay);
  }

  /** Registers real asynchronous work, such as a query or a git command, that `settle` must wait for. */
  track<Result>(work: Promise<Result>): Promise<Result> {
    const done: Promise<unknown> = Promise.allSettled([work]).then(() => this.work.delete(done));
    this.work.add(done);
    return work;
  }

  /** Resolves once nothing more can happen until the test acts or time passes. */
  async settle(): Promise<void> {
    await this.calm();
    await vi.dynamicImportSettled();
    await this.calm();
  }

  /** Fires each timer that falls due, and lets its work finish before the next one. */
  async pass(ms: number): Promise<void> {
    await this.settle();
    const end = Date.now() + ms;
    while (Date.now() < end) {
      // Set this timer again on each pass, because all timers are cleared when a supervisor exits.
      const limit = setTimeout(() => {}, Math.min(end - Date.now(), days));
      await this.nextTimer();
      clearTimeout(limit);
    }
    await this.settle();
  }

  async nextTimer(): Promise<void> {
    vi.advanceTimersToNextTimer();
    await this.calm();
  }

  dropTimers(): void {
    vi.clearAllTimers();
  }

  /** All callers share one polling loop. With two loops, each would mistake the other's `setImmediate` for work. */
  private calm(): Promise<void> {
    this.quiet = 0;
    return (this.calming ??= this.untilQuiet());
  }

  private async untilQuiet(): Promise<void> {
    while (this.quiet < quietTurns) {
      await Promise.all(this.work);
      vi.advanceTimersByTime(0);
      await new Promise(setImmediate);
      const active = process.getActiveResourcesInfo();
      // The immediate that has just fired may still be listed.
      const isBusy =
        active.some((name) => fileWork.test(name)) || active.filter((name) => name === 'Immediate').length > 1;
      this.quiet = this.work.size > 0 || isBusy ? 0 : this.quiet + 1;
    }
    this.calming = undefined;
  }
}

function setDelay(delay: typeof realDelay): void {
  timers.setTimeout = delay;
  syncBuiltinESMExports();
}
