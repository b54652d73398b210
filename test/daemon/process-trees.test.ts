import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { processTable } from '../../src/process/process-table.ts';
import { commandWithPs } from '../support/with-ps.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { living, notingPids, pidsIn, untilGone } from '../support/processes.ts';
import { scriptedSeat } from '../support/sandbox.ts';

spawnMcpServers();

// Each notes its pid and ignores every signal that can be ignored.
const family = `
const { spawn } = require('node:child_process');
const [, self, file, role] = process.argv;
for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(signal, () => {});
require('node:fs').appendFileSync(file, process.pid + '\\n');
const start = (role, options) => spawn(process.execPath, [self, file, role], { stdio: 'ignore', ...options });
if (role === 'child') {
  start('grandchild with no environment', { env: {} });
  start('grandchild in a session of its own', { detached: true });
}
setInterval(() => {}, 1000);`;

async function seatWithFamily(isBlind = false, provider = 'scripted') {
  const opened = await office({}, isBlind ? commandWithPs({ isBlind }) : undefined);
  const [script, file] = ['family.cjs', 'pids'].map((name) => join(opened.root, name));
  writeFileSync(script, family);
  opened.configure({
    providers: { [provider]: { command: notingPids(file, provider === 'scripted' ? scriptedSeat : [provider]) } },
  });
  const task = await opened.boss.start(`[[run node ${script} ${file} child]]`, { provider });
  await opened.boss.call('answer_prompt', { ...(await opened.boss.prompt(task)).ids, decision: 'allow' });
  const pids = await pidsIn(file, 4);
  // If `ps` hides the marker variable, then after the seat exits the supervisor can find only the descendants that it
  // has already recorded.
  const seen = () => readFileSync(join(opened.seatmuxHome, 'scratch/sightings'), 'utf8');
  if (isBlind) await expect.poll(() => pids.filter((pid) => !seen().includes(`${pid}@`))).toEqual([]);
  return { ...opened, task, pids };
}

describe.for([
  ['the process table of this system', false],
  ['a `ps` that shows no marker', true],
])('with %s', ([, isBlind]) => {
  test('cancel returns only when the seat and all that it started are gone', async () => {
    const { boss, task, pids } = await seatWithFamily(isBlind);
    await boss.call('cancel', { id: task.invocation_id });
    expect(await living(pids)).toEqual([]);
  });

  test('a process that has left the session and lost its parent ends with the seat', async () => {
    const { boss, task, pids } = await seatWithFamily(isBlind);
    process.kill(pids[1], 'SIGKILL');
    await untilGone([pids[1]]);
    await boss.call('cancel', { id: task.invocation_id });
    expect(await living(pids)).toEqual([]);
  });

  test('a CLI that crashes leaves nothing behind', async () => {
    const { boss, task, pids } = await seatWithFamily(isBlind);
    process.kill(pids[0], 'SIGKILL');
    expect((await boss.result(task)).error.message).toContain('SIGKILL');
    expect(await living(pids)).toEqual([]);
  });

  test('stop refuses while a task runs and names it; with force it ends everything and tells the boss', async () => {
    const { boss, task, pids, script, supervisorPid } = await seatWithFamily(isBlind);
    const waiting = boss.call('wait');
    expect(await script(['stop'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(task.invocation_id) });
    expect(await living(pids)).toHaveLength(4);
    expect((await script(['stop', '--force'])).exitCode).toBe(0);
    expect(await living(pids)).toEqual([]);
    expect((await waiting).updates).toMatchObject([{ status: 'interrupted', error: { code: 'supervision_lost' } }]);
    expect(await supervisorPid()).toBeUndefined();
  });

  test.each(['scripted', 'claude'])(
    'after a kill -9 of the supervisor, its watchdog ends a %s seat with all its children',
    async (provider) => {
      const { boss, pids, supervisorPid } = await seatWithFamily(isBlind, provider);
      boss.pause();
      process.kill(await supervisorPid(), 'SIGKILL');
      await untilGone(pids);
      expect(await supervisorPid()).toBeUndefined();
    },
  );

  test('when the watchdog was killed too, the next supervisor ends what is left', async () => {
    const { boss, pids, supervisorPid } = await seatWithFamily(isBlind);
    const supervisor = await supervisorPid();
    const watchdog = (await processTable.all()).find(
      (row) => row.parent === supervisor && row.command().includes('seatmux-watchdog'),
    );
    boss.pause();
    process.kill(watchdog.pid, 'SIGKILL');
    process.kill(supervisor, 'SIGKILL');
    await untilGone([supervisor]);
    expect((await living(pids)).length).toBeGreaterThanOrEqual(3);
    await boss.call('list');
    expect(await living(pids)).toEqual([]);
  });
});

test('closing seatmux mcp or the control room ends no seat', async () => {
  const { boss, room, pids, json } = await seatWithFamily();
  const screen = room();
  await screen.shows('scripted');
  screen.press('q');
  await Promise.all([screen.exited, boss.close()]);
  expect(await json('status')).toMatchObject({ running: 1 });
  expect(await living(pids)).toHaveLength(4);
});
