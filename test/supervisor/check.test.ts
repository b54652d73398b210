import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const full = { providers: { scripted: { tier: 'full' } } };

test("a boss's check waits for the person, while the seat works and then without a slot", async () => {
  const { boss, person, project, decisions } = await office({ max_running: 1 });
  const task = await boss.start('[[write a.txt made]] [[say done]]', { check: 'cat a.txt; touch checked' });
  const prompt = await boss.prompt(task);
  expect(prompt).toMatchObject({
    source: 'check',
    answerable: false,
    tool_input: expect.stringContaining('cat a.txt'),
  });
  expect((await boss.refusal('answer_prompt', { ...prompt.ids, decision: 'allow' })).code).toBe(
    'user_approval_required',
  );

  await boss.run('[[say the only slot was free]]', { queue: true });
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('made');
  expect([(await boss.look(task)).status, existsSync(join(project, 'checked'))]).toEqual(['running', false]);
  await person(['prompts']).shows('cat a.txt; touch checked');
  await person(['allow', prompt.prompt_id]).shows('Allowed');
  expect(await boss.result(task)).toMatchObject({
    status: 'succeeded',
    output: 'done',
    check: { exit_code: 0, output: 'made' },
  });
  expect(await decisions(task)).toContainEqual(expect.objectContaining({ tool_name: 'check', by: 'user' }));
});

test('a denied check is not run, and the boss hears why', async () => {
  const { boss, person, project } = await office();
  const task = await boss.start('x', { check: 'touch checked' });
  await person(['deny', (await boss.prompt(task)).prompt_id, '--reason', 'Too slow.']).shows('Denied');
  const result = await boss.result(task);
  expect(result).toMatchObject({ status: 'succeeded', warnings: [expect.stringMatching(/did not allow.*Too slow\./)] });
  expect([result.check, existsSync(join(project, 'checked'))]).toEqual([undefined, false]);
});

test("the project's own command is not asked, in its worktrees too, and any other is", async () => {
  const { boss, configure, project, json } = await office();
  configure({ projects: { [project]: { allow: ['/bin/pwd'] } } });
  const { check, worktree } = await boss.run('x', { check: '/bin/pwd', worktree: true });
  expect(check).toEqual({ command: '/bin/pwd', exit_code: 0, output: `${worktree.path}\n` });

  const longer = await boss.start('x', { check: '/bin/pwd; touch checked' });
  await boss.prompt(longer);
  expect((await boss.call('cancel', { id: longer.invocation_id })).invocation.status).toBe('cancelled');
  expect([await json('prompts'), existsSync(join(project, 'checked'))]).toEqual([[], false]);
});

test.for(['queued', 'running'])(
  'a check is weighed when it runs: a tier that was narrowed while its task was %s counts',
  async (stage) => {
    const { boss, configure, person, project } = await office({ ...full, max_running: 1 });
    const question = '[[ask Go? | A | B]]';
    const first = await boss.start(question, stage === 'running' ? { check: 'touch checked' } : {});
    const { ids } = await boss.prompt(first);
    const task = stage === 'running' ? first : await boss.start('x', { check: 'touch checked', queue: true });
    configure({ max_running: 1 });
    await boss.call('answer_prompt', { ...ids, answers: { 'Go?': 'A' } });

    const prompt = await boss.prompt(task);
    expect([prompt.source, existsSync(join(project, 'checked'))]).toEqual(['check', false]);
    await person(['allow', prompt.prompt_id]).shows('Allowed');
    expect((await boss.result(task)).check.exit_code).toBe(0);
  },
);

test("a command that leaves the project's list meanwhile is asked, and so is an edit once the tier is ask", async () => {
  const { boss, configure, project } = await office();
  configure({ projects: { [project]: { allow: ['touch checked'] } } });
  const task = await boss.start('[[ask Go? | A | B]] [[write a.txt text]]', { check: 'touch checked' });
  const { ids } = await boss.prompt(task);
  configure({ providers: { scripted: { tier: 'ask' } } });
  await boss.call('answer_prompt', { ...ids, answers: { 'Go?': 'A' } });
  const edit = await boss.prompt(task);
  expect(edit.tool_input).toContain('a.txt');
  await boss.call('answer_prompt', { ...edit.ids, decision: 'allow' });
  expect((await boss.prompt(task)).source).toBe('check');
});

test('a failed check leaves the task succeeded, with a warning and the end of its output', async () => {
  ownSupervisor();
  const { anotherBoss, env } = await office(full);
  const boss = await anotherBoss({ env: { ...env, SHOP_TOKEN: 'a-long-secret-value' } });
  const result = await boss.run('[[say done]]', {
    check: 'cat; seq 100000; echo $SHOP_TOKEN; echo broken >&2; exit 3',
  });
  expect(result).toMatchObject({
    status: 'succeeded',
    output: 'done',
    warnings: ['The check failed with exit code 3.'],
    check: { exit_code: 3, output: expect.stringMatching(/\n100000\n.*\nbroken\n$/) },
  });
  expect(result.check.output).not.toContain('a-long-secret-value');
  expect((await boss.run('x', { check: 'kill -9 $$' })).check.exit_code).toBe(137);
});

test('a seat that fails is not checked, and the prompt goes', async () => {
  const { boss, json } = await office();
  const task = await boss.start('[[fail 500]]', { check: 'true' });
  await expect.poll(async () => (await boss.look(task)).status).toBe('failed');
  expect([(await boss.result(task)).check, await json('prompts')]).toEqual([undefined, []]);
});

test('what a check starts ends with it, or with a cancel, which keeps the answer', async () => {
  const { boss, project } = await office(full);
  await untilGone([Number((await boss.run('x', { check: 'sleep 600 & echo $!' })).check.output)]);

  const task = await boss.start('[[say done]]', { check: 'sleep 600 & echo $! >new; mv new pid; wait' });
  await expect.poll(() => existsSync(join(project, 'pid'))).toBe(true);
  expect(await boss.look(task)).toMatchObject({ status: 'running', activity: { tool_name: 'check' } });
  await boss.call('cancel', { id: task.invocation_id });
  await untilGone([Number(readFileSync(join(project, 'pid'), 'utf8'))]);
  const result = await boss.result(task);
  expect(result).toMatchObject({ status: 'cancelled', output: 'done' });
  expect((await boss.run('[[history]]', { session_id: result.session_id })).output).toContain('[say done]');
});
