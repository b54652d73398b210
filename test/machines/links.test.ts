import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { processTable } from '../../src/process/process-table.ts';
import { builtInIds } from '../../src/protocol/provider-ids.ts';
import { spawnMcpServers } from '../support/office.ts';
import { living, pidsIn, untilGone } from '../support/processes.ts';
import { freePort } from '../support/sshd.ts';
import { farOffice, unasked } from './far-office.ts';

spawnMcpServers();

const working = '[[run sleep 600 & echo $! >>pids; echo $PPID >>pids; wait]]';

/** The processes of sshd that hold connections: its children and theirs, but no shell below those. */
async function connectionsOf(sshd) {
  const rows = await processTable.all();
  const below = (pids) => rows.filter(({ parent }) => pids.includes(parent)).map(({ pid }) => pid);
  const monitors = below([sshd.pid]);
  return process.getuid() === 0 ? monitors : [...monitors, ...below(monitors)];
}

test('a broken link interrupts the task with its cause, the far side ends, and the thread goes on', async () => {
  const { boss, far, there, sshd } = await farOffice('ssh', { settings: unasked });
  const task = await boss.start(working, there);
  const pids = await pidsIn(join(far.project, 'pids'), 2);
  for (const pid of await connectionsOf(sshd)) process.kill(pid, 'SIGKILL');
  const { session_id, ...result } = await boss.result(task);
  expect(result).toMatchObject({
    status: 'interrupted',
    error: { code: 'link_lost', message: expect.stringContaining('The link to big broke') },
  });
  await untilGone(pids);
  expect((await boss.run('[[history]]', { session_id })).output).toContain('sleep 600');
});

test('where the far side never sees the link break, a resume first ends the old process', async () => {
  const { boss, far, there, sshd } = await farOffice('ssh', {
    settings: unasked,
    machine: { timeout_seconds: 3 },
  });
  const task = await boss.start(working, there);
  const pids = await pidsIn(join(far.project, 'pids'), 2);
  const frozen = await connectionsOf(sshd);
  for (const pid of frozen) process.kill(pid, 'SIGSTOP');
  onTestFinished(() => frozen.forEach((pid) => process.kill(pid, 'SIGKILL')));
  const { session_id, error } = await boss.result(task);
  expect(error).toMatchObject({ code: 'link_lost', message: expect.stringContaining('no answer for 6 s') });
  expect(await living(pids)).toHaveLength(2);

  expect((await boss.run('[[say Back.]]', { session_id })).output).toBe('Back.');
  expect(await living(pids)).toEqual([]);
});

test('a killed supervisor leaves nothing on the far side', async () => {
  const { boss, far, there, supervisorPid } = await farOffice('ssh', { settings: unasked });
  const task = await boss.start(working, there);
  const pids = await pidsIn(join(far.project, 'pids'), 2);
  boss.pause();
  process.kill(await supervisorPid(), 'SIGKILL');
  await untilGone(pids);
  expect((await boss.result(task)).status).toBe('interrupted');
});

test("more seats than sshd's ten sessions take one more connection", async () => {
  const { boss, there, sshd } = await farOffice('ssh', { machine: { max_running: 12 } });
  const tasks = await Promise.all(Array.from({ length: 12 }, () => boss.start('[[run true]]', there)));
  for (const task of tasks) await boss.prompt(task);
  expect(sshd.logins()).toBe(2);
});

test('a machine that is down or silent is refused with the cause, and holds up no other', async () => {
  const machines = {
    down: { via: ['ssh', '-F', '/dev/null', '-p', `${await freePort()}`, '127.0.0.1'] },
    silent: { via: ['sh', '-c', 'echo $$ >"$HOME/silent"; exec sleep 600'], timeout_seconds: 3600 },
    absent: { via: ['no-such-program'] },
    halting: { via: ['sh', '-c', 'printf "error: " >&2; sleep 0.02; echo no such pod >&2'] },
  };
  const { boss, home, there } = await farOffice('env', { settings: { machines } });
  const refusalOn = (machine) => boss.refusal('start_agent', boss.task('x', { machine }));
  const waiting = refusalOn('silent');
  const [silent] = await pidsIn(join(home, 'silent'));
  expect((await boss.run('x', there)).status).toBe('succeeded');
  expect(await refusalOn('down')).toMatchObject({
    code: 'machine_unreachable',
    message: expect.stringContaining('Connection refused'),
  });
  expect((await refusalOn('absent')).message).toContain('no-such-program');
  // The first piece of that line looks like a question.
  expect((await refusalOn('halting')).message).toContain('error: no such pod');
  process.kill(silent);
  expect((await waiting).code).toBe('machine_unreachable');
});

test("ssh's questions show in the pane, and are answered there", async () => {
  const { boss, there, room: openRoom, json } = await farOffice('ssh', { passphrase: 'open sesame', hostKeys: 'ask' });
  const task = await boss.start('[[say Through.]]', there);
  expect(task.warnings).toEqual([expect.stringContaining('needs the person')]);
  const room = openRoom({ columns: 160 });
  await room.shows('continue connecting');
  room.press('i');
  await room.shows('Typing to');
  room.press('yes\r');
  await room.shows('Enter passphrase');
  room.press('open sesame\r');
  expect((await boss.result(task)).output).toBe('Through.');
  expect(JSON.stringify(await json('show', task.invocation_id))).not.toContain('sesame');
});

test('doctor tries each machine, and the CLIs there', async () => {
  const off = builtInIds.filter((id) => id !== 'codex').map((id) => [id, { enabled: false }]);
  const { script } = await farOffice('ssh', {
    settings: { providers: Object.fromEntries(off), machines: { down: { via: ['false'] } } },
    machine: { providers: { scripted: { command: ['no-such-seat'] } } },
  });
  const { exitCode, stdout } = await script(['doctor']);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /codex@big +ready[^]*✗ scripted@big: .*not on the PATH of big[^]*✗ machine down: .*cannot be reached/,
  );
});

test('a terminal that the prefix asks for is left out, and a worktree on a machine that is gone can be forgotten', async () => {
  const { boss, there, via, configure } = await farOffice('ssh');
  configure({ machines: { big: { via: via.toSpliced(1, 0, '-tt') } } });
  const { invocation_id, files_changed } = await boss.run('[[write a.txt x]]', { ...there, worktree: true });
  expect(files_changed).toEqual(['a.txt']);

  configure({});
  const discard = { action: 'discard', invocation_id };
  expect((await boss.refusal('worktree', discard)).code).toBe('unknown_machine');
  expect((await boss.call('worktree', { ...discard, force: true })).warnings).toEqual([
    expect.stringContaining('stay there'),
  ]);
  expect((await boss.call('worktree', { action: 'list' })).worktrees).toEqual([]);
});
