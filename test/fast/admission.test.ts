import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { minutes, office, refusal } from './support/office.ts';

test('a refused task leaves no record, process or slot behind', async () => {
  const providers = { bob: { enabled: false }, cat: { models: ['small'] } };
  const { boss, otherBoss, agents, failWrites } = await office({ max_running: 1, providers });
  const refused = {
    unknown_provider: { provider: 'nobody' },
    provider_disabled: { provider: 'bob' },
    provider_not_installed: { provider: 'codex' },
    model_not_allowed: { provider: 'cat', provider_options: { model: 'large' } },
    invalid_cwd: { cwd: '/no/such/folder' },
    not_a_repository: { worktree: true },
    not_found: { session_id: 'unknown' },
  };
  for (const [code, more] of Object.entries(refused)) expect(await refusal(boss.start('Refused', more))).toBe(code);
  expect(await refusal(otherBoss('inside', 'ann').start('Refused'))).toBe('host_cli_excluded');
  failWrites();
  expect(await refusal(boss.start('Refused'))).toBe('state_write_failed');
  failWrites(false);

  expect([await boss.request('cards'), agents.processes]).toEqual([[], []]);
  expect((await boss.start('Accepted')).status).toBe('running');
});

test('a request that is sent again gets the same task, also after a crash', async () => {
  const { boss, agents, crash } = await office();
  const send = async () => (await boss.start('Once', { request_id: 'same' })).invocation_id;
  const ids = await Promise.all([send(), send()]);
  await crash();
  expect(new Set([...ids, await send()]).size).toBe(1);
  expect(agents.turns).toHaveLength(1);
});

test('queued tasks start in order, as slots come free or are added', async () => {
  const { boss, agents, configure } = await office({ max_running: 1 });
  await boss.start('Job A');
  expect(await refusal(boss.start('Impatient'))).toBe('too_many_running');
  const dropped = await boss.start('Dropped', { queue: true });
  for (const brief of ['Job B', 'Job C', 'Job D']) await boss.start(brief, { queue: true });
  await boss.cancel(dropped);
  expect(await boss.request('status')).toMatchObject({ running: 1, queued: 3 });

  await agents.turn('Job A').end();
  expect(agents.working).toEqual([agents.turn('Job B')]);
  await configure({ max_running: 2 });
  expect(agents.working).toEqual([agents.turn('Job B'), agents.turn('Job C')]);
});

test('a queued task meets the settings that hold when its turn comes', async () => {
  const { boss, agents, configure } = await office({ max_running: 1, providers: { cat: { tier: 'full' } } });
  await boss.start('Job A');
  const disabled = await boss.start('Job B', { provider: 'bob', queue: true });
  const narrowed = await boss.start('Job C', { provider: 'cat', tier: 'full', queue: true });
  await boss.start('Job D', { queue: true });
  await configure({ providers: { ann: { models: ['large'] }, bob: { enabled: false } } });
  await agents.turn('Job A').end();

  expect(await boss.result(disabled)).toMatchObject({ status: 'failed', replacement: { provider: 'ann' } });
  expect((await boss.result(narrowed)).error?.message).toContain('narrowed');
  expect(agents.turns).toHaveLength(2);
  expect(agents.turn('Job D').agent.model).toBe('large');
});

test('broken settings refuse new work, and let running work finish', async () => {
  const { boss, agents, home } = await office();
  const task = await boss.start('Job A');
  writeFileSync(home.settings, '{');
  expect(await refusal(boss.start('Job B'))).toBe('settings_invalid');
  await agents.turn('Job A').end();
  expect((await boss.result(task)).status).toBe('succeeded');
});

test('a seat takes one task at a time, and a queued task reserves it', async () => {
  const { boss } = await office({ max_running: 1 });
  const { session_id } = await boss.run('Job A');
  const running = await boss.look(await boss.start('Job B'));
  const followUp = (session_id?: string) => refusal(boss.start('More', { session_id, queue: true }));
  expect(await followUp(running.session_id)).toBe('seat_busy');
  expect((await Promise.all([followUp(session_id), followUp(session_id)])).sort()).toEqual(['accepted', 'seat_busy']);
});

test("a follow-up keeps its seat's provider, folder, role and model, but not its access", async () => {
  const { boss, otherBoss, project, crash } = await office();
  const first = { provider: 'bob', role: 'scout', access: 'read', provider_options: { model: 'large' } } as const;
  const { session_id } = await boss.run('Job A', first);
  await crash();
  const second = await boss.run('Job B', { session_id });
  expect(second).toMatchObject({ session_id, provider: 'bob', cwd: project, role: 'scout', model: 'large' });
  expect(second.read_only).toBeUndefined();
  expect(await refusal(boss.start('Job C', { session_id, provider: 'ann' }))).toBe('provider_mismatch');
  expect(await refusal(otherBoss('second').start('Job C', { session_id }))).toBe('invalid_argument');
});

test('a warm process serves a follow-up on the same terms, until its time is up', async () => {
  const { boss, agents, pass } = await office({ keep_warm_seconds: 120 });
  const { session_id } = await boss.run('Job A');
  await pass(1.9 * minutes);
  await boss.run('Job B', { session_id });
  expect(agents.processes).toHaveLength(1);
  await boss.run('Job C', { session_id, access: 'read' });
  expect(agents.alive).toEqual([agents.processes[1]]);
  await pass(2 * minutes);
  expect(agents.alive).toEqual([]);
});

test('a wider tier waits for the person, without a slot, and holds for one task', async () => {
  const { boss, person, agents } = await office({ max_running: 1 });
  const denied = await boss.start('Job A', { tier: 'full' });
  expect(await refusal(boss.answer('allow'))).toBe('user_approval_required');
  await boss.run('Meanwhile');
  await person.answer('deny');
  expect(await boss.result(denied)).toMatchObject({ status: 'blocked', error: { code: 'permission_denied' } });
  expect(agents.sent('Job A')).toEqual([]);

  const allowed = await boss.start('Job B', { tier: 'full' });
  await person.answer('allow');
  expect((await agents.turn('Job B').askToRun('make')).answer).toBe('allow');
  await agents.turn('Job B').end();
  await boss.start('Job C', { session_id: (await boss.result(allowed)).session_id });
  expect((await agents.turn('Job C').askToRun('make')).answer).toBeUndefined();
});

test('a boss restarts what the person cancelled only when the person agrees, however often it asks', async () => {
  const { boss, person, agents } = await office();
  const { session_id } = await boss.look(await boss.start('Job A'));
  await boss.cancel((await boss.request('cards'))[0]!);
  await person.cancel(await boss.start('Job B', { session_id }));
  expect(agents.turns).toHaveLength(2);

  await boss.cancel(await boss.start('Job C', { session_id }));
  await boss.start('Job C', { session_id });
  await person.answer('deny');
  await boss.start('Job C', { session_id });
  expect(agents.sent('Job C')).toEqual([]);
  await person.answer('allow');
  await agents.turn('Job C').end();
  expect((await boss.run('Job D', { session_id })).status).toBe('succeeded');
});

test('a quota error holds a provider back until the time that it names, also across a crash', async () => {
  const { boss, agents, pass, crash } = await office();
  const task = await boss.start('Job A');
  await agents.turn('Job A').fail('Usage limit reached. Try again in 10 minutes.');
  const { updates } = await boss.wait({ ids: [task.invocation_id], wait_seconds: 60 });
  expect(updates).toMatchObject([{ error: { code: 'insufficient_quota' }, replacement: { provider: 'bob' } }]);
  await crash();
  await pass(9 * minutes);
  expect(await refusal(boss.start('Job B'))).toBe('provider_cooling_down');
  await pass(1 * minutes);
  expect(await refusal(boss.start('Job B'))).toBe('accepted');
});

test("a failed login holds back only its own host, until the person's task succeeds", async () => {
  const { boss, otherBoss, person, agents, pass } = await office();
  await boss.start('Job A');
  await agents.turn('Job A').fail('Not logged in.');
  await pass(600 * minutes);
  expect((await otherBoss('second').run('Job B')).status).toBe('succeeded');
  expect(await refusal(boss.start('Job C'))).toBe('provider_cooling_down');
  await person.run('Job D');
  expect(await refusal(boss.start('Job C'))).toBe('accepted');
});

test.for([{}, { keep_going: true }])(
  'a start that is sent again gets its task, though the settings broke meanwhile: %o',
  async (more) => {
    const { boss, configure } = await office();
    const request = { request_id: 'sent-twice', ...more };
    const { invocation_id } = await boss.start('Job', request);
    await configure({ max_running: 'many' });
    expect(await boss.start('Job', request)).toMatchObject({ invocation_id });
    expect(await refusal(boss.start('Another job'))).toBe('settings_invalid');
  },
);
