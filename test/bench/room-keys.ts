// The time from an arrow key to the frame that shows the new selection.
import { setTimeout as delay } from 'node:timers/promises';
import { plainOffice } from '../support/plain-office.ts';
import { median } from './measure.ts';
import { answerOf, openRoom, seats, startSeats, typing } from './room.ts';

const presses = 200;

/** The same eight panes, full of text, with their seats streaming and with them silent. */
export async function* roomKeys() {
  const ours = await withEightSeats(typing);
  const baseline = await withEightSeats((seat) => `[[say ${answerOf(seat, 10)}]] [[sleep 600000]]`);
  yield { name: 'key to screen: eight seats streaming / none', ours, baseline, unit: 'ms', target: 1.5 };
}

export async function* roomLongList() {
  const [ours, baseline] = [await withListOf(1000), await withListOf(10)];
  yield { name: 'key to screen: 1,000 seats listed / 10', ours, baseline, unit: 'ms', target: 1.5 };
}

async function withEightSeats(briefOf: (seat: number) => string) {
  await using office = await plainOffice({ max_running: seats });
  await using room = openRoom(office);
  await startSeats(office, room, briefOf);
  return await keyToScreen(room);
}

/** One seat runs and the rest are queued, because the room folds finished seats away. */
async function withListOf(count: number) {
  await using office = await plainOffice({ max_running: 1 });
  for (let seat = 0; seat < count; seat++)
    await office.boss.start('[[sleep 600000]]', { title: `Seat ${seat}`, queue: true });
  await using room = openRoom(office);
  await room.shows(new RegExp(`\\b${count - 1}\\b[^]*Seat \\d`));
  return await keyToScreen(room);
}

async function keyToScreen(room) {
  const times = [];
  for (let press = 0; press < 2 * presses; press++) {
    // Uneven gaps make the keys fall on every moment between two frames.
    await delay(30 + ((press * 37) % 61));
    times.push(await room.moveSelection());
  }
  return median(times.slice(presses));
}
