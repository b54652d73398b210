import { expect, test } from 'vitest';
import { Refusal } from '../../src/protocol/refusal.ts';
import { membersNamed, roundWhen, seatIn, sentTo } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { ended, noon } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

test("the person reviews, remarks and holds a round in a boss's meeting, and the boss hears of it", async () => {
  const opened = await office();
  const { boss, project } = opened;
  const { group_id, round } = await boss.call('run_round', {
    title: 'Cache',
    members: membersNamed('a', 'b', 'c', 'd'),
    cwd: project,
    review: true,
    seats: ['a', 'b', 'c', 'd'],
    prompt: 'Redis?',
    instructions: {
      a: '[[say **Yes**.]]',
      b: '[[say Never.]]',
      c: '[[exit 3]]',
      d: '[[say Thinking aloud]] [[sleep 600000]]',
    },
  });
  const room = opened.room({ columns: 200, rows: 50 });
  await room.shows('Meetings◆');
  room.press('2');
  await room.shows(/a +scripted +◆ to review[^]*b +scripted +◆ to review[^]*✗ failed[^]*● speaks/);
  await room.shows(/│ Yes\. +││ Never\. +││.*││ +Thinking aloud/);

  /** Presses a key, then presses Enter once the confirmation accepts it. */
  async function confirm(keys, question) {
    room.press(keys);
    await room.shows(question);
    await room.shows(/^ enter .* esc back/m);
    room.press('\r');
  }
  await confirm('jjjx', 'Cancel the turn of d?');
  await room.shows(/Round 1 lost 2 of 4 members: c \(failed\), d \(cancelled\)\. c: \S[^]*› Redis\?/);
  await confirm('kkw', 'Withhold the answer of b?');
  await room.shows('◇ withheld');
  await confirm('P', 'Publish the answer of a?');
  await room.shows('✓ answered');
  const ended = await boss.call('wait', { ids: [round.round_id] });
  expect(seatIn(ended.rounds[0], 'b')).toMatchObject({ status: 'private', decided_by: 'user' });
  expect(ended.next).toContain('withheld an answer');

  async function write(key, title, ...pieces) {
    room.press(key);
    await room.shows(title);
    for (const [keys, shown] of pieces) {
      room.press(keys);
      await room.shows(shown);
    }
    room.press('\r');
  }
  await write('m', 'A remark in Cache', ['Mind the cost.', 'Mind the cost.']);
  await room.shows('» Remark from you: Mind the cost.');
  expect(await boss.call('wait')).toMatchObject({
    entered: [{ group_id, kind: 'host', by: 'user', output: 'Mind the cost.' }],
    all_finished: true,
  });

  await write('c', 'A new round in Cache', ['Decide.\t\x1b[C \t\x1b[C\t\t[[run true]]', 'a*']);
  await room.shows(/Round 2↓[^]*\? asking[^]*○ waits[^]*instructions for a/);
  const second = { round_id: `${group_id}-r2` };
  expect((await boss.call('wait', { ids: [second.round_id] })).entered).toMatchObject([
    { kind: 'task', output: 'Decide.' },
  ]);
  await confirm('X', 'Cancel round 2?');
  expect(await roundWhen(boss, second)).toMatchObject({
    cancelled_by: 'user',
    seats: [{ seat_id: 'a' }, { seat_id: 'c' }, { seat_id: 'd' }],
  });
  expect((await sentTo(opened, group_id)).a[1].at(-1)).toMatchObject({ kind: 'instructions', author: 'the person' });

  await write('C', 'A new meeting', ['[[say One CLI is enough]]', 'is enough']);
  await room.shows(/│ One CLI is enough +││ One CLI is enough/);
  expect((await boss.call('wait')).reason).toBe('nothing_pending');
});

const ids = Array.from({ length: 16 }, (_, index) => `m${index + 1}`);

function roundOf(group_id, round, statuses = {}) {
  const seats = ids.map((seat_id) => ({
    seat_id,
    status: statuses[seat_id] ?? 'succeeded',
    invocation_id: `${seat_id}r${round}`,
    message_id: statuses[seat_id] === 'failed' ? undefined : `answer-${seat_id}r${round}`,
  }));
  const absent = seats.filter(({ status }) => status === 'failed').map(({ seat_id }) => ({ seat: seat_id }));
  const status = Object.values(statuses).includes('pending_review') ? 'running' : 'finished';
  return {
    round_id: `${group_id}-r${round}`,
    group_id,
    round,
    order: 'parallel',
    status,
    seats,
    entries: [],
    absent: absent[0] && absent,
  };
}

/** A room with these meetings, each given as its rounds. Every text is two pages long. */
async function roomWith(meetings, { isOld = false, ...options } = {}) {
  const cardOf = (group_id) => ({
    group_id,
    workspace: { id: 'w' },
    title: `About ${group_id}`,
    members: ids,
    last_round: meetings[group_id].at(-1),
    created_at: noon - Object.keys(meetings).indexOf(group_id),
    updated_at: noon,
  });
  const replies = {
    timeline: ({ group_id, since_round }) => ({
      card: cardOf(group_id),
      members: ids.map((id) => ({ id, provider: 'codex', seat_id: id })),
      rounds: meetings[group_id].filter(({ round }) => round >= since_round),
      notes: meetings[group_id]
        .filter(({ round }) => round >= since_round)
        .map(({ round }) => ({ kind: 'task', round, message_id: `task-${round}` })),
    }),
    read: ({ message_id, offset }) =>
      offset ? { output: '\nThe end.' } : { output: `\x1b]0;x\x07Start of ${message_id}`, next_offset: 9 },
    search: ({ before }) =>
      before
        ? { hits: [ended('m2r1'), ended('m1r1')] }
        : { hits: [...Object.keys(meetings).map(cardOf), ...ids.map((id) => ended(id))], next: 1 },
    show: () => new Promise(() => {}),
    round: () => Promise.reject(new Refusal('round_running', 'Not now.', { next: 'Wait.' })),
  };
  const room = await stagedRoom({ replies, columns: 80, rows: 24, ...options });
  const announce = () => room.publish({ meetings: Object.keys(meetings).map(cardOf) });
  if (!isOld) await announce();
  return {
    ...room,
    /** Presses keys, and also waits for the texts to load. */
    press: (keys) => room.press(keys).then(() => room.pass(200)),
    announce,
    asked: (method) => room.requests.flatMap(([name, params]) => (name === method ? params : [])),
  };
}

test('of sixteen members and a hundred rounds, only what is on screen is fetched', async () => {
  const rounds = Array.from({ length: 100 }, (_, index) => roundOf('big', index + 1));
  const room = await roomWith({ big: rounds });
  expect(room.asked('timeline')).toEqual([]);
  await room.press('2');
  expect(room.text()).toMatch(/99 +Round 100[^]*↓ \d+ {2}← 94[^]*Start of answer-m1r100.*Start of answer-m2r100/);
  expect(room.asked('read').map(({ message_id }) => message_id)).toEqual([
    'task-100',
    'answer-m1r100',
    'answer-m2r100',
  ]);
  expect(room.asked('read').every(({ max_bytes }) => max_bytes < 100_000)).toBe(true);

  rounds.push(roundOf('big', 101));
  await room.announce();
  expect(room.asked('timeline').map(({ since_round }) => since_round)).toEqual([0, 100]);
  expect(room.text()).toContain('answer-m1r101');

  await room.press(`g${'j'.repeat(20)}`);
  await room.press('\r');
  expect(room.text()).toMatch(/m16 · Round 1 · About big[^]*Start of answer-m16r1[^]*The end\./);
});

test('tab visits the answers that wait for review, in every meeting', async () => {
  const room = await roomWith({
    quiet: [roundOf('quiet', 1)],
    one: [roundOf('one', 1, { m9: 'pending_review' })],
    two: [roundOf('two', 1), roundOf('two', 2, { m3: 'pending_review' })],
  });
  await room.press('\t');
  expect(room.text()).toMatch(/About one[^]*▸ m9 ─+ ◆ to review/);
  await room.press('\t');
  expect(room.text()).toMatch(/About two[^]*▸ m3 ─+ ◆ to review/);
});

test('History opens a meeting that is older than the room remembers, and a seat that is too opens in History', async () => {
  const room = await roomWith({ old: [roundOf('old', 1)] }, { isOld: true });
  await room.press('2');
  expect(room.text()).toContain('No meetings yet.');
  await room.press('4');
  await room.press('o');
  expect(room.text()).toMatch(/About old[^]*✓ answered[^]*Start of answer-m1r1/);
  await room.press('o');
  expect(room.text()).toMatch(/▸✓ codex +Task m1r1/);
});

test('a member that an ended round lost is offered the same task, and a refusal loses nothing', async () => {
  const room = await roomWith({ old: [roundOf('old', 1, { m1: 'failed' })] }, { columns: 60, rows: 15 });
  await room.press('2');
  expect(room.text()).toMatch(/Round 1 lost 1 of 16 members: m1 \(failed\)[^]*› Start of task-1/);
  await room.press('R');
  await room.press('\r');
  expect(room.asked('round')).toMatchObject([
    { group_id: 'old', seats: ['m1'], prompt: expect.stringContaining('The end.') },
  ]);
  expect(room.text()).toMatch(/The end\.[^]*Not now\. Wait\./);
});

test('the mouse picks a meeting, a round and a member, and Y copies the answer', async () => {
  const meetings = { one: [roundOf('one', 1)], two: [roundOf('two', 1), roundOf('two', 2)] };
  const room = await roomWith(meetings, { columns: 200, rows: 50 });
  await room.click('Meetings');
  await room.click('About two');
  expect(room.text()).toContain('answer-m1r2');
  await room.click('Round 1');
  await room.click('answer-m2r1');
  expect(room.text()).toContain('▸ m2 ─');
  await room.wheel('Round 1');
  expect(room.text()).toContain('answer-m2r2');
  await room.press('Y');
  expect(room.raw()).toContain(btoa('Start of answer-m2r2\nThe end.'));
});

test('the list of seats marks a member whose answer waits for review', async () => {
  const room = await roomWith({ one: [roundOf('one', 1, { m1: 'pending_review' })] });
  await room.publish({ tasks: [ended('m1r1', 'succeeded', { meeting: { group_id: 'one', member: 'm1' } })] });
  expect(room.text()).toMatch(/▸◆ About one +1 answer to review/);
  await room.pressEach('+', 'j');
  expect(room.text()).toMatch(/◆ to review[^]*▸ +◆ m1.* to review/);
});
