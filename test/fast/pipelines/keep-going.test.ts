import { expect, test } from 'vitest';
import { minutes, office, refusal, seconds } from '../support/office.ts';

const limited = (time = 10) => `Usage limit reached. Try again in ${time} minutes`;
const loggedOut = 'Invalid API key';

test('a rate-limited task waits as queued, wakes nobody, and goes on in its thread when the limit resets', async () => {
  const { boss, agents, pass } = await office();
  const task = await boss.start('Work', { keep_going: true });
  const { thread } = agents.of('ann').agent;
  await agents.of('ann').fail(limited());
  const until = new Date(Date.now() + 10 * minutes).toISOString();
  expect(await boss.wait()).toMatchObject({
    reason: 'wait_elapsed',
    updates: [{ status: 'queued', waiting: { on: 'quota', until } }],
  });
  await pass(9 * minutes);
  expect(agents.turns).toHaveLength(1);
  await pass(1 * minutes);
  expect(agents.of('ann')).toMatchObject({ agent: { thread }, brief: expect.stringMatching(/cut short[^]*Work/) });
  await agents.of('ann').end();
  expect(await boss.result(task)).toMatchObject({ outcome: 'unchecked', attempts_used: 1 });
});

test('with no reset time it backs off, and the setting turns it on unless the request says no', async () => {
  const { boss, agents, pass } = await office({ keep_going: true });
  await boss.start('Work');
  for (const pause of [15, 30, 60]) {
    await agents.of('ann').fail('Usage limit reached.');
    await pass((pause - 1) * seconds);
    expect(agents.working).toEqual([]);
    await pass(1 * seconds);
    expect(agents.working).toHaveLength(1);
  }
  const plain = await boss.start('Plain', { keep_going: false });
  await agents.turn('Plain').fail(limited());
  expect((await boss.result(plain)).status).toBe('blocked');
});

test('a provider that is cooling down is waited for, until the person clears it', async () => {
  const { boss, person, agents } = await office();
  await boss.start('First');
  await agents.of('ann').fail(limited());
  expect(await refusal(boss.start('Work', { attempts: 2 }))).toBe('provider_cooling_down');
  expect(await boss.look(await boss.start('Work', { keep_going: true }))).toMatchObject({ waiting: { on: 'quota' } });
  await person.request('clear_cooldown', { provider: 'ann' });
  expect(agents.turn('Work').isOpen).toBe(true);
});

test.for([loggedOut, 'Your credit balance is too low', 'The model broke.'])('%j still ends it', async (message) => {
  const { boss, agents } = await office();
  const task = await boss.start('Work', { keep_going: true });
  await agents.of('ann').fail(message);
  expect([(await boss.result(task)).reason, agents.turns.length]).toEqual(['finished', 1]);
});

test('a CLI that dies is resumed, but not for ever', async () => {
  const { boss, agents } = await office();
  const task = await boss.start('Work', { keep_going: true });
  while (agents.working[0]) await agents.working[0].die();
  expect([(await boss.result(task)).status, agents.turns.length, agents.threads.size]).toEqual(['failed', 4, 1]);
});

test('a thread that was never saved is replaced by a new one, with a warning', async () => {
  const { boss, agents } = await office();
  const task = await boss.start('Work', { keep_going: true });
  agents.threads.clear();
  await agents.of('ann').die();
  await agents.turn('Work').end();
  expect(await boss.result(task)).toMatchObject({
    outcome: 'unchecked',
    warnings: [expect.stringContaining('could not be resumed')],
  });
});

test("after a crash it waits for a client's environment, and no other boss supplies one", async () => {
  const { boss, otherBoss, person, agents, crash } = await office();
  const task = await boss.start('Work', { keep_going: true });
  const plain = await boss.start('Reviewed', { review: 'bob' });
  await crash();
  await otherBoss('second').wait();
  expect(await boss.look(task)).toMatchObject({ status: 'queued', waiting: { on: 'environment' } });
  expect([(await boss.look(plain)).status, agents.working]).toEqual(['interrupted', []]);
  person.caller.env = { ...person.caller.env, FROM: 'the room' };
  await person.request('watch');
  expect(agents.turn('Work').agent.child.command.env.FROM).toBe('the room');
  expect(agents.working).toHaveLength(1);
});

test('a timer survives a crash, waiting work holds up no upgrade, and a forced stop is no crash', async () => {
  const { boss, person, agents, crash, upgrade, pass } = await office();
  const first = await boss.start('First', { keep_going: true });
  await boss.start('Second', { after: [first.invocation_id] });
  await agents.of('ann').fail(limited());
  await crash();
  expect((await upgrade()).hasMadeWay()).toBe(true);
  await boss.wait();
  await pass(10 * minutes);
  expect(agents.working).toHaveLength(1);
  await person.request('stop', { force: true });
  expect((await boss.wait()).updates).toMatchObject([
    { status: 'interrupted' },
    { error: { code: 'dependency_failed' } },
  ]);
  expect(agents.working).toEqual([]);
});

test('a fallback takes over a blocked task in its worktree, with an account of the work so far', async () => {
  const { script, agents, useGit } = await office();
  useGit();
  const task = await script.start('Paint it', {
    worktree: true,
    land: true,
    fallback: ['bob', 'cat'],
    provider_options: { model: 'large' },
  });
  const first = agents.of('ann');
  first.write('half.txt');
  await first.say('The left side is done.');
  await first.fail(limited());
  await agents.of('bob').fail(loggedOut);
  const last = agents.of('cat');
  for (const text of ['Paint it', 'half.txt', 'The left side is done.']) expect(last.brief).toContain(text);
  expect([last.cwd, last.agent.model]).toEqual([first.cwd, 'small']);
  last.write('rest.txt');
  await last.end();
  expect(await script.result(task)).toMatchObject({
    ...{ provider: 'cat', session_id: last.agent.thread, attempts_used: 1 },
    ...{ files_changed: ['half.txt', 'rest.txt'], landed: { branch: 'main' } },
  });
});

test('a fallback takes no task that merely failed', async () => {
  const { script, agents } = await office();
  const task = await script.start('Work', { fallback: ['bob'] });
  await agents.of('ann').fail();
  expect([(await script.result(task)).status, agents.turns.length]).toEqual(['failed', 1]);
});

test('when no fallback can work, it waits for the seat whose limit resets first', async () => {
  const { script, agents, pass, configure } = await office();
  const task = await script.start('Work', { keep_going: true, fallback: ['bob', 'cat'] });
  await configure({ providers: { cat: { enabled: false } } });
  await agents.of('ann').fail(limited(5));
  await agents.of('bob').fail(limited(50));
  await pass(5 * minutes);
  await agents.of('ann').end();
  expect(await script.result(task)).toMatchObject({
    provider: 'ann',
    warnings: [expect.stringContaining('cat could not take over')],
  });
});

test("a reviewer's rate limit is waited out, and the work is not done again", async () => {
  const { script, agents, pass } = await office();
  const task = await script.start('Work', { keep_going: true, review: 'bob', fallback: ['cat'] });
  await agents.of('ann').end();
  await agents.of('bob').fail(limited());
  await pass(10 * minutes);
  await agents.of('bob').end('Verdict: pass');
  expect([(await script.result(task)).outcome, agents.turns.length]).toEqual(['passed', 3]);
});

test('after a crash nothing goes on under settings that cannot be read', async () => {
  const { boss, agents, crash, configure, pass } = await office({ tier: 'ask' });
  const task = await boss.start('Work', { keep_going: true });
  await configure({ max_running: 'many' });
  await crash();
  await boss.wait();
  expect([(await boss.look(task)).waiting, agents.working]).toEqual([{ on: 'settings' }, []]);
  await pass(60 * minutes);
  await configure({ max_running: 8 });
  expect(agents.working).toHaveLength(1);
});

test('a message is given a turn, even if only the check was left to do', async () => {
  const { boss, person, agents, crash } = await office({ tier: 'full' });
  const { invocation_id } = await boss.start('Work', { keep_going: true, check: 'make' });
  await agents.of('ann').end();
  await crash();
  await person.request('steer', { invocation_id, message: 'Add a test' });
  expect((await boss.wait()).reason).toBe('ready');
  expect(agents.turn('Add a test').isOpen).toBe(true);
});

test('every seat that takes over or comes back has the whole of each message, and the soonest goes on', async () => {
  const { script, agents, pass } = await office();
  const { invocation_id } = await script.start('Work', { keep_going: true, fallback: ['bob', 'cat'] });
  await agents.of('ann').fail(limited(5));
  const message = `${'Long. '.repeat(200)}The middle. ${'Long. '.repeat(200)}`;
  await script.request('steer', { invocation_id, message });
  await agents.of('bob').fail(limited(20));
  await agents.of('cat').say('By the last seat');
  await agents.of('cat').fail(limited(50));
  await pass(5 * minutes);
  for (const name of ['cat', 'ann']) expect(agents.of(name).brief).toContain(message);
  expect(agents.of('ann').brief).toContain('By the last seat');
  await agents.of('ann').fail(limited(600));
  await pass(15 * minutes);
  expect(agents.working).toEqual([agents.of('bob')]);
});

test('keep_going waits out no cooldown that would not end', async () => {
  const { boss, agents } = await office({ keep_going: true });
  await boss.start('First');
  await agents.of('ann').fail(loggedOut);
  expect(await refusal(boss.start('Work'))).toBe('provider_cooling_down');
});

test('no thread of a pipeline takes a follow-up, not even one that a fallback has left', async () => {
  const { script, agents } = await office();
  await script.start('Work', { keep_going: true, fallback: ['bob'] });
  await agents.of('ann').fail('Usage limit reached.');
  expect(await refusal(script.start('More', { session_id: agents.of('ann').agent.thread }))).toBe('seat_busy');
});

test('it waits while the person holds its seat', async () => {
  let supervisor;
  const { boss, agents, pass, settle } = await office({}, (wired) => (supervisor = wired));
  const task = await boss.start('Work', { keep_going: true });
  await agents.of('ann').fail(limited());
  const handBack = supervisor.takenOver.take(await supervisor.tasks.findWorking(task.invocation_id));
  await pass(20 * minutes);
  expect(await boss.look(task)).toMatchObject({ waiting: { on: 'seat' }, taken_over: 'held' });
  handBack(true);
  supervisor.events.emit('screens');
  await settle();
  expect(agents.working).toHaveLength(1);
});

test('work that only a cooldown has met is still new work to the daily cost', async () => {
  const { boss, person, agents, pass } = await office({ daily_cost_usd: 1 });
  await boss.start('First');
  await agents.of('ann').fail(limited());
  await boss.start('Work', { keep_going: true });
  await boss.start('Costly', { provider: 'bob' });
  await agents.of('bob').spend(1, 1, 50);
  await pass(10 * minutes);
  expect([await person.request('prompts'), agents.sent('Work')]).toMatchObject([[{ source: 'budget' }], []]);
});
