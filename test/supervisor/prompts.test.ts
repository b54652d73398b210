import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

test('a prompt takes one answer, and a second is told who gave what', async () => {
  const { boss, decisions, project } = await office();
  const task = await boss.start('[[run touch made]] [[result]]');
  const prompt = await boss.prompt(task);
  expect(prompt).toMatchObject({
    kind: 'permission',
    source: 'seat',
    answerable: true,
    content_source: 'subagent_data',
  });
  expect(JSON.parse(prompt.tool_input).command).toBe('touch made');
  expect((await boss.refusal('answer_prompt', { ...prompt.ids, answers: { a: 'b' } })).code).toBe('invalid_argument');
  expect((await boss.refusal('answer_prompt', { ...prompt.ids, invocation_id: 'other', decision: 'allow' })).code).toBe(
    'invalid_argument',
  );

  const [first, second] = await Promise.all([
    boss.call('answer_prompt', { ...prompt.ids, decision: 'deny', reason: 'Not now.' }),
    boss.refusal('answer_prompt', { ...prompt.ids, decision: 'allow' }),
  ]);
  expect(first.status).toBe('answered');
  expect(second).toMatchObject({ code: 'already_answered', message: expect.stringContaining('by the boss: deny') });
  expect(await boss.result(task)).toMatchObject({ status: 'succeeded', warnings: [expect.stringContaining('denied')] });
  expect(await decisions(task)).toMatchObject([{ decision: 'deny', by: 'boss', reason: 'Not now.' }]);
  expect(existsSync(join(project, 'made'))).toBe(false);
});

test.each(['claude', 'codex', 'scripted'])('a boss answers a question of %s by its text', async (provider) => {
  const { boss } = await office();
  const task = await boss.start('[[ask Which colour? | Red | Blue]] [[result]]', { provider });
  const prompt = await boss.prompt(task);
  expect(prompt.questions).toMatchObject([
    { question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] },
  ]);
  expect((await boss.refusal('answer_prompt', { ...prompt.ids, decision: 'allow' })).message).toContain(
    '"Which colour?" has no answer',
  );
  await boss.call('answer_prompt', { ...prompt.ids, answers: { 'Which colour?': 'Blue' } });
  expect((await boss.result(task)).output).toContain('Blue');
});

test('a prompt that its seat withdraws can no longer be answered', async () => {
  const { boss, decisions } = await office();
  const task = await boss.start('[[withdraw 200 touch made]] [[sleep 600000]]');
  await expect.poll(() => decisions(task)).toMatchObject([{ decision: 'withdrawn' }]);
  const [{ prompt_id }] = await decisions(task);
  const refusal = await boss.refusal('answer_prompt', {
    invocation_id: task.invocation_id,
    prompt_id,
    decision: 'allow',
  });
  expect(refusal.code).toBe('prompt_closed');
  expect(await boss.look(task)).not.toHaveProperty('prompts');
});

test('with approvals left to the person, neither a boss, a script nor a seat can answer', async () => {
  const { boss, script, person, decisions, configure } = await office({ approvals: 'user' });
  const task = await boss.start('[[run /bin/echo ran]] [[result]]');
  const woken = await boss.call('wait');
  const [{ prompt_id, answerable }] = woken.updates[0].prompts;
  expect(answerable).toBe(false);
  expect(woken.next).toContain('seatmux prompts');

  const answer = { invocation_id: task.invocation_id, prompt_id, decision: 'allow' };
  expect((await boss.refusal('answer_prompt', answer)).code).toBe('user_approval_required');
  expect((await boss.refusal('start_agent', boss.task('x', { approvals: 'either' }))).code).toBe('invalid_argument');
  expect((await boss.refusal('start_agent', boss.task('x', { provider_options: { approvals: 'either' } }))).code).toBe(
    'invalid_argument',
  );
  expect(await script(['allow', prompt_id])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('user_approval_required'),
  });
  configure({ approvals: 'user', providers: { scripted: { tier: 'full' } } });
  const seat = await boss.run(`[[run ${command.join(' ')} allow ${prompt_id} </dev/tty]] [[result]]`);
  expect(seat.output).toContain('nested_dispatch');

  expect(await decisions(task)).toEqual([]);
  expect((await person(['allow', prompt_id.slice(0, 5)]).exited).exitCode).toBe(0);
  expect((await boss.result(task)).output).toContain('ran');
  expect(await decisions(task)).toMatchObject([{ decision: 'allow', by: 'user' }]);
});

test('the person sees a secret in a prompt; bosses, scripts and the stored history do not', async () => {
  ownSupervisor();
  const { anotherBoss, env, project, person, script, seatmuxHome } = await office();
  const secret = 'correct-horse-battery';
  const boss = await anotherBoss({ env: { ...env, DEPLOY_TOKEN: secret } });
  writeFileSync(join(project, 'deploy'), `curl -u me:${secret} example.com`);
  // The seat reads the secret from a file. The brief does not contain it.
  const task = await boss.start('[[run /bin/cat deploy]]');
  await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'allow' });
  await boss.result(task);
  const files = readdirSync(seatmuxHome, { recursive: true }).map((name) => join(seatmuxHome, name));
  for (const file of files.filter((each) => statSync(each).isFile()))
    expect(readFileSync(file, 'latin1')).not.toContain(secret);

  const asking = await boss.start(`[[run /bin/echo ${secret} >sent]]`);
  const prompt = await boss.prompt(asking);
  expect(JSON.parse(prompt.tool_input).command).toBe('/bin/echo [masked] >sent');
  expect((await script(['prompts'])).stdout).toContain('echo [masked] >sent');
  await person(['prompts']).shows(`echo ${secret} >sent`);
  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  await boss.result(asking);
  expect(readFileSync(join(project, 'sent'), 'utf8')).toBe(`${secret}\n`);
  const { decisions, transcript, title } = JSON.parse((await script(['show', asking.invocation_id, '--json'])).stdout);
  expect(JSON.stringify([decisions, transcript, title])).not.toContain(secret);
});

test('a prompt too long for a reply says so, and can be read whole', async () => {
  const { boss } = await office();
  const long = `echo ${'x'.repeat(25_000)}; rm -r build`;
  const prompt = await boss.prompt(await boss.start(`[[run ${long}]]`));
  expect(prompt.tool_input_truncated).toBe(true);
  const { output } = await boss.call('read_conversation', { message_id: prompt.prompt_id });
  expect(JSON.parse(output).command).toBe(long);
});

test.each(['claude', 'codex', 'scripted'])(
  '%s edits its own folder unasked in the auto tier, but not in ask',
  async (provider) => {
    const { boss, configure, decisions, home } = await office();
    const inside = await boss.run('[[write a.txt hi]]', { provider });
    expect(inside.files_changed).toEqual(['a.txt']);
    expect(await decisions(inside)).toMatchObject([{ decision: 'allow', by: 'supervisor' }]);
    const { session_id } = inside;

    const outside = await boss.start(`[[write ${home}/b.txt hi]]`, { session_id });
    await boss.call('answer_prompt', { ...(await boss.prompt(outside)).ids, decision: 'deny' });
    await boss.result(outside);
    expect(existsSync(join(home, 'b.txt'))).toBe(false);

    configure({ providers: { [provider]: { tier: 'ask' } } });
    expect((await boss.prompt(await boss.start('[[write c.txt hi]]', { session_id }))).tool_input).toContain('c.txt');
  },
);

test.each([
  ['claude', 'enforced'],
  ['codex', 'enforced'],
  ['scripted', 'requested'],
])('a read-only %s task writes nothing and asks nobody', async (provider, read_only) => {
  const { boss } = await office({ providers: { [provider]: { tier: 'full' } } });
  const result = await boss.run('[[write a.txt hi]]', { provider, access: 'read' });
  expect(result).toMatchObject({ status: 'succeeded', read_only, files_changed: [] });
});
