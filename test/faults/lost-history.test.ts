import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hearAlerts } from '../support/alerts.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { stopSupervisor } from '../support/supervisor.ts';

spawnMcpServers();

async function officeWithWorktree() {
  const opened = await office();
  const heard = hearAlerts(opened);
  const earlier = await opened.boss.run('[[write a.txt made]] [[say earlier]]', { worktree: true });
  const told = () => heard().filter(({ event }) => event === 'history');
  const kept = (why) => readdirSync(opened.seatmuxHome).filter((name) => name.startsWith(`seatmux-${why}-`));
  return { ...opened, earlier, told, kept, path: join(opened.seatmuxHome, 'seatmux.db') };
}

test.for([
  ['damaged', (path) => writeFileSync(path, 'x'.repeat(500))],
  ['missing', (path) => rmSync(path)],
  ['empty', (path) => writeFileSync(path, '')],
])('a database that is %s at the start is told everywhere, with the worktrees that are left', async ([word, harm]) => {
  const opened = await officeWithWorktree();
  const { boss, script, earlier, path, told, env, seatmuxHome } = opened;
  await stopSupervisor(opened);
  harm(path);

  const warning = new RegExp(`${word}[^]*${earlier.worktree.path}.*${earlier.worktree.branch}`);
  expect(await script(['ls', '--json'])).toMatchObject({ stdout: '[]', stderr: expect.stringMatching(warning) });
  expect((await script(['status'])).stderr).toMatch(warning);
  expect((await boss.call('list')).notice).toMatch(warning);
  expect((await boss.call('list')).notice).toBeUndefined();
  expect((await script(['doctor'], { env: { ...env, PATH: '/usr/bin:/bin' } })).stdout).toMatch(warning);
  await opened.room().shows(new RegExp(`△ The history[^]*${word}`));
  await expect.poll(told).toHaveLength(1);

  rmSync(join(seatmuxHome, 'history-warning.txt'));
  expect((await script(['ls'])).stderr).toBe('');
});

test('a history that was deleted after a stop is a fresh start, and one deleted before a crash is a loss', async () => {
  const opened = await office();
  const { boss, script, seatmuxHome, supervisorPid } = opened;
  const remove = () =>
    ['', '-wal', '-shm'].forEach((part) => rmSync(join(seatmuxHome, `seatmux.db${part}`), { force: true }));
  await boss.call('list');
  await stopSupervisor(opened);
  remove();
  expect((await script(['ls'])).stderr).toBe('');

  const pid = await supervisorPid();
  process.kill(pid, 'SIGSTOP');
  remove();
  process.kill(pid, 'SIGKILL');
  await untilGone([pid]);
  expect((await boss.call('list')).notice).toContain('missing');
});

test.for([
  ['deleted', 0, (path) => ['', '-wal', '-shm'].forEach((part) => rmSync(path + part))],
  ['robbed of its journal', 0, (path) => rmSync(`${path}-wal`)],
  [
    'replaced',
    1,
    (path) => {
      writeFileSync(`${path}.new`, 'another');
      renameSync(`${path}.new`, path);
    },
  ],
])('a database that is %s under a live supervisor is written again whole', async ([, setAside, harm]) => {
  const { boss, script, json, earlier, path, told, kept, supervisorPid, seatmuxHome } = await officeWithWorktree();
  const running = await boss.start('[[ask Go? | A | B]] [[say not lost]]');
  const prompt = await boss.prompt(running);
  harm(path);

  expect((await script(['status'])).stderr).toMatch(new RegExp(`Nothing was lost[^]*${earlier.worktree.path}`));
  await boss.call('answer_prompt', { ...prompt.ids, answers: { 'Go?': 'A' } });
  await boss.result(running);
  await expect.poll(told).toHaveLength(1);
  expect(kept('replaced').map((name) => readFileSync(join(seatmuxHome, name), 'utf8'))).toEqual(
    Array(setAside).fill('another'),
  );

  const pid = await supervisorPid();
  process.kill(pid, 'SIGKILL');
  await untilGone([pid]);
  expect((await json('show', running.invocation_id)).output).toBe('not lost');
  expect(await json('search', 'earlier')).toHaveLength(1);
  expect(await json('worktrees')).toMatchObject([{ state: 'unmerged' }]);
});

test('a deleted database that cannot be written again is told of, and tried again', async () => {
  const { json, earlier, path, told, supervisorPid } = await officeWithWorktree();
  const pid = await supervisorPid();
  // A folder at the copy's path makes the write fail even for root, which a file's mode would not.
  mkdirSync(`${path}.restored`);
  rmSync(path);
  await expect.poll(told).toMatchObject([{ text: expect.stringContaining('could not be written again') }]);
  rmSync(`${path}.restored`, { recursive: true });
  await expect.poll(() => told()[1]?.text).toContain('Nothing was lost');
  process.kill(pid, 'SIGKILL');
  await untilGone([pid]);
  expect((await json('show', earlier.invocation_id)).output).toBe('earlier');
});

test.for([
  ['nobody calls', () => {}],
  ['another supervisor starts there', ({ script }) => script(['ls'])],
])('a supervisor whose home is removed keeps a copy of the history and ends, when %s', async ([, next]) => {
  const opened = await officeWithWorktree();
  const { boss, script, json, earlier, path, told, kept, supervisorPid, seatmuxHome } = opened;
  const running = await boss.start('[[sleep 600000]]');
  const pid = await supervisorPid();
  rmSync(seatmuxHome, { recursive: true });
  await next(opened);
  await untilGone([pid]);

  const [copy] = kept('rescued');
  expect(await script(['ls', '--json'])).toMatchObject({
    stdout: '[]',
    stderr: expect.stringMatching(new RegExp(`${copy}[^]*${earlier.worktree.branch}`)),
  });
  await expect.poll(told).toHaveLength(1);
  await stopSupervisor(opened);
  copyFileSync(join(seatmuxHome, copy), path);
  expect((await json('show', earlier.invocation_id)).output).toBe('earlier');
  expect((await json('show', running.invocation_id)).outcome).toMatch(/interrupted|failed/);
});
