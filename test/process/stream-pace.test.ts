import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { nextStreamTick, StreamPace } from '../../src/core/seats/stream-pace.ts';
import { spawnWithSockets } from '../../src/process/pty-child.ts';

/** Plays `[text, time]` events with a tick between them, and returns the times at which reading was paused. */
async function pausesOn(events) {
  const pauses = [];
  let now;
  const pace = new StreamPace(() => pauses.push(now));
  for (const [text, time] of events) {
    pace.hear(text, (now = time));
    await nextStreamTick().then();
  }
  return pauses;
}

test.concurrent.for([
  ['a stream is batched after its first second', 'more', [1000, 1200]],
  ['any other event ends the stream', undefined, []],
  ['a flood is not slowed down', 'x'.repeat(5000), []],
])('%s', async ([, third, pauses], { expect }) => {
  const events = [
    ['a', 0],
    ['b', 900],
    [third, 950],
    ['c', 1000],
    ['d', 1200],
  ];
  expect(await pausesOn(events)).toEqual(pauses);
});

test('a paused process is not read until it is resumed, and loses no output when it exits meanwhile', async () => {
  const command = { argv: ['/bin/sh', '-c', 'read _; echo late'], cwd: '/', env: {} };
  const proofFor = (leader) => ({ marker: 'SEATMUX_SEAT=none', leaders: [leader] });
  const child = await spawnWithSockets(command, { proofFor, onTerminal() {} });
  onTestFinished(child.end);
  const order = [];
  const read = once(child.output, 'data').then(([bytes]) => order.push(String(bytes)));

  child.pauseUntil(nextStreamTick().then(() => void order.push('resumed')));
  child.input.write('go\n');
  await Promise.all([read, child.exited]);
  expect(order).toEqual(['resumed', 'late\n']);
});
