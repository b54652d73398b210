import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { processTable } from '../../src/process/process-table.ts';
import { farOffice, unasked } from '../machines/far-office.ts';
import { command } from '../support/command.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { living, pidsIn, untilGone } from '../support/processes.ts';
import { commandWithPs } from '../support/with-ps.ts';

spawnMcpServers();

/** A tmux server in a sandbox. Each session notes its pid in a file of its own name, and stays. */
function tmuxIn({ root, project, env }, settings = '') {
  writeFileSync(`${root}/tmux.conf`, settings);
  const tmux = `tmux -S ${root}/tmux -f ${root}/tmux.conf`;
  const asPerson = (line) => execa('/bin/sh', ['-c', line], { env, extendEnv: false, cwd: project, reject: false });
  onTestFinished(() => asPerson(`${tmux} kill-server`));
  return {
    asPerson,
    tmux,
    newSession: (name, first = 'true') =>
      `${tmux} new-session -d -s ${name} '${first} >${name}.out 2>&1; echo $$ >${name}; exec sleep 600'`,
    pidOf: async (name) => (await pidsIn(join(project, name)))[0],
    outputOf: (name) => readFileSync(join(project, `${name}.out`), 'utf8'),
  };
}

const dispatch = `${command.join(' ')} run scripted "Hello there"`;

const endings = {
  'a cancel': ({ boss, task }) => boss.call('cancel', { id: task.invocation_id }),
  'the watchdog': async ({ supervisorPid, boss }) => {
    boss.pause();
    const supervisor = await supervisorPid();
    const children = (await processTable.all()).filter(({ parent }) => parent === supervisor);
    process.kill(supervisor, 'SIGKILL');
    await untilGone(children.map(({ pid }) => pid));
  },
  'the next supervisor': async ({ supervisorPid, boss }) => {
    const supervisor = await supervisorPid();
    process.kill(supervisor, 'SIGSTOP');
    const children = (await processTable.all()).filter(({ parent }) => parent === supervisor);
    const lasting = children.filter((child) => !child.command().startsWith('/bin/ps'));
    for (const pid of [...lasting.map(({ pid }) => pid), supervisor]) process.kill(pid, 'SIGKILL');
    await untilGone([supervisor]);
    await boss.call('list');
  },
};

test.for(
  Object.keys(endings).flatMap((ending) => [
    [ending, "this system's table"],
    [ending, 'ps'],
  ]),
)(
  "in a tmux server that a seat started, %s ends the seat's session and not the person's, going by %s",
  async ([ending, table]) => {
    const opened = await office(unasked, table === 'ps' ? commandWithPs({ isBlind: false }) : command);
    const { asPerson, newSession, pidOf } = tmuxIn(opened);
    const task = await opened.boss.start(`[[run ${newSession('seats')}]] [[sleep 600000]]`);
    const seats = await pidOf('seats');
    await asPerson(newSession('mine'));
    const mine = await pidOf('mine');
    await endings[ending]({ ...opened, task });
    expect(await living([seats, mine])).toEqual([mine]);
  },
);

test.for([
  ['the seat', ['seats', 'mine']],
  ['the person', ['mine', 'seats']],
])('in a tmux server that %s started, the person may dispatch and the seat may not', async ([, order]) => {
  const opened = await office(unasked);
  const { asPerson, newSession, pidOf, outputOf } = tmuxIn(opened);
  for (const name of order) {
    const line = newSession(name, `${dispatch} >${name}.run 2>&1; ${command.join(' ')} setup claude --dry-run`);
    await (name === 'mine' ? asPerson(line) : opened.boss.start(`[[run ${line}]] [[sleep 600000]]`));
    await pidOf(name);
  }
  const refusals = (name) => [readFileSync(join(opened.project, `${name}.run`), 'utf8'), outputOf(name)];
  expect(refusals('mine')).toEqual(Array(2).fill(expect.not.stringContaining('nested_dispatch')));
  expect(refusals('seats')).toEqual(Array(2).fill(expect.stringContaining('nested_dispatch')));
  expect(await opened.json('ls')).toContainEqual(expect.objectContaining({ status: 'succeeded' }));
});

test("a boss that the person opens from a seat's tmux server may dispatch", async () => {
  const opened = await office(unasked);
  const { asPerson, newSession, pidOf, outputOf, tmux } = tmuxIn(opened);
  const asHost = ['/bin/sh', '-c', `${dispatch} >host.out 2>&1; echo $$ >host; exec sleep 600`];
  opened.configure({ providers: { ...unasked.providers, claude: { command: asHost } } });
  await opened.boss.start(`[[run ${newSession('seats')}]] [[sleep 600000]]`);
  await pidOf('seats');
  await asPerson(`${tmux} new-session -d '${command.join(' ')} boss claude'`);
  await pidOf('host');
  expect(outputOf('host')).not.toContain('nested_dispatch');
  expect(await opened.json('ls')).toContainEqual(expect.objectContaining({ status: 'succeeded' }));
});

test("a tmux server with only the seat's sessions ends with the seat", async () => {
  const opened = await office(unasked);
  const { tmux, newSession, pidOf } = tmuxIn(opened);
  const keep = `${tmux} set-option -g exit-empty off; ${tmux} display -p '#{pid}' >server`;
  const task = await opened.boss.start(`[[run ${newSession('seats')}; ${keep}]] [[sleep 600000]]`);
  const pids = [await pidOf('seats'), await pidOf('server')];
  await opened.boss.call('cancel', { id: task.invocation_id });
  expect(await living(pids)).toEqual([]);
});

test.for([
  ['another machine', ''],
  ['another machine', 'set -g update-environment ""'],
  ['this machine', 'set -g update-environment ""'],
])("on %s, with the tmux settings '%s', a seat's end spares the person's session", async ([machine, settings]) => {
  const opened = await farOffice('ssh', { settings: unasked });
  const { boss, far, there } = opened;
  const isHere = machine === 'this machine';
  const { asPerson, newSession, pidOf } = tmuxIn(isHere ? opened : far, settings);
  const task = await boss.start(`[[run ${newSession('seats')}]] [[sleep 600000]]`, isHere ? {} : there);
  const seats = await pidOf('seats');
  await asPerson(newSession('mine'));
  const mine = await pidOf('mine');
  await boss.call('cancel', { id: task.invocation_id });
  expect(await living([seats, mine])).toEqual([mine]);
});

test("a seat's sessions in another seat's tmux server last until its own end", async () => {
  const opened = await office(unasked);
  const { newSession, pidOf } = tmuxIn(opened);
  const open = async (name) => ({
    task: await opened.boss.start(`[[run ${newSession(name)}]] [[sleep 600000]]`),
    pid: await pidOf(name),
  });
  const seats = [await open('first'), await open('second')];
  for (const [index, { task }] of seats.entries()) {
    await opened.boss.call('cancel', { id: task.invocation_id });
    expect(await living(seats.map(({ pid }) => pid))).toEqual(seats.slice(index + 1).map(({ pid }) => pid));
  }
});

test("another server that a seat started on demand stays, as the person's clients use it too", async () => {
  const { boss, root, env } = await office(unasked);
  const cache = `git credential-cache --socket ${root}/cache/socket`;
  const asPerson = (line, input = '') => execa('/bin/sh', ['-c', line], { env, extendEnv: false, input });
  onTestFinished(() => asPerson(`${cache} exit`));
  const login = (host) => `printf 'protocol=https\\nhost=${host}\\nusername=me\\npassword=dummy\\n'`;
  const start = `${login('seat.invalid')} | setsid ${cache} store 2>/dev/null; echo $$ >${root}/up`;
  const task = await boss.start(`[[run ${start}]] [[sleep 600000]]`);
  await pidsIn(`${root}/up`);
  await asPerson(`${login('mine.invalid')} | ${cache} store`);
  await boss.call('cancel', { id: task.invocation_id });
  expect((await asPerson(`${cache} get`, 'protocol=https\nhost=mine.invalid\n')).stdout).toContain('username=me');
});
