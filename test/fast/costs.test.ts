import { expect, test } from 'vitest';
import { office } from './support/office.ts';
import type { Turn } from './support/agents.ts';

/** The agent reports the turn's tokens, and sends no cost. */
const tokensOnly = (turn: Turn): void => void Object.assign(turn, { usage: { inputTokens: 10, outputTokens: 1 } });

/** A task with a cost limit. A steer has ended its first turn, in which the agent did `first`. */
async function steered(first: (turn: Turn) => unknown, { isResumed = false } = {}) {
  const { script, agents } = await office();
  const earlier = isResumed ? await script.run('Earlier') : undefined;
  // The cost of a thread's first turn in a new process is unknown.
  if (isResumed) await agents.turn('Earlier').die();
  const task = await script.start('Work', { max_cost_usd: 5, session_id: earlier?.session_id });
  await first(agents.turn('Work'));
  await script.request('steer', { invocation_id: task.invocation_id, message: 'Use tabs' });
  return { script, task, second: agents.turn('Use tabs') };
}

test("a task's cost is unknown if the cost of its first turn is", async () => {
  const { script, task, second } = await steered((turn) => turn.spend(10, 1, 3), { isResumed: true });
  await second.spend(10, 1, 0.5);
  await second.end();
  const { usage, error } = await script.result(task);
  expect(usage).toEqual({ input_tokens: 20, output_tokens: 2 });
  expect(error?.message).toContain('reported no cost');
});

test('while such a task runs, its limit counts the part of the cost that is known', async () => {
  const { script, task, second } = await steered((turn) => turn.spend(10, 1, 3), { isResumed: true });
  await second.spend(10, 1, 6);
  expect((await script.result(task)).error?.message).toContain('It has cost $6');
});

test("a new thread's running total includes a turn that ended before its cost came", async () => {
  const { script, task, second } = await steered(tokensOnly);
  await second.spend(10, 1, 0.5);
  await second.end();
  expect(await script.result(task)).toMatchObject({ status: 'succeeded', usage: { input_tokens: 20, cost_usd: 0.5 } });
});

test("a meeting's cost is unknown if a member's is", async () => {
  const { person, agents, project } = await office();
  const members = ['ann', 'bob'].map((id) => ({ id, provider: id }));
  const { group_id } = await person.request('round', { members, cwd: project, prompt: 'Topic', seats: ['ann', 'bob'] });
  await agents.of('ann').spend(10, 1, 0.5);
  tokensOnly(agents.of('bob'));
  for (const { id } of members) await agents.of(id).end();
  expect((await person.request('preview', { id: group_id })).usage).toEqual({ input_tokens: 20, output_tokens: 2 });
});

test("a worktree's cost counts each turn once, and is unknown if a task's is", async () => {
  const { boss, agents, useGit } = await office({ tier: 'full' });
  useGit();
  const cost = async () => (await boss.request('worktree', { action: 'list' })).worktrees![0]!.cost_usd;
  const task = await boss.start('Work', { worktree: true, max_cost_usd: 5 });
  await agents.turn('Work').spend(10, 1, 0.5);
  await agents.turn('Work').end();
  expect(await cost()).toBe(0.5);
  await agents.turn('Work').die();
  await boss.start('More', { session_id: task.invocation_id });
  await agents.turn('More').spend(10, 1, 0.5);
  await agents.turn('More').end();
  expect(await cost()).toBeUndefined();
});
