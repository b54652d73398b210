import { expect, test } from 'vitest';
import { office, refusal, seconds } from './support/office.ts';

test("it ends every workspace's tasks and rounds, and nothing that waited starts meanwhile", async () => {
  const { boss, otherBoss, script, agents, project, pass } = await office({ max_running: 2 });
  const other = otherBoss('second');
  await boss.run('Finished');
  const tasks = [await boss.start('Slow'), await other.start('Quick'), await script.start('In line', { queue: true })];
  const members = ['ann', 'bob'].map((id) => ({ id, provider: id }));
  const { group_id } = await boss.request('round', { members, cwd: project, prompt: 'Topic', seats: ['ann', 'bob'] });
  agents.turn('Slow').agent.isDeaf = true;
  expect(await refusal(boss.request('cancel_all'))).toBe('not_yours');

  const [{ cancelled }] = await Promise.all([script.request('cancel_all'), pass(2 * seconds)]);
  expect(cancelled.sort()).toEqual([...tasks.map(({ invocation_id }) => invocation_id), `${group_id}-r1`].sort());
  const { events } = await script.request('events');
  const started = events.filter(({ type }) => type === 'task_started').map(({ title }) => title);
  expect(started).toEqual(['Finished', 'Slow', 'Quick']);
  expect((await other.wait()).updates).toMatchObject([{ status: 'cancelled', cancelled_by: 'user' }]);
  expect(await script.request('cancel_all')).toEqual({ cancelled: [] });
  expect(await boss.run('Afterwards')).toMatchObject({ status: 'succeeded' });
});

test('a chain ends as plainly cancelled, after a restart too', async () => {
  const { boss, script, agents, crash } = await office();
  const chain = [await boss.start('Step 1', { keep_going: true })];
  for (const step of [2, 3, 4]) chain.push(await boss.start(`Step ${step}`, { after: [chain.at(-1)!.invocation_id] }));
  await crash();
  const running = await boss.start('Running');
  chain.push(running, await boss.start('Step 5', { after: [running.invocation_id] }));
  expect((await script.request('cancel_all')).cancelled).toHaveLength(6);
  for (const each of chain)
    expect(await boss.look(each)).toMatchObject({ error: { code: 'cancelled' }, cancelled_by: 'user' });
  expect(agents.working).toEqual([]);
});
