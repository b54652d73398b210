import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

// A shell costs a megabyte while it waits, where Node would cost forty.
const script = 'while read -r line; do processes=$line; done; exec "$@" $processes';

export interface Watchdog {
  report(processes: (number | string)[]): void;
  /** Kills the watchdog. For a supervisor that has done its own clean-up. */
  dismiss(): void;
}

/**
 * Starts a process that ends the seats if the supervisor is killed, since SIGHUP alone does not end every CLI. It runs
 * `sweep` with the last reported processes as soon as the supervisor's end of the pipe closes.
 */
export function startWatchdog(sweep: string[]): Watchdog {
  const watchdog = spawn('/bin/sh', ['-c', script, 'seatmux-watchdog', ...sweep], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.unref();
  (watchdog.stdin as Socket).unref().on('error', () => {});
  return {
    report: (processes) => void watchdog.stdin.write(`${processes.join(' ')}\n`),
    dismiss: () => void watchdog.kill('SIGKILL'),
  };
}
