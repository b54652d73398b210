import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { plainOffice } from '../support/plain-office.ts';
import { answerOf, openRoom, seats, startSeats } from './room.ts';

/** Loaded before the command. On a signal it collects garbage and writes down what is left. */
const probe = (file: string) => `const { renameSync, writeFileSync } = require('node:fs');
process.on('SIGUSR2', () => {
  gc();
  gc();
  writeFileSync(${JSON.stringify(`${file}.new`)}, String(process.memoryUsage().heapUsed));
  renameSync(${JSON.stringify(`${file}.new`)}, ${JSON.stringify(file)});
});`;

/** Eight seats stream ever new text under running clocks, and keys make frames as fast as the room draws them. */
export async function* roomHeap() {
  await using office = await plainOffice({ max_running: seats });
  assert.equal(office.env.NODE_ENV, undefined);
  const [probeFile, heapFile] = ['probe.cjs', 'heap'].map((name) => join(office.home, name));
  writeFileSync(probeFile, probe(heapFile));
  await using room = openRoom(office, ['--expose-gc', '--require', probeFile]);
  let frames = 0;
  room.frames.on('frame', () => frames++);
  await startSeats(office, room, (seat) => `[[type ${answerOf(seat, 1800)}]]`);

  async function heapAfter(count: number) {
    while (frames < count) await room.moveSelection();
    rmSync(heapFile, { force: true });
    process.kill(room.pid, 'SIGUSR2');
    while (!existsSync(heapFile)) await delay(20);
    return Number(readFileSync(heapFile, 'utf8')) / 2 ** 20;
  }
  const baseline = await heapAfter(2000);
  const ours = await heapAfter(20_000);
  assert.match(room.text(), /8 working/, 'The streams ended before the frames did.');
  yield { name: "the room's heap: after 20,000 frames / after 2,000", ours, baseline, unit: 'MiB', target: 1.2 };
}
