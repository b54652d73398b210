import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { card as task, noon } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const members = ['claude', 'codex', 'grok'];
const gists = {
  claude: 'Move it to Redis, as the cache has to outlive a deploy.',
  codex: 'Keep it in memory. One more service is not worth it.',
  grok: 'Redis, but only for sessions.',
};

/** `codex` reports no cost. */
function roundOf(round, { speakers = members, ...fields } = {}) {
  const seats = speakers.map((seat_id, index) => ({
    seat_id,
    status: 'succeeded',
    invocation_id: `${seat_id}${round}`,
    message_id: `answer-${seat_id}${round}`,
    gist: gists[seat_id],
    elapsed_ms: 12_000 * (index + 1),
    cost_usd: seat_id === 'codex' ? undefined : 0.03,
  }));
  return {
    round_id: `cache-r${round}`,
    group_id: 'cache',
    round,
    order: 'parallel',
    status: 'finished',
    elapsed_ms: 36_000,
    cost: { usd: 0.06, is_partial: true },
    seats,
    entries: speakers.map((seat) => ({ message_id: `${seat}-in-${round}`, kind: 'answer', round, seat })),
    ...fields,
  };
}

async function meetingRoom(rounds, { remarks = [], cost = { usd: 0.12, is_partial: true }, ...options } = {}) {
  const card = {
    group_id: 'cache',
    workspace: { id: 'w' },
    title: 'Session cache',
    members,
    last_round: rounds.at(-1),
    created_at: noon,
    updated_at: noon,
  };
  const replies = {
    timeline: () => ({
      card,
      cost,
      rounds,
      members: members.map((id) => ({ id, provider: id, seat_id: id, cwd: '/code/api' })),
      notes: [...rounds.map(({ round }) => ({ kind: 'task', round, message_id: `task-${round}` })), ...remarks],
    }),
    read: ({ message_id }) => ({ output: `Text of ${message_id}` }),
    members: () => ({
      members: [{ provider: 'codex', model: '*' }],
      permissions: { codex: {} },
      orchestration: { seats: {} },
    }),
    start: () => ({ invocation_id: 'new' }),
    round: () => ({ group_id: 'cache' }),
  };
  const room = await stagedRoom({ replies, columns: 80, rows: 24, ...options });
  await room.publish({ meetings: [card] });
  const press = async (...keys) => {
    for (const key of keys) await room.press(key).then(() => room.pass(200));
  };
  await press('2');
  return { ...room, press, asked: (method) => room.requests.findLast(([name]) => name === method)?.[1] };
}

test("the timeline has each answer's gist, time and cost, and an unknown cost is not zero", async () => {
  const room = await meetingRoom([roundOf(1), roundOf(2)]);
  expect(room.text()).toMatch(/Session cache ─+ \$0\.12\+ · yours.*\n.* 1 +Round 2 +36s \$0\.06\+ │/);
  expect(room.text()).toMatch(
    /claude +✓ +✓ Move it to Redis.* 12s \$0\.03 +│\n.*codex +✓ +✓ Keep it in memory.* 24s +│/,
  );
  await room.resize(160, 45);
  expect(room.text()).toMatch(/claude +✓ Move it to Redis.*12s \$0\.03 +✓ Move it to Redis.*12s \$0\.03/);
});

test('a member that speaks has its time counted, and the rounds to come are named', async () => {
  const seats = [{ seat_id: 'codex', status: 'running', invocation_id: 'live' }];
  const cost = { is_partial: true };
  const rounds = [roundOf(1, { status: 'running', rounds_left: 2, seats, cost, entries: [] })];
  const room = await meetingRoom(rounds, { cost, tasks: [task('live')] });
  await room.pass(5000);
  expect(room.text()).toMatch(/cost unknown[^]*● speaks +5s[^]*2 more rounds follow/);
  await room.press('S', 'f');
  expect(room.text()).not.toMatch(/Sum up|New task|\$0/);
});

test('rounds that did not start are not passed over in silence', async () => {
  const room = await meetingRoom([roundOf(1, { rounds_left: 2, stopped: 'The supervisor was stopped.' })]);
  expect(room.text()).toContain('△ 2 more rounds did not start. The supervisor was stopped.');
});

test('a member that answered last, and most often, is offered to sum up', async () => {
  const room = await meetingRoom([
    roundOf(1, { speakers: ['claude', 'grok'] }),
    roundOf(2, { speakers: ['codex', 'grok'] }),
  ]);
  await room.press('S', '\r');
  expect(room.asked('round')).toMatchObject({
    seats: ['grok'],
    summary: true,
    prompt: expect.stringMatching(/^Sum up/),
  });
});

const summary = (round) => roundOf(round, { speakers: ['grok'], is_summary: true });

test.each([
  ['its summary', [roundOf(1), summary(2)], ['task-1', 'grok-in-2']],
  [
    "each member's last answer, once the summary is out of date",
    [roundOf(1), summary(2), roundOf(3, { speakers: ['codex'] })],
    ['task-1', 'claude-in-1', 'codex-in-3', 'grok-in-1'],
  ],
])('a task that is made of a meeting carries its question, its last remarks and %s', async (_, rounds, carried) => {
  const remarks = [1, rounds.length].map((round) => ({ kind: 'host', round, message_id: `remark-${round}` }));
  const room = await meetingRoom(rounds, { remarks });
  await room.press('f', '\r');
  expect(room.asked('start')).toMatchObject({ cwd: '/code/api', forward: [...carried, `remark-${rounds.length}`] });
});

test('a meeting holds its rounds with the room closed, is summed up, read as a thread and made a task', async () => {
  const { boss, project, room: openRoom, home } = await office();
  const seated = ['ann', 'bob'].map((id) => ({ id, provider: 'scripted', access: 'read' }));
  const { group_id } = await boss.call('run_round', { title: 'Cache', members: seated, cwd: project });
  let room = openRoom({ columns: 130, rows: 40 });
  const press = (keys, wanted) => {
    room.press(keys);
    return room.shows(wanted);
  };
  await room.shows('2 Meetings');
  await press('2', 'No rounds yet.');
  await press('c', 'A new round in Cache');
  await press('[[sleep 1500]] [[say Redis, with a TTL.]]\x1b[Z3', '◉ 3');
  await press('\r', '2 more rounds follow');
  room.press('q');
  const rounds = async () => (await boss.call('read_conversation', { conversation_id: group_id })).rounds;
  await expect.poll(rounds, { timeout: 60_000 }).toMatchObject(Array(3).fill({ status: 'finished' }));

  room = openRoom({ columns: 130, rows: 40 });
  await room.shows('2 Meetings');
  await press('2', 'Round 3');
  await press('S', 'Sum up Cache');
  await press('\t[[say All agree on Redis.]]', 'All agree');
  await press('\r', /Summary.*\n.*✓ All agree on Redis\./);
  await press('M', /Round 1 · Task from you[^]*Round 1 · ann.*\n.*Redis, with a TTL\.[^]*Round 2 · bob/);
  await press('\x1b', 'sum up');
  await press('f', /New task, with the summary of Cache[^]*Who +◉/);
  await press('\ts', '◉ scripted');
  room.press('\r');
  const briefs = () =>
    readdirSync(join(home, '.scripted-seat')).map((name) => readFileSync(join(home, '.scripted-seat', name), 'utf8'));
  await expect
    .poll(() => briefs().find((text) => text.includes('Carry out the conclusion')), { timeout: 30_000 })
    .toMatch(/the member ann, in meeting.*All agree on Redis\./);
});
