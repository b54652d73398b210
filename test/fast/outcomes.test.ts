import { expect, test } from 'vitest';
import { minutes, office, seconds } from './support/office.ts';

test.for([
  ['unchecked', 'Status: done', undefined],
  ['incomplete', 'Status: partial\nNot covered: the docs', undefined],
  ['passed', 'Status: done', 0],
  ['incomplete', 'Status: not done', 0],
  ['check_failed', 'Status: partial', 2],
] as const)('a task is %s after the answer %j and the check result %s', async ([outcome, output, code]) => {
  const { script, steps } = await office();
  const task = await script.run('Work', { check: code === undefined ? undefined : 'npm test' }, output);
  await steps[0]?.end(code, '3 tests');
  const result = await script.result(task);
  expect(result).toMatchObject({ status: 'succeeded', outcome, output });
  expect(result.check).toEqual(steps[0] && { command: 'npm test', exit_code: code, output: '3 tests' });
});

test('a seat that fails or dies keeps what it had said, gets no check and is not kept warm', async () => {
  const { script, agents, steps } = await office();
  for (const how of ['fail', 'die'] as const) {
    const task = await script.start('Work', { check: 'npm test' });
    await agents.turn('Work').say('Half');
    await agents.turn('Work')[how]();
    const result = await script.result(task);
    expect(result).toMatchObject({ outcome: 'failed', error: { code: 'provider_error' }, output: 'Half' });
  }
  expect([steps, agents.alive]).toEqual([[], []]);
});

test('a cancel ends a running check, and a seat that ignores it', async () => {
  const { script, agents, step, pass } = await office();
  const checking = await script.run('Job A', { check: 'npm test' });
  await script.cancel(checking);
  expect([(await script.result(checking)).outcome, step('npm test').child.isAlive()]).toEqual(['cancelled', false]);

  const deaf = await script.start('Job B');
  agents.turn('Job B').agent.isDeaf = true;
  const cancelled = script.cancel(deaf);
  await pass(2 * seconds);
  expect([(await cancelled).reply.invocation?.outcome, agents.working]).toEqual(['cancelled', []]);
});

test('a task that takes longer than expected is overdue, and goes on', async () => {
  const { boss, pass } = await office();
  const task = await boss.start('Work', { expected_seconds: 60 });
  expect((await boss.look(task)).overdue).toBeUndefined();
  await pass(10 * minutes);
  expect(await boss.look(task)).toMatchObject({ status: 'running', overdue: true, elapsed_ms: 10 * minutes });
});

test('each task on a seat is charged only for its own turn', async () => {
  const { boss, agents } = await office();
  let session_id: string | undefined;
  for (const cost_usd of [0.25, 0.5]) {
    const task = await boss.start('Work', { session_id });
    await agents.turn('Work').spend(100, 10, cost_usd);
    await agents.turn('Work').end();
    const result = await boss.result(task);
    expect(result.usage).toEqual({ input_tokens: 100, output_tokens: 10, cost_usd });
    session_id = result.session_id;
  }
  expect((await boss.request('usage', { since: 0 })).seats).toMatchObject([{ tasks: 2, cost_usd: 0.75 }]);
});

test("a worktree's seat starts only after a set-up that succeeds, and its changes are listed", async () => {
  const { boss, agents, step, project, useGit, configure } = await office();
  useGit();
  await configure({ projects: { [project]: { worktree: { setup: 'npm ci' } } } });
  const broken = await boss.start('Job A', { worktree: true });
  await step('npm ci').end(1, 'No lockfile');
  expect((await boss.result(broken)).error?.message).toContain('No lockfile');
  const task = await boss.start('Job B', { worktree: true });
  expect(agents.processes).toEqual([]);
  await step('npm ci').end();
  agents.turn('Job B').write('new.txt');
  await agents.turn('Job B').end();
  expect(await boss.result(task)).toMatchObject({
    files_changed: ['new.txt'],
    worktree: { path: agents.turn('Job B').cwd },
  });
});
