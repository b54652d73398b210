import { expect, test } from 'vitest';
import { office, refusal } from './support/office.ts';

const seats = ['ann', 'bob'];

async function meeting({ review = false, opener = 'person' } = {}) {
  const opened = await office();
  const { person, agents, project } = opened;
  const members = seats.map((id) => ({ id, provider: id }));
  const { group_id } = await opened[opener].request('round', { members, cwd: project, review });
  const begin = (more = {}) => person.request('round', { group_id, prompt: 'Redis?', seats, ...more });
  const timeline = () => person.request('timeline', { group_id, since_round: 0 });
  const statuses = async () => (await timeline()).rounds.map(({ status }) => status);
  const answerAll = async (text: string) => {
    for (const member of seats) await agents.of(member).end(`${text} of ${member}`);
  };
  return { ...opened, group_id, begin, timeline, statuses, answerAll };
}

test('the supervisor holds the rounds that were asked for by itself, and then no more', async () => {
  const { agents, begin, timeline, statuses, answerAll } = await meeting();
  await begin({ rounds: 3, instructions: { bob: 'Only at first' } });
  await answerAll('First');
  expect(agents.of('bob').brief).toMatch(/First of ann[^]*Weigh the other answers[^]*round 2/);
  expect(agents.of('bob').brief).not.toContain('Only at first');
  expect((await timeline()).rounds.at(-1)).toMatchObject({ status: 'running', rounds_left: 1 });
  await answerAll('Second');
  await answerAll('Third');
  expect([await statuses(), agents.working]).toEqual([['finished', 'finished', 'finished'], []]);
});

test('a round that loses one member goes on, and one that loses all stops the rest', async () => {
  const { agents, begin, statuses } = await meeting();
  await begin({ rounds: 4 });
  await agents.of('ann').end();
  await agents.of('bob').fail();
  for (const member of seats) await agents.of(member).fail();
  expect([await statuses(), agents.working]).toEqual([['finished', 'failed'], []]);
});

test('a cancel stops the rest, and so does a cancel of everything', async () => {
  const { person, agents, group_id, begin, statuses, settle } = await meeting();
  await begin({ rounds: 3 });
  await agents.of('ann').end();
  await person.request('cancel', { id: group_id });
  await begin({ rounds: 3 });
  await agents.of('ann').end();
  await person.request('cancel_all');
  await settle();
  expect([await statuses(), agents.working]).toEqual([['cancelled', 'cancelled'], []]);
});

test('the next round waits for the review, also through an upgrade', async () => {
  const { person, group_id, begin, statuses, answerAll, upgrade, settle } = await meeting({ review: true });
  await begin({ rounds: 2 });
  await answerAll('First');
  expect((await upgrade()).hasMadeWay()).toBe(true);
  expect(await statuses()).toEqual(['running']);
  await person.request('decide', { round_id: `${group_id}-r1`, decisions: { ann: 'publish', bob: 'private' } });
  await settle();
  expect(await statuses()).toEqual(['finished', 'running']);
});

test('where the rest cannot start, the finished round says why', async () => {
  const { agents, begin, timeline, answerAll, crash, configure } = await meeting();
  await begin({ rounds: 2 });
  await agents.of('ann').end();
  await crash();
  expect((await timeline()).rounds).toMatchObject([{ status: 'finished', stopped: 'The supervisor was stopped.' }]);

  await begin({ rounds: 2 });
  await configure({ max_running: 'many' });
  await answerAll('Second');
  expect((await timeline()).rounds.slice(1)).toMatchObject([{ stopped: expect.stringContaining('max_running') }]);
  expect(agents.working).toEqual([]);
});

test('a boss hears of each round that follows in its meeting', async () => {
  const { boss, begin, answerAll } = await meeting({ opener: 'boss' });
  await begin({ rounds: 2 });
  await boss.wait();
  await answerAll('First');
  expect((await boss.wait()).entered).toMatchObject([{ kind: 'task', round: 2, by: 'user' }]);
});

test('a number of rounds is refused past its limit, and without seats', async () => {
  const { begin } = await meeting();
  expect(await refusal(begin({ rounds: 11 }))).toBe('invalid_argument');
  expect(await refusal(begin({ rounds: 2, seats: [] }))).toBe('invalid_argument');
  expect(await refusal(begin({ rounds: 10 }))).toBe('accepted');
});

test("a timeline has each answer's gist, time and cost, and a sum counts a replaced try", async () => {
  const { person, agents, group_id, begin, timeline, pass } = await meeting();
  await begin();
  await agents.of('bob').spend(10, 10, 0.5);
  await agents.of('bob').fail();
  await person.request('round', { group_id, retry_seats: ['bob'] });
  await pass(7000);
  await agents.of('ann').spend(10, 10, 0.25);
  await agents
    .of('ann')
    .end('# Verdict\n\n```\ncode\n```\n- **Yes**, with a [TTL](https://example.com).\nThat is all.');
  await agents.of('bob').end('No.');
  const { cost, rounds } = await timeline();
  expect(rounds[0]!.seats).toMatchObject([
    { gist: 'Yes, with a TTL. That is all.', cost_usd: 0.25, elapsed_ms: expect.closeTo(7000, -3) },
    { gist: 'No.' },
  ]);
  expect(rounds[0]!.seats[1]!.cost_usd).toBeUndefined();
  expect([cost, rounds[0]!.cost]).toEqual(Array(2).fill({ usd: 0.75, is_partial: true }));
});
