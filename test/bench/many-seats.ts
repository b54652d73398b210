// Many seats that stream ten lines a second each, with no viewer.
import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { openBoss } from '../support/boss.ts';
import { runCommand } from '../support/command.ts';
import { plainOffice } from '../support/plain-office.ts';
import { openSandbox } from '../support/sandbox.ts';
import { startSshd } from '../support/sshd.ts';
import { median, megabytesOf, timed } from './measure.ts';
import { supervisorPid } from './room.ts';

const onAMachine = 64;

export async function* manySeats() {
  await using office = await plainOffice({ max_running: onAMachine, keep_warm_seconds: 0 });
  const { idle, busy, addedMegabytes } = await underLoad(office, [{}]);
  const each = addedMegabytes / onAMachine;
  yield { name: '64 streaming seats: memory for each / 2 MB', ours: each, baseline: 2, unit: 'MB', target: 1 };
  yield { name: "64 streaming seats: another boss's list / idle", ours: busy, baseline: idle, unit: 'ms', target: 3 };
}

/** Each machine is an OpenSSH server on loopback, with a home of its own. */
export async function* manySeatsOverSsh() {
  const boxes = await Promise.all([1, 2, 3, 4].map(openSandbox));
  const servers = await Promise.all(boxes.map((box) => startSshd(box)));
  try {
    const machine = ({ via }) => ({ via: via(), max_running: onAMachine, timeout_seconds: 120 });
    const machines = Object.fromEntries(servers.map((server, index) => [`far${index}`, machine(server)]));
    await using office = await plainOffice({ machines, keep_warm_seconds: 0 });
    const places = boxes.map(({ project }, index) => ({ machine: `far${index}`, cwd: project }));
    const { idle, busy } = await underLoad(office, places);
    const name = "256 streaming seats on four ssh machines: another boss's list / idle";
    yield { name, ours: busy, baseline: idle, unit: 'ms', target: 3 };
  } finally {
    for (const server of servers) server.stop();
    await Promise.all(boxes.map((box) => box.close()));
  }
}

/** Times another boss's `list`, first while nothing runs and then while each place has 64 streaming seats. */
async function underLoad(office, places: object[]) {
  const count = places.length * onAMachine;
  const other = await openBoss({ env: { ...office.env, SEATMUX_HOST_SESSION_ID: 'other' }, cwd: office.project });
  const start = (brief, seat) => office.boss.start(brief, { access: 'read', ...places[seat % places.length] });
  async function listTime() {
    const times = [];
    for (let call = 0; call < 200; call++) times.push(await delay(25).then(() => timed(() => other.call('list'))));
    return median(times);
  }
  // These make the idle list as long as the busy one.
  for (let seat = 0; seat < 20; seat++) await office.boss.result(await start('x', seat));
  const pid = await supervisorPid(office);
  const idle = await listTime();
  const before = megabytesOf(pid);

  for (let seat = 0; seat < count; seat++) await start('[[stream 100000 100]]', seat);
  // A list has room for only the newest seats, which are the last to begin.
  const isStarting = ({ activity }) => activity?.kind === 'starting';
  while ((await other.call('list', { limit: onAMachine })).invocations.some(isStarting)) await delay(500);
  await delay(20_000);
  const busy = await listTime();
  const addedMegabytes = megabytesOf(pid) - before;
  const { stdout } = await runCommand(['status', '--json'], { env: office.env, cwd: office.project });
  assert.equal(JSON.parse(stdout).running, count);
  await other.close();
  return { idle, busy, addedMegabytes };
}
