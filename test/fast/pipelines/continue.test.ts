import { expect, test } from 'vitest';
import { minutes, office, refusal } from '../support/office.ts';

const limited = 'Usage limit reached. Try again in 10 minutes';

test('Continue picks a pipeline up where it was cut short, and still reviews and lands', async () => {
  const { boss, person, agents, crash, useGit } = await office();
  useGit();
  const { invocation_id } = await boss.start('Work', { worktree: true, review: 'bob', land: true, max_tokens: 100 });
  expect(await refusal(person.request('continue_seat', { invocation_id }))).toBe('seat_busy');
  agents.of('ann').write('a.txt');
  await agents.of('ann').spend(200, 1);
  await agents.of('ann').end('The work');
  expect((await boss.wait()).updates).toMatchObject([{ error: { code: 'limit_reached' } }]);
  await person.request('continue_seat', { invocation_id });
  await crash();
  const [second] = (await boss.wait()).updates;
  expect(second).toMatchObject({ status: 'interrupted', sent_by: 'user' });
  await person.request('continue_seat', { invocation_id: second!.invocation_id });
  await agents.of('bob').spend(10, 1);
  await agents.of('bob').end('Verdict: pass');
  const { updates } = await boss.wait();
  expect(updates).toMatchObject([{ outcome: 'passed', output: 'The work', landed: { branch: 'main' } }]);
  expect([updates[0]!.error, agents.turns.map(({ agent }) => agent.provider)]).toEqual([
    undefined,
    ['ann', 'bob', 'bob'],
  ]);
});

test('Continue asks again about a wider tier that the person denied', async () => {
  const { boss, person, agents } = await office();
  const { invocation_id } = await boss.start('Work', { tier: 'full', attempts: 2 });
  await person.answer('deny');
  await person.request('continue_seat', { invocation_id });
  expect([await person.request('prompts'), agents.turns]).toMatchObject([[{ source: 'widen' }], []]);
});

test('Continue gives a fallback no wider tier unasked', async () => {
  const { boss, person, agents, crash } = await office({ providers: { ann: { tier: 'full' } } });
  const { invocation_id } = await boss.start('Work', { tier: 'full', fallback: ['bob'] });
  await crash();
  await person.request('continue_seat', { invocation_id });
  await agents.of('ann').fail(limited);
  expect([await person.request('prompts'), agents.working]).toMatchObject([[{ source: 'widen' }], []]);
});

test('what a fix had changed before it was stopped is reviewed', async () => {
  const { script, person, agents, step, useGit, pass } = await office();
  useGit();
  const terms = { worktree: true, check: 'make', review: 'bob', land: true, attempts: 2, timeout_seconds: 60 };
  const { invocation_id } = await script.start('Work', terms);
  agents.of('ann').write('a.txt');
  await agents.of('ann').end();
  await step('make').end();
  await agents.of('bob').end('Verdict: pass');
  await step('make').end(1);
  agents.turn('did not land').write('later.txt');
  await pass(minutes);
  expect((await script.result({ invocation_id })).review).toBeUndefined();
  await person.request('continue_seat', { invocation_id });
  await agents.of('ann').end();
  await step('make').end();
  expect(agents.of('bob').brief).toContain('later.txt');
});

test('a pipeline is continued once, and the new one holds its seat and its worktree', async () => {
  const { boss, person, agents, useGit } = await office();
  useGit();
  const { invocation_id } = await boss.start('Work', { worktree: true, review: 'bob' });
  await agents.of('ann').end();
  agents.of('bob').write('mine.txt');
  await person.request('message_seat', { invocation_id, message: 'Deploy it', when: 'after' });
  await person.cancel({ invocation_id });
  expect(agents.sent('Deploy it')).toEqual([]);
  await boss.wait();

  await Promise.all([1, 2].map(() => person.request('continue_seat', { invocation_id })));
  expect(await refusal(boss.request('worktree', { action: 'merge', invocation_id }))).toBe('seat_busy');
  await agents.of('bob').end('Verdict: pass');
  await person.request('continue_seat', { invocation_id });
  // The reviewer's edit from before the cancel still counts.
  expect(await boss.wait()).toMatchObject({ all_finished: true, updates: [{ review: { verdict: 'unclear' } }] });
});
