import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { office, onlyClis, spawnMcpServers } from '../support/office.ts';
import { freeze, notingPids, pidsIn, untilGone } from '../support/processes.ts';
import { superviseWith } from '../support/supervisor.ts';
import { scriptedSeat } from '../support/sandbox.ts';

spawnMcpServers();

const adviceFor = (pid) => new RegExp(`pid ${pid}\\b[^]*kill -CONT ${pid}[^]*seatmux stop --force`);

test('every command, the room and a boss say that the supervisor is frozen, and nothing refused starts later', async () => {
  const { boss, script, json, room: openRoom, supervisorPid } = await office(onlyClis());
  const task = await boss.start('[[run true]] [[say Still here.]]');
  const prompt = await boss.prompt(task);
  const pid = await supervisorPid();
  const room = openRoom({ columns: 200 });
  await room.shows('true');
  const thaw = freeze(pid);

  const commands = [['status'], ['status', '--tmux'], ['ls'], ['run', 'scripted', 'x'], ['stop']];
  const [refusal, ...results] = await Promise.all([
    boss.refusal('start_agent', boss.task('x')),
    ...commands.map((args) => script(args)),
  ]);
  expect(refusal.code).toBe('supervisor_unavailable');
  expect(`${refusal.message} ${refusal.next}`).toMatch(adviceFor(pid));
  for (const result of results)
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(adviceFor(pid)) });
  expect(results[1].stdout).toBe('seatmux does not answer');
  const { faults } = await json('doctor');
  expect(faults.map(({ error, mend }) => `${error} ${mend}`)).toContainEqual(expect.stringMatching(adviceFor(pid)));
  await room.shows(`kill -CONT ${pid}`);

  await thaw();
  await room.hides('kill -CONT');
  await room.shows('allow');
  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  expect((await boss.result(task)).output).toBe('Still here.');
  expect(await json('ls')).toHaveLength(1);
});

test('a wait that is under way ends too, and stop --force ends a frozen supervisor whose socket is full', async () => {
  const { boss, script, json, seatmuxHome, supervisorPid } = await office();
  const task = await boss.start('[[sleep 600000]]');
  const pid = await supervisorPid();
  const waiting = boss.refusal('wait');
  await boss.call('list');
  freeze(pid);
  expect((await waiting).message).toContain(`pid ${pid}`);

  // Connect until the socket accepts no more connections. A tmux status bar would get there within an hour.
  const knock = () =>
    new Promise((resolve) => {
      const socket = createConnection(join(seatmuxHome, 'supervisor.sock'), () => resolve(socket.destroy()));
      socket.on('error', () => resolve(undefined));
    });
  while (await knock());
  expect((await script(['status'])).stderr).toMatch(adviceFor(pid));

  expect(await script(['stop', '--force'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Stopped.') });
  await untilGone([pid]);
  expect(await json('ls')).toMatchObject([{ invocation_id: task.invocation_id, status: 'interrupted' }]);
});

test('work waits for a supervisor that is only busy, and stop --force kills one that stays so', async () => {
  const { boss, env, root, script, person, configure, seatmuxHome } = await office();
  const [busy, seats] = [join(root, 'busy'), join(root, 'seats')];
  configure({ providers: { scripted: { command: notingPids(seats, scriptedSeat) } } });
  const pid = await superviseWith(['--require', fileURLToPath(new URL('busy-spell.cjs', import.meta.url))], {
    ...env,
    BUSY_WHILE: busy,
  });
  const beBusy = async () => {
    writeFileSync(busy, '');
    await expect.poll(() => readFileSync(busy, 'utf8')).toBe('busy');
  };

  await beBusy();
  const run = person(['run', 'scripted', '[[say Done late.]]'], { columns: 200 });
  await run.shows(new RegExp(`pid ${pid}.*Still waiting`));
  expect((await script(['status'])).stderr).toMatch(new RegExp(`pid ${pid}[^]*seatmux stop --force`));
  rmSync(busy);
  await run.shows('Done late.');
  expect((await run.exited).exitCode).toBe(0);

  await boss.prompt(await boss.start('[[run true]]'));
  await beBusy();
  expect(await script(['stop', '--force'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('killed') });
  await untilGone([pid, ...(await pidsIn(seats, 2))]);
  expect(existsSync(join(seatmuxHome, 'supervisor.stopped'))).toBe(true);
  await script(['ls']);
  expect(existsSync(join(seatmuxHome, 'supervisor.stopped'))).toBe(false);
});

test.for([
  { command: 'ls', reply: [] },
  { command: 'wait', reply: [] },
  { command: 'status', reply: { supervisor: null } },
])('$command survives a supervisor that is killed as it connects', async ({ command, reply }) => {
  const { env: usual, root, script } = await office();
  // A home with a long path is reached through a symlink. Removing that symlink takes long enough for the connection
  // reset to arrive before the first request.
  const env = { ...usual, SEATMUX_HOME: join(root, 'a long name '.repeat(15)) };
  onTestFinished(() => script(['stop', '--force'], { env }));
  await script(['ls'], { env });
  const { pid } = JSON.parse((await script(['status', '--json'], { env })).stdout).supervisor;
  freeze(pid);

  const NODE_OPTIONS = `--require "${fileURLToPath(new URL('killed-on-connect.cjs', import.meta.url))}"`;
  const result = await script([command, '--json'], { env: { ...env, NODE_OPTIONS, KILL_ON_CONNECT: `${pid}` } });
  expect(result).toMatchObject({ exitCode: 0, stderr: '' });
  expect(JSON.parse(result.stdout)).toMatchObject(reply);
  await untilGone([pid]);
});
