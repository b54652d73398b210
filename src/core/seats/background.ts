import { setTimeout as delay } from 'node:timers/promises';
import type { BackgroundCommand } from '../../process/background.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { abridged } from '../../text/bytes.ts';
import { someOf } from '../../text/some-of.ts';

interface Waiter {
  /** The task was stopped, or a message from `steer` is waiting. */
  readonly isCalledAway: boolean;
  mask: (text: string) => string;
  doing(kind: 'tool', name: string): void;
  note(event: { type: 'notice'; text: string }): void;
  warn(text: string): void;
}

/**
 * How long a task waits for background commands. The wait continues for another `spanMs` only if the commands used the
 * CPU for a fifth of the last span. A command that listens on a port gets less time: it may be a test run, but is more
 * often a dev server.
 */
const patience = {
  command: { spanMs: 10_000, longestMs: 10 * 60_000 },
  server: { spanMs: 1000, longestMs: 60_000 },
};
const busyShare = 1 / 5;
const pauseMs = { first: 50, longest: 500 };

/**
 * The commands that one process of a seat has left running. A task waits for them, so that its check and its changed
 * files see their work. It does not wait long for a command that sits idle, such as a server or a watcher.
 */
export class Background {
  /** False until the seat uses a tool, which saves a needless search for processes. */
  mayExist = false;
  /** The pids of long-running commands that a task gave up waiting for. No later task waits for them. */
  private readonly staying = new Set<number>();
  private running: BackgroundCommand[] = [];

  constructor(private readonly look: () => Promise<BackgroundCommand[]>) {}

  /** As of the last `waitFor`. */
  get isRunning(): boolean {
    return this.running.length > 0;
  }

  /** Whether a file exists only as a mount point for the sandbox of a running command. */
  isMountPoint(realPath: string): boolean {
    return this.running.some((command) => command.isMountPoint(realPath));
  }

  /** A cancel or a message from `steer` cuts the wait short. */
  async waitFor(task: Waiter): Promise<void> {
    try {
      this.running = await this.watch(task);
    } catch (error) {
      this.running = [];
      const cause = abridged(task.mask(messageOf(error)), 300);
      task.warn(`seatmux could not tell whether the seat left a command running in the background: ${cause}`);
    }
  }

  /** Adds a warning to the task that names the commands which it did not wait for. */
  report(task: Waiter, isKept: boolean): void {
    const names = namesOf(this.running, task);
    task.warn(
      isKept
        ? `Still running in the background, and may change files: ${names}. Background commands end with the seat's process, after keep_warm_seconds.`
        : `These background commands ended unfinished with the seat's process: ${names}.`,
    );
  }

  private async watch(task: Waiter): Promise<BackgroundCommand[]> {
    const began = performance.now();
    let span = { began, usedMs: 0 };
    let before = new Map<number, number>();
    let wereServers = false;
    for (let pause = pauseMs.first; ; pause = Math.min(2 * pause, pauseMs.longest)) {
      const running = await this.look();
      this.mayExist = running.length > 0;
      const awaited = running.filter(({ pid }) => !this.staying.has(pid));
      // Let the CLI clean up after the command: Claude Code's sandbox removes the files that it had mounted over.
      if (awaited.length === 0 && before.size > 0) await delay(pauseMs.longest);
      if (awaited.length === 0 || task.isCalledAway) return running;
      task.doing('tool', 'background');

      const cpuMs = new Map(awaited.flatMap((command) => [...command.cpuMs]));
      if (before.size > 0) for (const [pid, ms] of cpuMs) span.usedMs += ms - (before.get(pid) ?? 0);
      else task.note({ type: 'notice', text: `Waiting for the background commands: ${namesOf(awaited, task)}` });
      before = cpuMs;
      const now = performance.now();
      // A server must show up in two polls in a row, because any command may open a port for a moment.
      const areServers = awaited.every(({ isServer }) => isServer);
      const { spanMs, longestMs } = patience[areServers && wereServers ? 'server' : 'command'];
      wereServers = areServers;
      if (now - span.began >= spanMs) {
        if (span.usedMs < busyShare * (now - span.began) || now - began >= longestMs) {
          for (const { pid } of awaited) this.staying.add(pid);
          return running;
        }
        span = { began: now, usedMs: 0 };
      }
      await delay(pause);
    }
  }
}

function namesOf(commands: BackgroundCommand[], { mask }: Waiter): string {
  return someOf(commands.flatMap(({ lines }) => lines.map((line) => `\`${abridged(mask(line), 200)}\``)));
}
