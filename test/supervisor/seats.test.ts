import { rmSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { living, notingPids, pidsIn, untilGone } from '../support/processes.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

/** An office that notes the pid of every process that a provider starts. */
async function notingOffice(provider = 'scripted', settings = {}) {
  const opened = await office();
  const file = join(opened.root, 'pids');
  const command = notingPids(file, provider === 'scripted' ? scriptedSeat : [provider]);
  opened.configure({ ...settings, providers: { [provider]: { command } } });
  return { ...opened, pids: (count) => pidsIn(file, count) };
}

test.each(['claude', 'codex', 'scripted'])(
  'a warm %s serves a follow-up, and makes way for one with another model',
  async (provider) => {
    const { boss, pids, project } = await notingOffice(provider);
    const { session_id } = await boss.run('[[say one]]', { provider, role: 'adviser' });
    const second = await boss.run('[[say two]]', { session_id });
    expect(second).toMatchObject({ session_id, provider, cwd: project, role: 'adviser', output: 'two' });
    expect(second.defaults_applied).toHaveLength(3);
    expect(await living(await pids(1))).toHaveLength(1);

    const model = { claude: 'haiku', codex: 'other-model', scripted: 'large' }[provider];
    const third = await boss.run('[[history]]', { session_id, provider_options: { model } });
    expect(third).toMatchObject({ session_id, model, output: expect.stringMatching(/\[say one\][^]*\[say two\]/) });
    const [, fresh] = await pids(2);
    expect(await living(await pids(2))).toEqual([fresh]);
  },
);

test('of two tasks that reach one thread together, one runs and the other finds the seat busy', async () => {
  const { boss } = await office();
  const { session_id } = await boss.run('x');
  const replies = await Promise.all([1, 2].map(() => boss.raw('start_agent', { session_id, prompt: '[[run true]]' })));
  expect(replies.map(({ structuredContent: reply }) => reply.error?.code ?? reply.status).sort()).toEqual([
    'running',
    'seat_busy',
  ]);
  expect((await boss.refusal('start_agent', { session_id, prompt: 'x', provider: 'codex' })).code).toBe(
    'provider_mismatch',
  );
});

test("a warm seat is not reused under another environment or access, though a shell's noise does not count", async () => {
  ownSupervisor();
  const { boss, anotherBoss, env, pids } = await notingOffice();
  const { session_id } = await boss.run('x');
  const sameChat = (more) => anotherBoss({ env: { ...env, SEATMUX_HOST_SESSION_ID: 'first-chat', ...more } });
  await (await sameChat({ SHLVL: '3', OLDPWD: '/' })).run('x', { session_id });
  await pids(1);
  await boss.run('x', { session_id, access: 'read' });
  await pids(2);
  await (await sameChat({ NEW_KEY: 'y' })).run('x', { session_id, access: 'read' });
  await pids(3);
});

test('a follow-up resumes from cold when the warm process has died', async () => {
  const { boss, pids } = await notingOffice();
  const { session_id } = await boss.run('[[say one]]');
  const [pid] = await pids(1);
  process.kill(pid, 'SIGKILL');
  await untilGone([pid]);
  expect((await boss.run('[[history]]', { session_id })).output).toContain('[say one]');
});

test('warm seats leave oldest first past max_running, and all of them after keep_warm_seconds', async () => {
  const { boss, pids } = await notingOffice('scripted', { max_running: 1 });
  await boss.run('x');
  await boss.run('x');
  const [oldest, newest] = await pids(2);
  await untilGone([oldest]);
  expect(await living([newest])).toEqual([newest]);

  const brief = await notingOffice('scripted', { keep_warm_seconds: 0.1 });
  await brief.boss.run('x');
  await untilGone(await brief.pids(1));
});

test.each(['claude', 'codex', 'scripted'])(
  'a thread that %s does not know fails, and never opens blank',
  async (provider) => {
    const { boss, project } = await office();
    const result = await boss.run('[[say blank]]', {
      provider,
      cwd: project,
      session_id: '01a2ae17-55ce-7e30-8803-c3690a348e94',
    });
    expect(result.status).toBe('failed');
    expect(result).not.toHaveProperty('output');
    expect(result).not.toHaveProperty('session_id');
  },
);

test.each(['claude', 'codex', 'scripted'])(
  'cancelling a %s task denies its prompt, and its thread can go on',
  async (provider) => {
    const { boss, decisions, pids } = await notingOffice(provider);
    const task = await boss.start('[[run touch never]]', { provider });
    await boss.prompt(task);
    const { invocation } = await boss.call('cancel', { id: task.invocation_id });
    expect(invocation).toMatchObject({
      status: 'cancelled',
      cancelled_by: 'boss',
      error: { code: 'cancelled' },
      files_changed: [],
    });
    expect(await living(await pids(1))).toEqual([]);
    expect(await decisions(task)).toMatchObject([{ decision: 'deny', by: 'boss' }]);
    expect((await boss.call('cancel', { id: task.invocation_id })).invocation).toEqual(invocation);
    expect((await boss.call('wait')).reason).toBe('nothing_pending');
    expect((await boss.run('[[history]]', { session_id: invocation.session_id })).output).toContain(
      '[run touch never]',
    );
  },
);

test('past the cap a task is refused, or waits its turn in line', async () => {
  ownSupervisor();
  const { boss, json } = await office({ max_running: 1 });
  const idle = await boss.run('x');
  const holder = await boss.start('[[run true]]');
  const prompt = await boss.prompt(holder);
  expect((await boss.refusal('start_agent', boss.task('x'))).code).toBe('too_many_running');

  const first = await boss.start('[[write order 1]]', { queue: true, session_id: idle.session_id });
  const dropped = await boss.start('[[write dropped x]]', { queue: true });
  const last = await boss.start('[[write order 2]]', { queue: true });
  expect([first.status, last.status]).toEqual(['queued', 'queued']);
  expect(await json('status')).toMatchObject({ running: 1, queued: 3, prompts: 1 });
  expect((await boss.refusal('start_agent', { prompt: 'x', queue: true, session_id: idle.session_id })).code).toBe(
    'seat_busy',
  );
  expect((await boss.call('cancel', { id: dropped.invocation_id })).invocation.status).toBe('cancelled');

  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  expect((await boss.result(last)).files_changed).toEqual(['order']);
  const [lastCard, , firstCard] = await json('ls');
  expect(lastCard.started_at).toBeGreaterThanOrEqual(firstCard.ended_at);
});

test('a queued task starts when the cap is raised, and meets the settings and its folder as they then are', async () => {
  const { boss, configure, root } = await office({ max_running: 1 });
  const cwd = join(root, 'short-lived');
  mkdirSync(cwd);
  await boss.prompt(await boss.start('[[run true]]'));
  const homeless = await boss.start('x', { queue: true, cwd });
  const narrowed = await boss.start('[[write a.txt x]]', { queue: true });
  rmSync(cwd, { recursive: true });
  configure({ max_running: 2, providers: { scripted: { tier: 'ask' } } });
  expect((await boss.result(homeless)).error).toMatchObject({
    code: 'launch_error',
    message: expect.stringContaining('does not exist'),
  });
  expect((await boss.prompt(narrowed)).tool_input).toContain('a.txt');
});

test.for([
  ['a crash', 'interrupted', async ({ supervisorPid }) => process.kill(await supervisorPid(), 'SIGKILL')],
  ['a forced stop', 'interrupted', ({ script }) => script(['stop', '--force'])],
  ['a cancel', 'cancelled', ({ boss }, id) => boss.call('cancel', { id })],
])('after %s, a queued task says that it had not started and changed no file', async ([, status, end]) => {
  ownSupervisor();
  const opened = await office({ max_running: 1 });
  const { boss } = opened;
  await boss.prompt(await boss.start('[[write other.txt x]] [[run true]]'));
  const queued = await boss.start('[[write a.txt x]]', { queue: true });
  await end(opened, queued.invocation_id);

  const result = await boss.result(queued);
  expect(result.error.message).toMatch(/not (yet )?started/);
  expect(result.error.message).not.toMatch(/remain/);
  expect(result).toMatchObject({ status, files_changed: [] });
  expect((result.warnings ?? []).join('\n')).not.toMatch(/file/i);
});
