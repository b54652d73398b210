import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { processTable } from '../../src/process/process-table.ts';

/** The pids in `pids` whose processes are still running. */
export async function living(pids: number[]) {
  return (await processTable.all()).map((row) => row.pid).filter((pid) => pids.includes(pid));
}

export function untilGone(pids: number[]) {
  return expect.poll(() => living(pids)).toEqual([]);
}

/** Suspends a process until the returned function is called, or the test ends. */
export function freeze(pid: number) {
  process.kill(pid, 'SIGSTOP');
  const thaw = async () => (await living([pid])).forEach(() => process.kill(pid, 'SIGCONT'));
  onTestFinished(thaw);
  return thaw;
}

/** Waits until a file contains `count` pids, one per line, and returns them. */
export async function pidsIn(file: string, count = 1) {
  const read = () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1).map(Number) : []);
  await expect.poll(read).toHaveLength(count);
  return read();
}

/** Wraps a provider's `command` so that each process appends its pid to `file`. */
export function notingPids(file: string, command: string[]) {
  return ['/bin/sh', '-c', 'echo $$ >>"$0"; exec "$@"', file, ...command];
}
