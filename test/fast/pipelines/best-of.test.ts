import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office, refusal } from '../support/office.ts';

async function contest(more = {}) {
  const opened = await office({ tier: 'full' });
  opened.useGit();
  const task = await opened.boss.start('Write it', { provider: undefined, best_of: ['ann', 'bob'], ...more });
  const act = (action, { invocation_id }) => opened.boss.request('worktree', { action, invocation_id });
  return { ...opened, task, act };
}

test('each candidate has its own worktree, check and review, nothing lands, and keep discards the others', async () => {
  const { boss, agents, steps, project, task, act } = await contest({ check: 'make', review: 'cat' });
  const [ann, bob] = [agents.of('ann'), agents.of('bob')];
  for (const [turn, text, verdict] of [
    [ann, 'one\n', 'fail'],
    [bob, 'one\ntwo\n', 'pass'],
  ] as const) {
    expect(await refusal(act('keep', (await boss.look(task)).candidates![0]))).toBe('seat_busy');
    turn.write('it.txt', text);
    await turn.spend(10, 1, 0.5);
    await turn.end();
    await steps.at(-1)!.end();
    await agents.of('cat').spend(10, 1, 0.25);
    await agents.of('cat').end(`Verdict: ${verdict}`);
  }
  const { updates } = await boss.wait();
  const elapsed_ms = expect.any(Number);
  expect(updates).toMatchObject([
    {
      ...{ invocation_id: task.invocation_id, outcome: 'passed', usage: { cost_usd: 1.5 } },
      candidates: [
        { provider: 'ann', outcome: 'review_failed', lines_added: 1, lines_removed: 0, cost_usd: 0.75, elapsed_ms },
        { provider: 'bob', outcome: 'passed', lines_added: 2, lines_removed: 0, cost_usd: 0.75, elapsed_ms },
      ],
    },
  ]);
  const [loser, winner] = updates[0]!.candidates!;
  const results = [await boss.result(loser!), await boss.result(winner!)];
  expect(results).toMatchObject([
    { outcome: 'review_failed', worktree: { base: results[1]!.worktree!.base } },
    { outcome: 'passed' },
  ]);

  expect(await act('keep', winner)).toMatchObject({ status: 'kept', discarded: [loser!.invocation_id] });
  expect([ann.cwd, bob.cwd, project].map((folder) => existsSync(join(folder, 'it.txt')))).toEqual([false, true, false]);
  expect([(await act('keep', winner)).discarded, await refusal(act('keep', loser))]).toEqual([[], 'not_found']);
});

test('one candidate can be cancelled, and a later task is given the answers of the good ones', async () => {
  const { boss, agents, task } = await contest();
  await boss.start('Judge', { provider: 'cat', after: [task.invocation_id] });
  await agents.of('ann').say('Half a thought');
  await boss.cancel((await boss.look(task)).candidates![0]!);
  await agents.of('bob').end('The answer');
  expect((await boss.result(task)).candidates).toMatchObject([{ outcome: 'cancelled' }, { outcome: 'unchecked' }]);
  expect([agents.of('cat').brief.includes('The answer'), agents.of('cat').brief.includes('Half')]).toEqual([
    true,
    false,
  ]);
});

test("candidates' prompts come under the one id, and a limit ends them all", async () => {
  const { boss, agents, configure, task } = await contest({ max_cost_usd: 1 });
  await configure({ tier: 'ask' });
  for (const name of ['ann', 'bob']) await agents.of(name).askToRun('make');
  expect((await boss.wait()).updates).toMatchObject([{ invocation_id: task.invocation_id, prompts: [{}, {}] }]);
  for (const name of ['ann', 'bob']) await agents.of(name).spend(1, 1, 0.6);
  expect(await boss.result(task)).toMatchObject({ error: { code: 'limit_reached' }, candidates: [{}, {}] });
  expect(agents.working).toEqual([]);
});

test('only a candidate can be kept', async () => {
  const { boss, act, task } = await contest();
  await expect(act('keep', task)).rejects.toMatchObject({ next: expect.stringMatching(/\(ann\), .*\(bob\)/) });
  const plain = await boss.run('Plain', { worktree: true, attempts: 2 });
  expect(await refusal(act('keep', plain))).toBe('invalid_argument');
});

test('a result fits its reply, however much its candidates have to say', async () => {
  const { boss, agents } = await contest({ best_of: Array(8).fill('ann') });
  for (const [index, turn] of agents.working.entries()) await turn.fail(`${index} ${'出错了'.repeat(300)}`);
  expect(Buffer.byteLength(JSON.stringify(await boss.wait({ max_bytes: 10_000 })))).toBeLessThan(10_000);
});
