import { setTimeout as delay } from 'node:timers/promises';
import { plainOffice } from '../support/plain-office.ts';
import { cpuMs, openRoom, supervisorPid } from './room.ts';

const finishedSeats = 30;
const minuteMs = 60_000;
const withoutAges = (screen: string) => screen.replace(/[ ─]*\b(now|\d+[smhd])+\b/g, '');

/** A minute with the room open, then one with it closed. */
export async function* roomIdle() {
  await using office = await plainOffice();
  for (let seat = 0; seat < finishedSeats; seat++) await office.boss.run(`[[say Answer ${seat}]]`);
  const supervisor = await supervisorPid(office);
  const cost = { unit: 'ms', baseline: minuteMs, target: 0.01 };
  {
    await using room = openRoom(office);
    await room.shows(`Answer ${finishedSeats - 1}`);
    await delay(5000);
    let before = room.text();
    let forAges = 0;
    const start = room.raw().length;
    room.frames.on('frame', ({ bytes }) => {
      const now = room.text();
      if (now !== before && withoutAges(now) === withoutAges(before)) forAges += bytes;
      before = now;
    });
    const ours = await cpuInMinute([supervisor, room.pid]);
    const written = Buffer.byteLength(room.raw().slice(start));
    const name = 'thirty finished seats: bytes in a minute that change no age / all bytes';
    yield { name, ours: written - forAges, baseline: written, unit: 'B', target: 0 };
    yield { name: 'thirty finished seats: CPU in a minute, room open / one core', ours, ...cost };
  }
  // One silent task keeps the supervisor, which would otherwise exit within the minute.
  await office.boss.start('[[sleep 600000]]');
  await delay(5000);
  yield { name: 'the same, room closed / one core', ours: await cpuInMinute([supervisor]), ...cost };
}

async function cpuInMinute(pids: number[]) {
  const before = cpuMs(pids);
  await delay(minuteMs);
  return cpuMs(pids) - before;
}
