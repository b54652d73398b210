import { expect, onTestFinished, test, vi } from 'vitest';
import { speak } from '../../src/text/words.ts';
import { days, minutes, office, refusal } from './support/office.ts';

const everyone = ['ann', 'bob', 'cat'];

/** An office in which a running task has used up the day's budget. */
async function spent(settings = {}) {
  const opened = await office({ daily_cost_usd: 2, ...settings });
  const { boss, agents, project } = opened;
  await boss.start('Costly');
  await agents.turn('Costly').spend(10, 5, 2);
  const members = everyone.map((id) => ({ id, provider: id }));
  const round = (more = {}) =>
    boss.request('round', { members, cwd: project, prompt: 'Topic', seats: everyone, ...more });
  return { ...opened, round };
}

test('past the budget new work waits without a slot, and only the person can let it start', async () => {
  const { boss, script, person, agents } = await spent({ max_running: 2 });
  const held = await boss.start('Job A');
  expect(held).toMatchObject({ status: 'queued', prompts: [{ source: 'budget', answerable: false }] });
  expect(await refusal(boss.start('Job B'))).toBe('accepted');
  for (const client of [boss, script]) expect(await refusal(client.answer('allow'))).toBe('user_approval_required');
  expect(agents.sent('Job')).toEqual([]);
  await person.answer('allow');
  expect([agents.sent('Job A').length, agents.sent('Job B').length]).toEqual([1, 0]);
});

test('the person is alerted at once, in their language', async () => {
  const { boss, person } = await spent({ language: 'zh' });
  onTestFinished(() => speak('en'));
  await person.request('watch_alerts');
  await boss.start('Job A');
  const alert = {
    event: 'prompt',
    title: 'ann 今日预算已用完，现请求启动',
    text: '今日已花费 $2.00，daily_cost_usd 为 $2.00',
  };
  expect(person.notifications).toMatchObject([{ name: 'alert', params: alert }]);
});

test('a denial ends the task as blocked', async () => {
  const { boss, person } = await spent();
  const held = await boss.start('Job A');
  await person.answer('deny', { reason: 'Tomorrow' });
  expect(await boss.result(held)).toMatchObject({
    status: 'blocked',
    error: { code: 'permission_denied', message: expect.stringMatching(/daily_cost_usd.*Tomorrow/) },
  });
});

test('a task that was in line when the budget ran out is held too, and is told of unknown costs', async () => {
  const { boss, person, agents } = await office({ daily_cost_usd: 2, max_running: 1 });
  await boss.run('Silent');
  await boss.start('Costly');
  await boss.start('In line', { queue: true });
  await agents.turn('Costly').spend(10, 5, 2.5);
  await agents.turn('Costly').end();
  expect(agents.sent('In line')).toEqual([]);
  const spending = { limit_usd: 2, spent_usd: 2.5, tasks_without_cost: 1 };
  expect(await person.request('prompts')).toMatchObject([{ ask: { action: { spending } } }]);
});

test.for(['parallel', 'serial'] as const)('one yes covers a whole %s round', async (order) => {
  const { person, agents, round } = await spent();
  await round({ order });
  expect(await person.request('prompts')).toHaveLength(1);
  await person.answer('allow');
  for (const member of everyone)
    await agents
      .sent('Topic')
      .find(({ agent }) => agent.provider === member)!
      .end();
  expect(await person.request('prompts')).toEqual([]);
});

test('one denial covers a whole round', async () => {
  const { boss, person, round } = await spent();
  const { group_id } = await round();
  await person.answer('deny');
  const [{ seats }] = (await boss.wait({ ids: [`${group_id}-r1`] })).rounds;
  expect(seats.map(({ status }) => status)).toEqual(['blocked', 'blocked', 'blocked']);
});

test('when the member that asked is cancelled, another asks for the rest', async () => {
  const { person, agents, round } = await spent();
  await round();
  await person.cancel((await person.request('prompts'))[0]!);
  await person.answer('allow');
  expect(agents.sent('Topic')).toHaveLength(2);
});

test('held work goes on by itself when the setting is raised, or the day changes', async () => {
  const { boss, person, agents, configure, pass } = await spent();
  await boss.start('Job A');
  await configure({ daily_cost_usd: 3 });
  await agents.turn('Job A').spend(10, 5, 1);
  for (const brief of ['Costly', 'Job A']) await agents.turn(brief).end();

  await boss.start('Job B');
  await pass(2 * minutes);
  expect(agents.sent('Job B')).toEqual([]);
  vi.setSystemTime(Date.now() + days);
  await pass(minutes);
  expect([agents.sent('Job B').length, await person.request('prompts')]).toEqual([1, []]);
});

test('one yes covers a whole pipeline, whose cost counts once', async () => {
  const { boss, person, agents } = await spent();
  const head = await boss.start('Feature', { review: 'bob' });
  expect(await boss.look(head)).toMatchObject({ status: 'queued', prompts: [{ source: 'budget' }] });
  await person.answer('allow');
  await agents.turn('Feature').spend(10, 5, 1);
  await agents.turn('Feature').end();
  await agents.of('bob').end('Verdict: pass');
  expect(await boss.result(head)).toMatchObject({ outcome: 'passed' });
  const rows = await person.request('usage_totals', { since: 0, by: 'project' });
  expect(rows).toMatchObject([{ tasks: 3, with_cost: 2, cost_usd: 3 }]);
});

test('no fallback takes over a task that the person denied', async () => {
  const { boss, person, agents } = await spent();
  const head = await boss.start('Feature', { fallback: ['bob'] });
  await person.answer('deny');
  expect([(await boss.result(head)).status, agents.sent('Feature')]).toEqual(['blocked', []]);
});
