import { describe, expect, test } from 'vitest';
import { openHistory } from '../../src/store/migrations.ts';
import { Cooldowns } from '../../src/core/roster/cooldowns.ts';
import { resetTimeIn } from '../../src/core/roster/reset-time.ts';
import { office } from '../support/office.ts';
import { scriptedSeat } from '../support/sandbox.ts';

const refusalOf = async (boss, more = {}) => (await boss.raw('start_agent', boss.task('x', more))).structuredContent;

test('a quota cools its model down until the reset, through a restart, and the boss learns at once what to use instead', async () => {
  const { boss, script, json } = await office({
    providers: { spare: { protocol: 'acp', command: scriptedSeat } },
    posts: {
      'worker-hard': { provider: 'scripted', model: 'large' },
      'explorer-hard': { provider: 'spare', model: 'large' },
    },
  });
  const post = { provider: undefined, seat: 'worker-hard' };
  const replacement = { provider: 'spare', provider_options: { model: 'large' }, access: 'write' };
  expect(await boss.run('[[fail 429 Individual quota reached. Resets in 2h39m52s.]]', post)).toMatchObject({
    status: 'blocked',
    replacement,
  });
  await script(['stop']);

  expect(await refusalOf(boss, post)).toMatchObject({ error: { code: 'provider_cooling_down' }, replacement });
  expect((await boss.call('list_members')).orchestration.seats['worker-hard']).toMatchObject({
    available: false,
    replacement,
  });
  const [{ since, until }] = await json('cooldown');
  expect(Date.parse(until) - Date.parse(since)).toBe((2 * 3600 + 39 * 60 + 52) * 1000);
  expect((await boss.run('x', replacement)).status).toBe('succeeded');
  expect((await boss.run('x', { provider_options: { model: 'small' } })).status).toBe('succeeded');

  expect((await boss.call('clear_provider_cooldown', { provider: 'scripted', model: 'small' })).cleared).toEqual([]);
  expect((await boss.call('clear_provider_cooldown', { provider: 'scripted' })).cleared).toMatchObject([
    { model: 'large' },
  ]);
  expect((await boss.run('x', post)).status).toBe('succeeded');
});

test("a real CLI's own message gives the reset time", async () => {
  const { boss, json } = await office();
  await boss.run('[[fail 429 limit reached, resets in 3 hours]]', { provider: 'claude' });
  const [{ provider, since, until }] = await json('cooldown');
  expect([provider, Date.parse(until) - Date.parse(since)]).toEqual(['claude', 3 * 3_600_000]);
});

test('a failed login binds only the bosses of the host that met it', async () => {
  const { boss, anotherBoss, script } = await office();
  await boss.run('[[fail 401]]');
  expect((await (await anotherBoss({ name: 'another-host' })).run('x')).status).toBe('succeeded');
  expect(await refusalOf(await anotherBoss())).toMatchObject({
    error: { code: 'provider_cooling_down' },
    replacement: { provider: 'claude' },
  });
  expect((await script(['cooldown'])).stdout).toMatch(
    /scripted +all +bosses in test-host +when cleared +invalid_api_key/,
  );
  expect((await script(['cooldown', '--clear'])).stdout).toBe('Cleared: scripted.');
  expect((await boss.run('x')).status).toBe('succeeded');
});

test("the person's own dispatch ignores a cooldown, and its success clears it", async () => {
  const { boss, person, script } = await office();
  await boss.run('[[fail 402]]');
  expect((await script(['run', 'scripted', 'x'])).stderr).toContain('provider_cooling_down');
  expect((await person(['run', 'scripted', 'x']).exited).exitCode).toBe(0);
  expect((await boss.run('x')).status).toBe('succeeded');
});

test('a queued task meets a cooldown that began while it waited', async () => {
  const { boss } = await office({ max_running: 1 });
  const prompt = await boss.prompt(await boss.start('[[run true]] [[fail 402]]'));
  const queued = await boss.start('x', { queue: true });
  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  expect(await boss.result(queued)).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining('cooling down') },
    replacement: { provider: 'claude' },
  });
});

test('billing lasts 30 minutes, a quota 8 days at most, and one with no known reset not at all', async () => {
  let now = 0;
  const cooldowns = new Cooldowns(await openHistory(':memory:'), () => now);
  const boss = { kind: 'boss', host: 'claude' };
  await cooldowns.noteBlock({ provider: 'a' }, boss, { code: 'billing_error', message: '' });
  await cooldowns.noteBlock({ provider: 'b' }, boss, { code: 'insufficient_quota', message: 'Try again in 30 days.' });
  await cooldowns.noteBlock({ provider: 'c' }, boss, { code: 'insufficient_quota', message: 'Try again later.' });
  const coolingAfter = (minutes) => ((now = minutes * 60_000), cooldowns.all().map(({ provider }) => provider));
  expect([29, 30, 8 * 24 * 60 - 1, 8 * 24 * 60].map(coolingAfter)).toEqual([['a', 'b'], ['b'], ['b'], []]);
});

describe('reset times', () => {
  const now = new Date(2026, 11, 25, 16, 0).getTime();
  const minutes = (count) => now + count * 60_000;

  test.each([
    ['Individual quota reached. Resets in 2h39m52s.', now + 9_592_000],
    ['You’ve hit your usage limit. Try again in 2 days 3 hours 5 minutes.', minutes(51 * 60 + 5)],
    ['Rate limit reached. Please try again in 1.5s.', now + 1500],
    ['Please try again in 20ms.', now + 20],
    ['You’ve hit your usage limit. Try again at 5:45 PM.', minutes(105)],
    ['You’ve hit your usage limit. Try again at 9:00 AM.', minutes(17 * 60)],
    ['Upgrade to Pro, or try again at Dec 27th, 2026 4:00 PM.', minutes(48 * 60)],
    ['5-hour limit reached ∙ resets 6pm', minutes(120)],
    ['Weekly limit reached · resets Dec 28, 3pm (Asia/Shanghai)', Date.parse('2026-12-28T07:00Z')],
    ['Your limit will reset at 2026-12-27T08:00:00Z', Date.parse('2026-12-27T08:00Z')],
    [`Claude AI usage limit reached|${minutes(60) / 1000}`, minutes(60)],
    ['{"type":"usage_limit_reached","resets_in_seconds":600}', minutes(10)],
    ['Try again later.', undefined],
    ['exceeded retry limit, last status: 429 Too Many Requests', undefined],
    ['rate_limit (HTTP 429): retry 1 of 4.', undefined],
  ])('%s', (message, time) => expect(resetTimeIn(message, now)).toBe(time));
});

test('when Claude Code is logged out, the advice names the keychain that a supervisor started over ssh lacks', async () => {
  const { boss } = await office({ providers: { claude: { env: { ANTHROPIC_API_KEY: '' } } } });
  expect((await boss.run('Hello', { provider: 'claude' })).error).toMatchObject({
    code: 'authentication_failed',
    message: expect.stringMatching(/macOS.*over ssh has no keychain.*`seatmux stop`/),
  });
});
