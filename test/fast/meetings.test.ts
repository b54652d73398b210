import { expect, test } from 'vitest';
import { office, refusal, seconds } from './support/office.ts';

const everyone = ['ann', 'bob', 'cat'];
const members = everyone.map((id) => ({ id, provider: id }));

async function meeting({ review = false, settings = {} } = {}) {
  const opened = await office(settings);
  const { boss, project } = opened;
  const { group_id } = await boss.request('round', { members, cwd: project, review });
  const begin = (prompt: string, more = {}) => boss.request('round', { group_id, prompt, seats: everyone, ...more });
  const round = async (number = 1) => (await boss.wait({ ids: [`${group_id}-r${number}`] })).rounds[0]!;
  const statuses = async () => (await round()).seats.map(({ status }) => status);
  const record = async () =>
    (await boss.request('read', { conversation_id: group_id })).messages!.map(({ kind, seat, output }) =>
      kind === 'absent' ? `${seat} is absent` : output,
    );
  const answer = (member: string) => opened.agents.of(member).end(`Said by ${member}`);
  return { ...opened, group_id, round_id: `${group_id}-r1`, begin, round, statuses, record, answer };
}

test("a parallel round enters its answers together, in the members' order, and the next round sends them once", async () => {
  const { boss, agents, begin, record, answer } = await meeting();
  await begin('Topic one', { instructions: { ann: 'Only for ann' } });
  expect(agents.sent('Only for ann')).toEqual([agents.of('ann')]);
  for (const member of ['cat', 'bob']) await answer(member);
  expect([await record(), (await boss.wait()).reason]).toEqual([['Topic one'], 'wait_elapsed']);
  expect(await refusal(begin('Too soon'))).toBe('round_running');
  await answer('ann');
  expect(await record()).toEqual(['Topic one', 'Said by ann', 'Said by bob', 'Said by cat']);
  expect(await boss.wait()).toMatchObject({ updates: [], rounds: [{ status: 'finished' }] });

  await begin('Topic two', { seats: ['bob'] });
  expect(agents.of('bob').brief).toMatch(/Said by ann[^]*Said by cat[^]*Topic two/);
  expect(agents.of('bob').brief).not.toMatch(/Topic one|Said by bob|Only for ann/);
});

test('an answer whose delivery failed is delivered again, even if its round has ended meanwhile', async () => {
  const { boss, begin, answer, pass } = await meeting();
  await begin('Topic', { seats: ['ann', 'bob'] });
  await answer('ann');
  await boss.wait({}, { acknowledge: false });
  await answer('bob');
  expect((await boss.wait()).rounds).toMatchObject([{ status: 'finished', seats: [{ output_returned: true }, {}] }]);

  await pass(10 * seconds);
  expect((await boss.request('attend')).notices).toHaveLength(1);
  expect((await boss.wait()).rounds).toMatchObject([{ seats: [{ output: 'Said by ann' }, {}] }]);
  expect((await boss.wait()).reason).toBe('nothing_pending');
});

test('in a serial round each member hears those before it, and a failure does not stop the rest', async () => {
  const { agents, begin, round, record, answer } = await meeting();
  await begin('Topic', { order: 'serial', seats: ['cat', 'bob', 'ann'] });
  expect(agents.working).toEqual([agents.of('cat')]);
  await answer('cat');
  await agents.of('bob').fail();
  expect(agents.of('ann').brief).toContain('Said by cat');
  await answer('ann');
  expect(await record()).toEqual(['Topic', 'Said by cat', 'bob is absent', 'Said by ann']);
  expect(await round()).toMatchObject({ status: 'finished', absent: [{ seat: 'bob' }] });
});

test('members queue for slots, and one that cannot work refuses a new meeting', async () => {
  const { boss, agents, project, begin, round, configure } = await meeting({ settings: { max_running: 2 } });
  await begin('Topic');
  expect(agents.working).toHaveLength(2);
  for (let left = 3; left > 0; left--) await agents.working[0]!.fail();
  expect((await round()).status).toBe('failed');
  await configure({ providers: { cat: { enabled: false } } });
  expect(await refusal(boss.request('round', { members, cwd: project }))).toBe('provider_disabled');
  expect(await boss.request('meeting_cards')).toHaveLength(1);
});

test('under review an answer waits, also through an upgrade, and a private one reaches nobody', async () => {
  const { boss, agents, round_id, begin, round, record, answer, upgrade } = await meeting({ review: true });
  await begin('Topic one', { seats: ['ann', 'bob'] });
  for (const member of ['ann', 'bob']) await answer(member);
  expect((await upgrade()).hasMadeWay()).toBe(true);
  expect([(await round()).reason, await record()]).toEqual(['review_needed', ['Topic one']]);
  const decide = (decisions) => refusal(boss.request('decide', { round_id, decisions }));
  await decide({ ann: 'private' });
  expect(await decide({ ann: 'publish', bob: 'private' })).toBe('already_decided');
  await decide({ bob: 'publish' });
  await begin('Topic two');
  expect([agents.sent('Said by ann').length, agents.sent('Said by bob').length]).toEqual([0, 2]);
});

test('the boss hears of a lost member at once, and a retry sees no answer of that round', async () => {
  const { boss, agents, group_id, begin, record, answer } = await meeting();
  await begin('Topic');
  await answer('ann');
  await agents.of('bob').fail();
  expect((await boss.wait()).rounds).toMatchObject([{ reason: 'seat_lost' }]);
  const retry = (member: string) => refusal(boss.request('round', { group_id, retry_seats: [member] }));
  expect([await retry('ann'), await retry('bob')]).toEqual(['invalid_argument', 'accepted']);
  expect(agents.sent('Said by ann')).toEqual([]);
  for (const member of ['bob', 'cat']) await answer(member);
  expect(await record()).toEqual(['Topic', 'Said by ann', 'Said by bob', 'Said by cat']);
  expect(await retry('bob')).toBe('not_running');
});

test('a cancel keeps the finished answers, and starts nobody else', async () => {
  const { boss, agents, round_id, begin, statuses, record, answer } = await meeting();
  await begin('Topic', { order: 'serial' });
  await answer('ann');
  expect((await boss.request('cancel', { id: round_id })).reply.round?.status).toBe('cancelled');
  expect([await statuses(), agents.working]).toEqual([['succeeded', 'cancelled', 'not_started'], []]);
  expect(await record()).toEqual(['Topic', 'Said by ann', 'bob is absent', 'cat is absent']);
});

test('a cancel keeps private the answers that wait for review', async () => {
  const { boss, round_id, begin, statuses, answer } = await meeting({ review: true });
  await begin('Topic');
  await answer('ann');
  await boss.request('cancel', { id: round_id });
  expect(await statuses()).toEqual(['private', 'cancelled', 'cancelled']);
});

test('after a crash at any write, a round ends with each member on the record once, and the meeting goes on', async () => {
  const records = new Set<string>();
  for (let write = 1, hasCrashed = true; hasCrashed; write++) {
    const { boss, agents, begin, record, answer, crashAtWrite, close } = await meeting();
    const crash = crashAtWrite(write);
    const start = () => begin('Topic one', { request_id: 'same', order: 'serial', seats: ['ann', 'bob'] });
    await start().catch(start);
    while (agents.working[0]) await answer(agents.working[0].agent.provider);
    hasCrashed = crash.hasHappened();
    crash.callOff();
    expect((await boss.wait()).rounds).toMatchObject([{ reason: 'finished' }]);
    records.add((await record()).join(', '));
    await begin('Topic two');
    expect(agents.working.filter(({ brief }) => brief.includes('Topic two'))).toHaveLength(3);
    await close();
  }
  expect([...records]).toEqual([
    'Topic one, ann is absent, bob is absent',
    'Topic one, Said by ann, bob is absent',
    'Topic one, Said by ann, Said by bob',
  ]);
});

test('the person is told that a round waits for review, also if a full disk held that up', async () => {
  const { person, begin, answer, failWrites, pass } = await meeting({ review: true });
  await person.request('watch_alerts');
  await begin('Topic', { seats: ['ann', 'bob'] });
  await answer('ann');
  failWrites();
  await answer('bob');
  failWrites(false);
  await pass(10 * seconds);
  expect(person.notifications.at(-1)?.params).toMatchObject({ event: 'review' });
});
