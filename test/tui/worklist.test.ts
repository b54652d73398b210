import { expect, test } from 'vitest';
import { Refusal } from '../../src/protocol/refusal.ts';
import { card, ended, noon, prompt, toRun } from './cards.ts';
import { crowd, inWorktree } from './crowd.ts';
import { stagedRoom } from './staged-room.ts';

const selected = (room) => room.listed().find((row) => row.startsWith('▸'));
const asked = (room) => room.requests.map(([method, { invocation_id, id }]) => `${method} ${invocation_id ?? id}`);
const ready = (id, fields = {}) =>
  ended(id, 'succeeded', { outcome: 'passed', ...inWorktree(id, 'unmerged'), ...fields });
const agrees = Object.fromEntries(
  ['cancel', 'continue_seat', 'archive_seat', 'send_back'].map((name) => [name, () => ({})]),
);
const replies = {
  ...agrees,
  worktree: () => ({ invocation_id: 'landing' }),
  resultOf: () => new Promise(() => {}),
};

test('45 seats are sorted by who must act, and each row says what came of it', async () => {
  const room = await stagedRoom({ columns: 160, rows: 45, ...crowd() });
  expect(room.text()).toContain('7 need you · 2 to land · 4 working · 5 waiting · $4.12+ today');
  expect(room.listed().filter((row) => !/page [2-5]|question [2-6]/.test(row))).toEqual([
    'NEEDS YOU',
    '▸? Clean up the build rm -rf build waited 41m',
    '? Run tests ×8 npm test waited 12m',
    '? Pick a cache Which store? waited 3m',
    '! Port the importer out of quota 20m',
    '✗ Refactor the git layer check failed +54 -50 $0.80•',
    '✗ Rename the orders table conflict +7 -7•',
    '✗ Update the lockfile failed: The CLI exited. 20m•',
    'READY TO LAND',
    '✓ Add a changelog check passed +12 $0.05•',
    '✓ Document coupons unchecked +80 -2',
    'WORKING',
    '● Migrate orders editing schema.sql 12m',
    '● Slow checkout quiet for 11m 12m',
    '● Fix the lint running npm run lint 12m',
    '● Speed up search reading src/search.ts 12m',
    'WAITING',
    '○ Translate page 1 waits for a slot now',
    'DONE',
    '✓ Answer question 1 unchecked 20m•',
    '+ 14 done and read',
  ]);
});

test('at 80×24 the first frame has all that needs the person, and tab goes round all of it', async () => {
  const room = await stagedRoom({ columns: 80, rows: 24, ...crowd() });
  expect(room.text()).toMatch(/2 Meetings.*7 need you · 2 to land · \$4.12\+/);
  expect(room.listed()).toContain('WORKING ↓ 2 more');
  expect(
    room
      .listed()
      .slice(1, 11)
      .map((row) => row.replace('▸', '')[0]),
  ).toEqual([...'???!✗✗✗R✓✓']);
  const visited = [];
  for (let press = 0; press < 9; press++) {
    await room.press('\t');
    visited.push(selected(room).slice(3, 7));
  }
  expect(visited.join()).toBe('Run ,Pick,Port,Refa,Rena,Upda,Add ,Docu,Clea');
});

test('a section that does not fit counts the rest, and scrolls by itself', async () => {
  const tasks = [...Array.from({ length: 30 }, (_, index) => ended(`f${index}`, 'failed')), card('w')];
  const room = await stagedRoom({ columns: 80, rows: 24, tasks });
  expect(room.listed()[0]).toBe('NEEDS YOU ↓ 13 more');
  await room.press('j'.repeat(29));
  expect(room.listed()[0]).toBe('NEEDS YOU ↑ 13');
  expect(room.listed().slice(-3)).toEqual(['▸✗ Task f29 failed now•', 'WORKING', '● Task w running 0s']);
});

test('rows keep their places while keys come, and move once the person pauses', async () => {
  const room = await stagedRoom({ tasks: [card('a'), card('b'), card('c')] });
  await room.press('j');
  await room.publish({ tasks: [ended('c', 'failed'), ended('new', 'failed')] });
  await room.press('j');
  expect(room.listed().slice(1)).toEqual(['● Task a running 0s', '● Task b running 0s', '▸✗ Task c failed now•']);
  await room.pass(2000);
  expect(room.listed().slice(0, 3)).toEqual(['NEEDS YOU', '▸✗ Task c failed now•', '✗ Task new failed now•']);
});

test('tab puts the rows in order at once', async () => {
  const room = await stagedRoom({ tasks: [card('a'), card('b')] });
  await room.press('j');
  await room.publish({ tasks: [ended('a', 'failed')] });
  await room.press('\t');
  expect(room.listed().slice(0, 3)).toEqual(['NEEDS YOU', '▸✗ Task a failed now•', 'WORKING']);
});

test('passing over a row leaves it unread, and one that is read stays put until the selection leaves', async () => {
  const room = await stagedRoom({ tasks: [ended('a', 'failed'), ended('b', 'failed'), ended('c', 'failed')] });
  await room.pressEach('j', '', '', '', 'j', 'k', '\r', '\x1b', '', '');
  expect(room.listed()).toEqual(['NEEDS YOU', '✗ Task a failed now•', '▸✗ Task b failed now', '✗ Task c failed now•']);
  await room.pressEach('j', 'R', 'g', '', '');
  expect(room.listed()).toEqual([
    'NEEDS YOU',
    '▸✗ Task a failed now•',
    'DONE',
    '✗ Task b failed now',
    '✗ Task c failed now',
  ]);
});

test('merged, conflicting, ready, discarded and unreadable worktrees each read differently', async () => {
  const states = ['landed', 'conflict', 'unmerged', 'gone', 'unknown', 'clean'];
  const room = await stagedRoom({ columns: 160, tasks: states.map((state) => ready(state, inWorktree(state, state))) });
  expect(room.listed()).toEqual([
    'NEEDS YOU',
    '▸✗ Task conflict conflict +12•',
    'READY TO LAND',
    '✓ Task unmerged check passed +12•',
    '✓ Task unknown check passed: not readable +12•',
    'DONE',
    '✓ Task landed merged +12•',
    '✓ Task gone discarded +12•',
    '✓ Task clean check passed: no changes now•',
  ]);
});

test('a worktree is not counted as ready before git has been asked about it', async () => {
  const room = await stagedRoom({ columns: 140, tasks: [ready('a', inWorktree('a'))] });
  expect(room.listed()).toEqual(['WAITING', '▸✓ Task a reading its changes… now•']);
  await room.publish({ tasks: [ready('a')] });
  expect(room.text()).toContain('1 to land');
});

test.each([
  ['failed', 'landed', '✗ Task a failed'],
  ['blocked', 'landed', '! Task a blocked'],
  ['cancelled', 'unmerged', '– Task a cancelled'],
])('a follow-up that ends as %s on %s work needs the person', async (status, state, row) => {
  const room = await stagedRoom({ tasks: [ended('a', status, { ...inWorktree('a', state), earlier: ['first'] })] });
  expect(room.listed()).toEqual(['NEEDS YOU', `▸${row} +12•`]);
});

test('a mark stays with its seat when that joins a row of equal commands', async () => {
  const room = await stagedRoom({ tasks: [card('a'), card('b'), card('c')], replies });
  await room.pressEach('g', ' ');
  await room.publish({ opened: ['c', 'a'].map((id) => prompt(id, toRun('make'), id)) });
  await room.pressEach('', '', 'x', '\r');
  expect(asked(room)).toEqual(['cancel a']);
});

test('a landing is a step of the work that it lands', async () => {
  const landing = (fields) => card('l', { landing: { id: 'L', seat_id: 'seat-a' }, created_at: noon + 1, ...fields });
  const room = await stagedRoom({ tasks: [ready('a'), landing()], replies });
  expect(room.listed()).toEqual(['WORKING', '▸● Task a landing 0s']);
  expect(room.followed()).toEqual(['l']);
  await room.pressEach('x', '\r', '');
  const error = { code: 'check_failed', message: 'npm test exited with 1.' };
  await room.publish({ tasks: [landing({ status: 'failed', outcome: 'failed', error, ended_at: noon })] });
  expect(room.listed()[0]).toBe('NEEDS YOU');
  expect(room.text()).toContain('Not landed: npm test exited with 1.');
  await room.pressEach('F');
  expect(room.requests).toMatchObject([
    ['cancel', { id: 'L' }],
    ['send_back', { invocation_id: 'a', failure: 'check', landing_id: 'l' }],
  ]);
});

test('a chain is one piece of work, led by its most urgent step', async () => {
  const step = (id, after, fields) => card(id, { seat_id: id, pipeline: { after }, ...fields });
  const waits = { status: 'queued', waiting: { on: 'dependency' } };
  const others = Array.from({ length: 9 }, (_, index) => ended(`f${index}`, 'failed'));
  const chain = [ended('a', 'succeeded'), step('b', ['a']), step('c', ['b'], waits), step('d', ['c'], waits)];
  const room = await stagedRoom({ columns: 120, rows: 16, tasks: [...chain, ...others] });
  expect(room.listed().slice(-2)).toEqual(['WORKING', '● Task b 2/4 running 0s']);
  expect(room.text()).toContain('9 need you · 1 working');
  await room.pressEach('G', '+');
  expect(room.listed().at(-1)).toMatch(/Task d 4\/4/);
  await room.pressEach('g');
  await room.resize(120, 30);
  expect(room.listed().slice(-3)).toEqual([
    '✓ Task a 1/4 unchecked now•',
    '○ Task c 3/4 after Task b now',
    '○ Task d 4/4 after Task c now',
  ]);
  await room.pressEach('G', 'kkk', '+');
  expect(room.listed().at(-1)).toMatch(/^▸● Task b 2\/4/);
});

test('marked rows are cancelled, continued, landed or archived together, each where that applies', async () => {
  const tasks = [ended('i', 'interrupted'), ready('r'), ready('s'), card('w'), card('x')];
  const room = await stagedRoom({ tasks, replies });
  const markAll = ['g', ' ', ' ', ' ', ' ', ' '];
  await room.pressEach(...markAll);
  expect(room.text()).toContain('5 marked');
  await room.pressEach('x');
  expect(room.text()).toMatch(/Cancel 2 tasks\?[^]*Task w[^]*Task x/);
  await room.pressEach('\r', ...markAll, 'C', ...markAll, 'L', '\r', 'g', ' ', ' ', 'z');
  expect(asked(room).join()).toBe(
    'cancel w,cancel x,continue_seat i,worktree r,worktree s,archive_seat i,archive_seat r',
  );
  expect(room.requests.filter(([, { force, unchecked }]) => force || unchecked)).toEqual([]);
});

test('after a crash the room offers to continue all, and names each that was refused', async () => {
  const continue_seat = ({ invocation_id }) => {
    if (invocation_id === 'b') throw new Refusal('unsupported', 'Its CLI is gone.', { next: '' });
  };
  const room = await stagedRoom({
    tasks: [...'abc'].map((id) => ended(id, 'interrupted')),
    replies: { continue_seat },
  });
  expect(room.text()).toContain('3 tasks were interrupted.  A continue all');
  await room.pressEach('A', '\r');
  expect(asked(room)).toEqual(['continue_seat a', 'continue_seat b', 'continue_seat c']);
  expect(room.text()).toMatch(/1 of 3 were refused[^]*Task b: Its CLI is gone/);
});

test('work whose check failed lands only after a question that says that no check will run', async () => {
  const room = await stagedRoom({
    tasks: [ready('a', { outcome: 'check_failed', check: { command: 'make', exit_code: 2 } }), ready('b')],
    replies,
  });
  expect(room.text()).toMatch(/F send it the failure +L land anyway/);
  await room.pressEach('L');
  expect(room.text()).toMatch(/Land on main\?[^]*no check at all/);
  await room.pressEach('\r', 'j', 'L', '\r');
  expect(room.requests.map(([, { force, unchecked }]) => [force, unchecked])).toEqual([
    [true, true],
    [undefined, undefined],
  ]);
});

test('what waits in another view is in the list, and tab goes there and on', async () => {
  const last_round = { round: 1, status: 'running', seats: [{ seat_id: 'critic', status: 'pending_review' }] };
  const meeting = { group_id: 'g', title: 'Cache', workspace: { id: 'shop' }, members: ['critic'], last_round };
  const room = await stagedRoom({ tasks: [ended('a', 'failed')], replies: { timeline: () => new Promise(() => {}) } });
  await room.publish({ meetings: [meeting] });
  expect(room.listed()).toEqual(['NEEDS YOU', '◆ Cache 1 answer to review', '▸✗ Task a failed now•']);
  await room.press('\t');
  expect(room.text()).not.toContain('NEEDS YOU');
  await room.press('\t');
  expect(selected(room)).toMatch(/Task a/);
});

test('q asks before it throws a draft away', async () => {
  const room = await stagedRoom({ tasks: [ended('a')] });
  await room.pressEach('m', 'Half a thought', '\x1b', 'q', 'q');
  expect(room.text()).toContain('1 draft has not been sent.');
  await room.pressEach('\x1b', 'm');
  expect(room.text()).toContain('Half a thought');
  await room.pressEach('\x1b', 'q', '\r');
  await room.detached;
});
