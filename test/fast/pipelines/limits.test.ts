import { expect, test } from 'vitest';
import { minutes, office } from '../support/office.ts';

const reached = { status: 'cancelled', error: { code: 'limit_reached' } };

test('a timeout counts from the end of its dependencies, and keeps the work and the thread', async () => {
  const { boss, agents, pass, useGit } = await office();
  useGit();
  const gate = await boss.start('Gate');
  const task = await boss.start('Work', { timeout_seconds: 300, after: [gate.invocation_id] });
  await pass(6 * minutes);
  await agents.turn('Gate').end();
  agents.turn('Work').write('half.txt');
  await pass(4 * minutes);
  expect((await boss.look(task)).status).toBe('running');
  await pass(1 * minutes);
  const result = await boss.result(task);
  expect(result).toMatchObject({ ...reached, files_changed: ['half.txt'] });
  expect(result.cancelled_by).toBeUndefined();
  await boss.start('Go on', { session_id: task.invocation_id });
  expect(agents.turn('Go on').agent.thread).toBe(agents.turn('Work').agent.thread);
});

test('a timeout also ends a wait for a rate limit, across a crash and with no client', async () => {
  const { boss, agents, pass, crash } = await office();
  const task = await boss.start('Work', { timeout_seconds: 300, keep_going: true });
  await agents.of('ann').fail('Usage limit reached. Try again in 50 minutes');
  await crash();
  await pass(5 * minutes);
  expect(await boss.look(task)).toMatchObject(reached);
});

test('the cost of all parts counts, and a turn is stopped as soon as it passes the limit', async () => {
  const { script, agents, useGit } = await office();
  useGit();
  const task = await script.start('Work', { max_cost_usd: 1, review: 'bob', worktree: true, land: true });
  await agents.of('ann').spend(10, 1, 0.7);
  await agents.of('ann').end('The work');
  await agents.of('bob').spend(10, 1, 0.3);
  expect(agents.working).toHaveLength(1);
  await agents.of('bob').spend(20, 2, 0.1);
  expect(await script.result(task)).toMatchObject({ ...reached, output: 'The work', usage: { cost_usd: 1.1 } });
  expect(agents.working).toEqual([]);
});

test('no part starts once the tokens are used up', async () => {
  const { script, agents } = await office();
  const task = await script.start('Work', { max_tokens: 100, review: 'bob' });
  await agents.of('ann').spend(90, 11);
  await agents.of('ann').end();
  expect([await script.result(task), agents.turns.length]).toMatchObject([reached, 1]);
});

test('a cost that a CLI leaves out is not zero, for a limit or for the total', async () => {
  const { script, agents } = await office();
  const limited = await script.run('Limited', { max_cost_usd: 5, review: 'bob' });
  expect(limited).toMatchObject({ ...reached, error: { message: expect.stringContaining('max_tokens') } });

  const task = await script.start('Work', { review: 'bob' });
  await agents.of('ann').spend(10, 1, 0.5);
  await agents.of('ann').end();
  await agents.of('bob').end('Verdict: pass');
  expect((await script.result(task)).usage).toEqual({ input_tokens: 10, output_tokens: 1 });
});

test('a limit and a cancel stop a seat even when the disk is full', async () => {
  const { script, agents, failWrites } = await office();
  await script.start('Costly', { max_cost_usd: 1 });
  const other = await script.start('Other', { attempts: 2 });
  failWrites();
  await agents.turn('Costly').spend(1, 1, 50);
  await script.cancel(other).catch(() => {});
  expect(agents.working).toEqual([]);
});

test('a turn that a crash cut short before it reported anything makes the cost unknown', async () => {
  const { script, agents, crash } = await office();
  const task = await script.start('Work', { keep_going: true });
  await crash();
  await script.wait();
  await agents.of('ann').spend(10, 1, 0.5);
  await agents.of('ann').end();
  const { usage, warnings } = await script.result(task);
  expect([usage, warnings?.at(-1)]).toEqual([
    { input_tokens: 10, output_tokens: 1 },
    expect.stringContaining('unknown'),
  ]);
});
