import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command, runCommand } from '../support/command.ts';
import { holdRound, membersNamed, seatIn } from '../support/meeting.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { scriptedSeat } from '../support/sandbox.ts';

spawnMcpServers();

const remove = (folder: string) => rmSync(folder, { recursive: true });

test('a task whose cwd is deleted under it gives its answer, and its thread waits for the folder', async () => {
  const { boss, project } = await office();
  const task = await boss.start('[[ask Go? | A | B]] [[say not lost]]');
  const prompt = await boss.prompt(task);
  remove(project);
  await boss.call('answer_prompt', { ...prompt.ids, answers: { 'Go?': 'A' } });
  const { session_id, ...result } = await boss.result(task);
  expect(result).toMatchObject({ status: 'succeeded', output: 'not lost' });
  expect(await boss.refusal('start_agent', boss.task('x', { session_id }))).toMatchObject({
    code: 'invalid_cwd',
    message: expect.stringContaining(project),
  });
  mkdirSync(project);
  expect((await boss.run('[[history]]', { session_id })).output).toContain('[say not lost]');
});

test('a warm seat is not left in a folder that was deleted and made again', async () => {
  const { boss, configure, project, root } = await office();
  // As a real CLI does, it works in the folder that it was started in.
  const noting = ['/bin/sh', '-c', 'touch started; exec "$@"', 'seat', ...scriptedSeat];
  configure({ providers: { scripted: { command: noting } } });
  const { session_id } = await boss.run('x');
  renameSync(project, join(root, 'old'));
  mkdirSync(project);
  await boss.run('x', { session_id });
  expect(readdirSync(project)).toEqual(['started']);
});

test('the members of a meeting whose cwd is deleted are absent, with the cause', async () => {
  const { boss, project } = await office();
  const round = { seats: ['a'], prompt: 'x' };
  const { group_id } = await holdRound(boss, { ...round, members: membersNamed('a', 'b'), cwd: project });
  remove(project);
  expect(seatIn(await holdRound(boss, { ...round, group_id }), 'a')).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining(`"${project}" does not exist`) },
  });
});

async function officeInDeletedFolder() {
  const opened = await office();
  const inDeleted = ['/bin/sh', '-c', 'cd "$(mktemp -d)" && rmdir "$PWD" && exec "$@"', 'sh', ...command];
  const there = (...args) => runCommand(args, { env: opened.env, cwd: opened.root }, inDeleted);
  return { ...opened, inDeleted, there };
}

test('a boss and commands that need no folder work from a deleted one', async () => {
  const { anotherBoss, inDeleted, there, project } = await officeInDeletedFolder();
  const boss = await anotherBoss({ seatmux: inDeleted });
  const { invocation_id } = await boss.run('[[say fine]]');
  expect((await there('show', invocation_id)).stdout).toContain('fine');
  expect((await there('run', 'scripted', '--cwd', project, '[[say fine]]')).stdout).toBe('fine');
});

test('a command that needs its folder says that it is deleted', async () => {
  const { there } = await officeInDeletedFolder();
  for (const args of [
    ['run', 'scripted', 'x'],
    ['team', 'status'],
  ])
    expect(await there(...args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('has been deleted') });
});
