import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office, refusal } from './support/office.ts';

test.for([
  ['ask', 'write', { inside: 'asked', guarded: 'asked', outside: 'asked', linked: 'asked', command: 'asked' }],
  ['auto', 'write', { inside: 'allow', guarded: 'asked', outside: 'asked', linked: 'asked', command: 'asked' }],
  ['full', 'write', { inside: 'allow', guarded: 'allow', outside: 'allow', linked: 'allow', command: 'allow' }],
  ['full', 'read', { inside: 'deny', guarded: 'deny', outside: 'deny', linked: 'deny', command: 'asked' }],
] as const)('the tier %s with %s access answers what it may, and relays the rest', async ([tier, access, answers]) => {
  const { boss, agents, project, env } = await office({ providers: { ann: { tier } } });
  symlinkSync(env.HOME, join(project, 'link'));
  await boss.start('Work', { access });
  const turn = agents.turn('Work');
  const paths = { inside: 'a.txt', guarded: '.git/hooks/pre-commit', outside: `${env.HOME}/a`, linked: 'link/a' };
  const given = { command: (await turn.askToRun('make')).answer ?? 'asked' };
  for (const [name, path] of Object.entries(paths)) given[name] = (await turn.askToEdit(path)).answer ?? 'asked';
  expect(given).toEqual(answers);
  expect(await boss.request('prompts')).toHaveLength(Object.values(answers).filter((each) => each === 'asked').length);
});

test('a running task follows its tier when the settings narrow it, but not when they widen it', async () => {
  const { boss, agents, configure } = await office({ providers: { ann: { tier: 'full' } } });
  await boss.start('Job A');
  await boss.start('Job B', { provider: 'bob' });
  await configure({ providers: { bob: { tier: 'full' } } });
  for (const turn of agents.working) await turn.askToRun('make');
  expect(await boss.request('prompts')).toHaveLength(2);
});

test("a project's list allows its exact commands, in that project, to a task that may write", async () => {
  const { boss, agents, project, env, configure } = await office();
  await configure({ projects: { [project]: { allow: ['npm test'] } } });
  mkdirSync(join(project, 'inner'));
  await boss.start('Inside', { cwd: join(project, 'inner') });
  await boss.start('Outside', { cwd: env.HOME });
  await boss.start('Reading', { access: 'read' });
  const answerTo = async (brief: string, command: string) => (await agents.turn(brief).askToRun(command)).answer;
  expect(await answerTo('Inside', 'npm test')).toBe('allow');
  expect(await answerTo('Inside', 'npm test; git push')).toBeUndefined();
  expect(await answerTo('Outside', 'npm test')).toBeUndefined();
  expect(await answerTo('Reading', 'npm test')).toBeUndefined();
});

test('only the person allows a command for good, which also answers the prompts that wait for it', async () => {
  const { boss, person, agents } = await office();
  for (const brief of ['Job A', 'Job B']) await boss.start(brief);
  const asked = [await agents.turn('Job A').askToRun('make'), await agents.turn('Job B').askToRun('make')];
  expect(await refusal(boss.answer('allow', { always: true }))).toBe('user_approval_required');
  await person.answer('allow', { always: true });
  expect(asked).toMatchObject([{ answer: 'allow' }, { answer: 'allow' }]);
});

test("a seat's prompt is answered once, by its own boss or the person", async () => {
  const { boss, otherBoss, person, script, agents, configure } = await office();
  const { invocation_id } = await boss.start('Work');
  const asked = await agents.turn('Work').askToRun('make');
  const { prompt_id } = (await boss.request('prompts'))[0]!;
  expect(await refusal(otherBoss('second').answer('allow'))).toBe('not_yours');
  expect(await refusal(script.answer('allow'))).toBe('user_approval_required');
  const denial = { prompt_id, decision: 'deny', reason: 'Not now.', request_id: 'same' } as const;
  await boss.request('answer', denial);
  expect(asked).toEqual({ answer: 'deny', reason: 'Not now.' });
  expect(await refusal(boss.request('answer', denial))).toBe('accepted');
  expect(await refusal(person.request('answer', { prompt_id, decision: 'allow' }))).toBe('already_answered');

  await configure({ approvals: 'user' });
  await agents.turn('Work').askToRun('make');
  expect(await refusal(boss.answer('allow'))).toBe('user_approval_required');
  await person.answer('allow');
  await agents.turn('Work').askToRun('make');
  await agents.turn('Work').end();
  expect(await person.request('show', { id: invocation_id })).toMatchObject({
    decisions: [{ decision: 'deny', by: 'boss' }, { decision: 'allow', by: 'user' }, { decision: 'withdrawn' }],
  });
});

test('nothing runs on a yes that could not be stored', async () => {
  const { boss, agents, failWrites } = await office();
  await boss.start('Work');
  const asked = await agents.turn('Work').askToRun('make');
  failWrites();
  expect([await refusal(boss.answer('allow')), asked.answer]).toEqual(['state_write_failed', undefined]);
  failWrites(false);
  await boss.answer('allow');
  expect(asked.answer).toBe('allow');
});

test("a boss's check is put to the person while the seat works, and holds no slot until they answer", async () => {
  const { boss, person, agents, steps, step } = await office({ max_running: 1 });
  const task = await boss.start('Job A', { check: 'npm test' });
  expect(await refusal(boss.answer('allow'))).toBe('user_approval_required');
  await agents.turn('Job A').end();
  await boss.start('Job B');
  await person.answer('allow');
  expect(steps).toEqual([]);
  await agents.turn('Job B').end();
  await step('npm test').end();
  expect((await boss.result(task)).outcome).toBe('passed');
});

test('a check that the person denies is not run, and counts as failed', async () => {
  const { boss, person, agents, steps } = await office();
  const task = await boss.start('Work', { check: 'npm test' });
  await person.answer('deny');
  await agents.turn('Work').end();
  expect([(await boss.result(task)).outcome, steps]).toEqual(['check_failed', []]);
});

test('a check needs no consent if it is listed, from the shell or at the tier full, while that still holds', async () => {
  const { boss, script, agents, steps, project, configure } = await office({ providers: { bob: { tier: 'full' } } });
  await configure({ projects: { [project]: { allow: ['listed'] } } });
  await boss.run('Job A', { check: 'listed' });
  await script.run('Job B', { check: 'own' });
  await boss.run('Job C', { check: 'full', provider: 'bob' });
  await boss.start('Job D', { check: 'listed' });
  await boss.start('Job E', { check: 'full', provider: 'bob' });
  await configure({ projects: {}, providers: {} });
  for (const turn of agents.working) await turn.end();
  expect(steps.map(({ line }) => line)).toEqual(['listed', 'own', 'full']);
  expect(await boss.request('prompts')).toMatchObject([{ source: 'check' }, { source: 'check' }]);
});
