import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/store/sqlite.ts';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';
import { stopSupervisor } from '../support/supervisor.ts';

const linesOf = (output: string) => output.split('\n').map((line) => JSON.parse(line));

test('events --follow misses nothing through a kill and a stop, masks secrets, and ends with its reader', async () => {
  const opened = await office();
  const { env, project, script, supervisorPid } = opened;
  const child = spawn(command[0], [command[1], 'events', '--follow'], { env, cwd: project });
  onTestFinished(() => void child.kill());
  const [heard, complaints] = [[], text(child.stderr)];
  createInterface(child.stdout).on('line', (line) => heard.push(JSON.parse(line)));
  const hears = (event: object) => expect.poll(() => heard.at(-1)).toMatchObject(event);

  const secret = { ...env, SHOP_API_KEY: 'hunter2hunter2hunter2' };
  await script(['run', 'scripted', '[[run login hunter2hunter2hunter2]]', '--detach'], { env: secret });
  await hears({ type: 'prompt_opened' });
  process.kill(await supervisorPid(), 'SIGKILL');
  await hears({ type: 'task_ended', outcome: 'interrupted' });
  await stopSupervisor(opened);
  await script(['run', 'scripted', '[[say done]]']);
  await hears({ type: 'task_ended', outcome: 'unchecked' });

  expect(heard).toEqual(linesOf((await script(['events'])).stdout));
  expect(heard[3]).toMatchObject({ type: 'prompt_closed', decision: 'withdrawn' });
  expect(JSON.stringify(heard)).not.toContain('hunter2');
  expect(linesOf((await script(['events', '--since', heard[4].cursor])).stdout)).toEqual(heard.slice(5));
  expect(await script(['events', '--follow', '--since', '2-00000000'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('not from this history'),
  });

  const exit = once(child, 'exit');
  child.stdout.destroy();
  await script(['run', 'scripted', '[[say again]]']);
  expect([await exit, await complaints]).toEqual([[0, null], '']);
});

test('usage totals a long history by provider, project and local day, and never passes off an unknown cost', async () => {
  const opened = await office();
  const { boss, env, project, script, json, seatmuxHome } = opened;
  expect((await script(['usage'])).stdout).toBe('No task has run.');
  await boss.run('[[say done]]');
  await boss.run('[[say done]]', { worktree: true });
  expect((await json('usage', '--by', 'project', '--since', '1h')).rows).toMatchObject([
    { project: realpathSync(project), tasks: 2, input_tokens: 200, cost_usd: 0.002 },
  ]);

  // 150 more days, each with a task that ended at 18:40 UTC and reported no cost.
  await stopSupervisor(opened);
  const database = await Database.open(join(seatmuxHome, 'seatmux.db'));
  await database.all(`
    WITH RECURSIVE days (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM days WHERE n < 149)
    INSERT INTO tasks (id, request_id, workspace_id, ended_at, record)
    SELECT 'old' || n, 'old' || n, workspace_id, (unixepoch('2020-01-01 18:40') + n * 86400) * 1000,
      json_set(json_remove(record, '$.usage.cost_usd'), '$.provider', 'codex') FROM days, tasks WHERE seq = 1`);
  await database.close();

  const inIndia = { env: { ...env, TZ: 'Asia/Kolkata' } };
  const { rows, total } = JSON.parse((await script(['usage', '--by', 'day', '--json'], inIndia)).stdout);
  expect(rows[0]).toMatchObject({ day: '2020-01-02', cost_usd: null, known_cost_usd: null });
  expect(total).toMatchObject({ tasks: 152, cost_usd: null, known_cost_usd: 0.002, tasks_without_cost: 150 });
  expect((await script(['usage', '--since', '2020-01-03'], inIndia)).stdout).toMatch(
    /scripted +2 +200 +20 +<\$0.01\ncodex +149 +14,900 +1,490 +unknown\ntotal +151 .*<\$0.01\+\n149 tasks reported no cost/,
  );
  expect((await script(['events'])).stdout.split('\n').length).toBeGreaterThan(300);
  for (const since of ['7', '2020-02-30']) expect((await script(['usage', '--since', since])).exitCode).toBe(2);
});

test('past daily_cost_usd a script is told what to change, and cannot change it', async () => {
  const { script, json } = await office({ daily_cost_usd: 0 });
  const { exitCode, stdout, stderr } = await script(['run', 'scripted', 'Work', '--on-prompt', 'deny', '--json']);
  expect([exitCode, JSON.parse(stdout).outcome]).toEqual([1, 'blocked']);
  expect(stderr).toMatch(/today's budget is spent\n.*\$0.00 spent today[^]*raise daily_cost_usd in/);
  for (const change of [
    ['set', 'daily_cost_usd', '5'],
    ['unset', 'daily_cost_usd'],
  ])
    expect((await script(['config', ...change])).stderr).toContain('widens daily_cost_usd');

  const { invocation_id } = await json('run', 'scripted', 'Work', '--detach');
  for (const wrong of [[], [invocation_id, '--all']]) expect((await script(['cancel', ...wrong])).exitCode).toBe(2);
  expect(await script(['cancel', '--all'])).toMatchObject({ exitCode: 0, stdout: `Cancelled ${invocation_id}.` });
});

test("real Codex's meters are listed until they reset, by the next supervisor too", async () => {
  const opened = await office();
  const { boss, model } = opened;
  const now = Math.floor(Date.now() / 1000);
  const meter = (rank: string, percent: number, minutes: number, resetsAt: number) => ({
    [`x-codex-${rank}-used-percent`]: percent,
    [`x-codex-${rank}-window-minutes`]: minutes,
    [`x-codex-${rank}-reset-at`]: resetsAt,
  });
  model.headers = { ...meter('primary', 99, 300, now - 1), ...meter('secondary', 42.6, 10_080, now + 3600) };
  await boss.run('[[say done]]', { provider: 'codex' });
  await stopSupervisor(opened);
  expect((await boss.call('list_members')).quota).toEqual({
    codex: { '7d': { used_percent: 43, resets_at: new Date((now + 3600) * 1000).toISOString() } },
  });
  expect((await boss.call('list_members', { provider: 'claude' })).quota).toBeUndefined();
});
