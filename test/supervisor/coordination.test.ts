import { expect, test } from 'vitest';
import { briefsOf, membersNamed, roundWhen, seatIn } from '../support/meeting.ts';
import { office } from '../support/office.ts';

const gate = { source: 'gate', answerable: false };

/** An office in which the person has cancelled the boss's task. */
async function afterCancel() {
  const opened = await office();
  const task = await opened.boss.start('[[run true]]');
  await opened.boss.prompt(task);
  await opened.person(['cancel', task.invocation_id]).exited;
  return { ...opened, session_id: (await opened.boss.result(task)).session_id };
}

test('a thread that the person cancelled goes on only when they agree, however often the boss tries', async () => {
  const { boss, person, script, home, session_id } = await afterCancel();
  async function tryAgain() {
    const task = await boss.start('[[say restarted]]', { session_id });
    const prompt = await boss.prompt(task);
    expect(prompt).toMatchObject({ ...gate, tool_input: expect.stringContaining('say restarted') });
    return prompt;
  }

  const denied = await tryAgain();
  expect((await boss.refusal('answer_prompt', { ...denied.ids, decision: 'allow' })).code).toBe(
    'user_approval_required',
  );
  expect((await boss.refusal('start_agent', boss.task('Meanwhile.', { session_id }))).code).toBe('seat_busy');
  await person(['deny', denied.prompt_id, '--reason', 'Leave it.']).exited;
  expect(await boss.result(denied.ids)).toMatchObject({
    status: 'blocked',
    error: { code: 'permission_denied', message: expect.stringContaining('Leave it.') },
  });
  await boss.call('cancel', { id: (await tryAgain()).ids.invocation_id });
  const interrupted = await tryAgain();
  await script(['stop', '--force']);
  expect((await boss.result(interrupted.ids)).status).toBe('interrupted');
  expect(briefsOf(home, session_id)).toHaveLength(1);

  const allowed = await tryAgain();
  await person(['allow', allowed.prompt_id]).exited;
  expect((await boss.result(allowed.ids)).output).toBe('restarted');
  expect((await boss.run('[[say unasked]]', { session_id })).output).toBe('unasked');
});

test('another boss and a script are held back too, and the person is not', async () => {
  const { boss, anotherBoss, person, json, project, session_id } = await afterCancel();
  const other = await anotherBoss();
  const task = await other.start('x', { session_id, provider: 'scripted', cwd: project });
  expect(await other.prompt(task)).toMatchObject(gate);
  await other.call('cancel', { id: task.invocation_id });

  const scripted = await json('run', 'scripted', 'x', '--resume', session_id, '--detach');
  expect(await other.prompt(scripted)).toMatchObject(gate);
  await other.call('cancel', { id: scripted.invocation_id });

  expect((await person(['run', 'scripted', 'x', '--resume', session_id]).exited).exitCode).toBe(0);
  expect((await boss.run('x', { session_id })).status).toBe('succeeded');
});

test('a member that the person cancelled waits for their yes in the next round', async () => {
  const { boss, person, project } = await office();
  const { group_id, round } = await boss.call('run_round', {
    members: membersNamed('a', 'b'),
    cwd: project,
    seats: ['a'],
    prompt: '[[ask Which? | One | Two]]',
  });
  const asks = (now) => seatIn(now, 'a').prompts;
  await person(['cancel', seatIn(await roundWhen(boss, round, asks), 'a').invocation_id]).exited;
  await roundWhen(boss, round);

  const { round: next } = await boss.call('run_round', { group_id, seats: ['a'], prompt: '[[say back]]' });
  const [prompt] = asks(await roundWhen(boss, next, asks));
  expect(prompt).toMatchObject(gate);
  await person(['allow', prompt.prompt_id]).exited;
  expect((await roundWhen(boss, next)).answers.a).toBe('back');
});

test('a silent task turns overdue, wakes a wait, and is left to run', async () => {
  const { boss } = await office();
  const task = await boss.start('[[sleep 600000]]', { expected_seconds: 1 });
  expect(task).not.toHaveProperty('overdue');
  expect(await boss.call('wait', { wait_seconds: 50 })).toMatchObject({
    reason: 'ready',
    updates: [{ status: 'running', overdue: true }],
    next: expect.stringContaining('overdue but still running'),
  });
});

test('a stop keeps an unreceived result, a half-written answer and word of a message that was not taken', async () => {
  const { boss, script } = await office({ max_running: 1 });
  const done = await boss.start('[[say whole]]');
  await expect.poll(async () => (await boss.look(done)).status).toBe('succeeded');
  const running = await boss.start('[[say half]] [[sleep 600000]]');
  await expect.poll(async () => (await boss.look(running)).activity.kind).toBe('text');
  const { invocation_id } = await boss.start('In line.', { queue: true });
  await boss.call('steer', { invocation_id, message: 'And this.' });
  await script(['cancel', done.invocation_id]);
  await script(['stop', '--force']);

  const { updates } = await boss.call('wait');
  const updateOn = (id) => updates.find((update) => update.invocation_id === id);
  expect(updateOn(done.invocation_id)).toMatchObject({ status: 'succeeded', output: 'whole' });
  expect(updateOn(running.invocation_id)).toMatchObject({ status: 'interrupted', output: 'half' });
  expect(updateOn(invocation_id)).toMatchObject({
    status: 'interrupted',
    steers: [{ message: 'And this.', taken: false }],
  });
});
