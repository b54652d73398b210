import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { plainOffice } from '../support/plain-office.ts';
import { answerOf, cpuMs, openRoom, seats, size, startSeats, supervisorPid, typing, viewer } from './room.ts';

const warmUpMs = 15_000;
const windowMs = 30_000;

/** A program that types a file at the scripted seat's pace. */
const typist = `for (const word of fs.readFileSync(process.argv[1], 'utf8').match(/\\S+\\s*/g)) {
  process.stdout.write(word);
  await timers.promises.setTimeout(40);
}`;

/** Both sides run at the same time, so whatever else the machine does falls on both. */
export async function* roomCpu() {
  await using office = await plainOffice({ max_running: seats });
  await using room = openRoom(office);
  await startSeats(office, room, typing);
  await using tmux = tmuxWithStreams(office);
  const sides = [[room.pid], [await supervisorPid(office)], tmux.pids];
  await delay(warmUpMs);
  const before = sides.map(cpuMs);
  await delay(windowMs);
  const [inRoom, inSupervisor, baseline] = sides.map((pids, side) => (100 * (cpuMs(pids) - before[side])) / windowMs);
  await Promise.all([room.shows(/Step 7\.[1-9]\d/), tmux.shows(/Step 7\.[1-9]\d/)]);
  const name = `eight streams: CPU of the room (${inRoom.toFixed(1)}%) and the supervisor / tmux`;
  yield { name, ours: inRoom + inSupervisor, baseline, unit: '%', target: 2 };
}

/** A server with eight tiled panes, and a client that shows them. */
function tmuxWithStreams(office) {
  const server = ['-u', '-S', join(office.home, 'tmux'), '-f', '/dev/null'];
  const tmux = (...args) => execFileSync('tmux', [...server, ...args], { env: office.env, encoding: 'utf8' });
  for (let seat = 0; seat < seats; seat++) {
    const file = join(office.home, `answer-${seat}`);
    writeFileSync(file, answerOf(seat, 120));
    const open = seat ? ['split-window'] : ['new-session', '-d', '-x', `${size.columns}`, '-y', `${size.rows}`];
    tmux(...open, process.execPath, '-e', `(async () => { ${typist} })()`, file);
    tmux('select-layout', 'tiled');
  }
  const client = viewer(['tmux', ...server, 'attach-session'], office);
  return {
    shows: client.shows,
    pids: [Number(tmux('display-message', '-p', '#{pid}')), client.pid],
    async [Symbol.asyncDispose]() {
      await client[Symbol.asyncDispose]();
      tmux('kill-server');
    },
  };
}
