import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { builtCommand } from './command.ts';
import { untilGone } from './processes.ts';

/** Starts the supervisor with extra flags for Node, which no client would pass on. Returns its pid. */
export async function superviseWith(flags: string[], env: Record<string, string>) {
  const [node, seatmux] = builtCommand;
  const child = spawn(node, [...flags, seatmux, 'supervise'], { env, cwd: '/', stdio: ['ignore', 'pipe', 'inherit'] });
  expect(JSON.parse(await text(child.stdout))).toEqual({ ready: true });
  return child.pid;
}

/** Stops the supervisor, and waits until its files are closed. */
export async function stopSupervisor({ script, supervisorPid }) {
  const pid = await supervisorPid();
  await script(['stop']);
  await untilGone([pid]);
}
