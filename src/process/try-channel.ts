import { randomBytes } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { newId } from '../protocol/ids.ts';
import { describeExit } from './exit.ts';
import type { Machine } from './machine.ts';

const lineBytes = 2 ** 20;
const patienceSeconds = 30;

export type ChannelCheck = { state: 'ok' } | { state: 'failed'; error: string };

/**
 * Sends a line of 1 MB through a process that is started like a seat, and expects it back unchanged. A handshake cannot
 * replace this test: at a few hundred bytes, it succeeds even on a channel that would stall a real answer.
 */
export async function tryChannel(machine: Machine): Promise<ChannelCheck> {
  const line = `${randomBytes((lineBytes * 3) / 4).toString('base64')}\n`;
  const argv = ['/bin/sh', '-c', 'command -p head -n 1'];
  const child = await machine.spawn({ argv, cwd: '/', env: {} }, newId(), () => {});
  let ending: Promise<void> | undefined;
  const timer = setTimeout(() => void (ending = child.end()), patienceSeconds * 1000);
  child.input.write(line);
  const [echo, exit] = await Promise.all([text(child.output), child.exited]);
  clearTimeout(timer);
  if (ending) return { state: 'failed', error: `A line of 1 MB did not come back within ${patienceSeconds} s.` };
  if (echo === line) return { state: 'ok' };
  const cause = exit.lost?.message ?? `The process that echoes it ${describeExit(exit)}.`;
  return { state: 'failed', error: `A line of 1 MB did not come back as it was sent. ${cause}` };
}
