import { expect, test } from 'vitest';
import { afterWait } from '../../src/mcp/next-step.ts';
import { minutes, office, seconds } from './support/office.ts';

test('an overdue task wakes a wait once, and runs on', async () => {
  const { boss, agents, pass } = await office();
  await boss.start('Work', { expected_seconds: 90 });
  const waiting = boss.wait({ wait_seconds: 600 });
  await pass(2 * minutes);
  const woken = await waiting;
  expect(woken).toMatchObject({ reason: 'ready', updates: [{ status: 'running', overdue: true, elapsed_ms: 90_001 }] });
  expect(afterWait(woken)).toContain('overdue');
  await pass(5 * minutes);
  expect((await boss.wait()).reason).toBe('wait_elapsed');
  expect(agents.working).toHaveLength(1);
});

test('a seat that has been silent for ten minutes wakes a wait once', async () => {
  const { boss, agents, pass } = await office();
  await boss.start('Work');
  await pass(9 * minutes);
  await agents.turn('Work').say('Still here.');
  await pass(10 * minutes - 1 * seconds);
  expect((await boss.wait()).reason).toBe('wait_elapsed');
  await pass(1 * seconds);
  const woken = await boss.wait();
  expect(woken).toMatchObject({ reason: 'ready', updates: [{ status: 'running', silent: true }] });
  expect(afterWait(woken)).toContain('silent for ten minutes');

  await agents.turn('Work').say('Back.');
  await pass(11 * minutes);
  const later = await boss.wait();
  expect([later.reason, later.updates[0]!.silent]).toEqual(['wait_elapsed', undefined]);
});

test('a delay that is over before the boss waits is not reported, and a later silence is', async () => {
  const { boss, agents, pass } = await office();
  await boss.start('Job A');
  await boss.start('Job B', { expected_seconds: 60 });
  await pass(10 * minutes);
  await agents.turn('Job A').say('Back.');
  await agents.turn('Job B').end();
  const [ended, running] = (await boss.wait()).updates;
  expect([ended!.status, ended!.overdue, ended!.silent, running!.silent]).toEqual([
    'succeeded',
    undefined,
    undefined,
    undefined,
  ]);
  await pass(10 * minutes);
  expect((await boss.wait()).updates).toMatchObject([{ silent: true }]);
});

test('time spent on a prompt or in the queue is not silence', async () => {
  const { boss, agents, pass } = await office({ max_running: 1 });
  await boss.start('Job A');
  await boss.start('Job B', { queue: true, expected_seconds: 60 });
  await agents.turn('Job A').askToRun('make');
  await boss.wait();
  await pass(15 * minutes);
  await boss.answer('allow');
  await pass(9 * minutes);
  expect((await boss.wait()).reason).toBe('wait_elapsed');
});

test("a meeting's silent member is named in its round", async () => {
  const { boss, agents, pass, project } = await office();
  const members = ['ann', 'bob'].map((id) => ({ id, provider: id }));
  await boss.request('round', { title: 'Plan', prompt: 'Speak', cwd: project, members, seats: ['ann', 'bob'] });
  await agents.of('ann').end();
  await pass(10 * minutes);
  const { reason, rounds } = await boss.wait();
  expect([reason, ...rounds[0]!.seats.map(({ silent }) => silent)]).toEqual(['ready', undefined, true]);
});

test("a pipeline's delays are reported under its own id, and it is overdue only once", async () => {
  const { boss, agents, pass } = await office();
  const { invocation_id } = await boss.start('Work', { review: 'bob', expected_seconds: 60 });
  await pass(2 * minutes);
  expect(await boss.wait()).toMatchObject({ reason: 'ready', updates: [{ invocation_id, overdue: true }] });
  await agents.of('ann').end();
  await pass(1 * minutes);
  expect((await boss.wait()).reason).toBe('wait_elapsed');
  await pass(9 * minutes);
  expect(await boss.wait()).toMatchObject({ reason: 'ready', updates: [{ invocation_id, silent: true }] });
});

test('a pipeline that turns overdue while it waits out a rate limit says so when it goes on', async () => {
  const { boss, agents, pass } = await office();
  await boss.start('Work', { keep_going: true, expected_seconds: 60 });
  await agents.of('ann').fail('Usage limit reached. Try again in 3 minutes');
  await pass(5 * minutes);
  expect(await boss.wait()).toMatchObject({ reason: 'ready', updates: [{ status: 'running', overdue: true }] });
});
