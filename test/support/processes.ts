import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { processTable } from '../../src/process/process-table.ts';

/** Those of `pids` that still run. */
export async function living(pids: number[]) {
  return (await processTable.all()).map((row) => row.pid).filter((pid) => pids.includes(pid));
}

export function untilGone(pids: number[]) {
  return expect.poll(() => living(pids)).toEqual([]);
}

/** Suspends a process until the result is called, or the test ends. */
export function freeze(pid: number) {
  process.kill(pid, 'SIGSTOP');
  const thaw = async () => (await living([pid])).forEach(() => process.kill(pid, 'SIGCONT'));
  onTestFinished(thaw);
  return thaw;
}

/** Waits until a file holds `count` pids, one a line. */
export async function pidsIn(file: string, count = 1) {
  const read = () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1).map(Number) : []);
  await expect.poll(read).toHaveLength(count);
  return read();
}

/** A provider's `command` that notes the pid of each process that it starts. */
export function notingPids(file: string, command: string[]) {
  return ['/bin/sh', '-c', 'echo $$ >>"$0"; exec "$@"', file, ...command];
}
