import { expect, test } from 'vitest';
import { Refusal } from '../../src/protocol/refusal.ts';
import { card, ended, noon, prompt, toRun } from './cards.ts';
import { inWorktree } from './crowd.ts';
import { stagedRoom } from './staged-room.ts';

const selected = (room) => room.listed().find((row) => row.startsWith('▸'));
const asks = (task, command, fields = {}) => ({ ...prompt(`p-${task}`, toRun(command), task), ...fields });
const answered = (room) => room.answers.map(({ id, decision }) => `${id} ${decision}`);

test('zoomed on a seat, the dialog is that of the seat, and the room says what was answered', async () => {
  const opened = [asks('a', 'make'), asks('b', 'rm -rf build')];
  const room = await stagedRoom({ tasks: [card('a'), card('b')], opened });
  await room.pressEach('j', '\r');
  expect(room.text()).toContain('$ rm -rf build');
  await room.pressEach('n');
  expect(room.text()).toContain('Denied: rm -rf build');
  await room.pressEach('n', 'y');
  expect(answered(room)).toEqual(['p-b deny']);
  expect(room.text()).toContain('? codex: make');
});

test.each([
  ['another row', ['j']],
  ['another view', ['2']],
  ['a search', ['\r', '/', 'line', '\r']],
  ['help', ['?']],
])('from %s no key answers a prompt, and tab goes to it', async (_, keys) => {
  const replies = { show: () => ({ transcript: [{ type: 'text', text: 'line one\nline two' }] }) };
  const room = await stagedRoom({ tasks: [card('a'), card('b')], opened: [asks('a', 'make')], replies });
  await room.pressEach(...keys, 'n', 'y');
  expect(room.answers).toEqual([]);
  await room.pressEach('\t', 'y');
  expect(answered(room)).toEqual(['p-a allow']);
});

test('a prompt that has just been selected has to stand first', async () => {
  const room = await stagedRoom({ tasks: [card('a'), card('b')], opened: [asks('a', 'make'), asks('b', 'halt')] });
  await room.settle();
  await room.press('j');
  await room.press('y');
  expect(room.answers).toEqual([]);
});

test('a new prompt takes the selection only once the person is idle, and gives it back', async () => {
  const room = await stagedRoom({ tasks: [card('a'), card('b'), card('c')] });
  await room.press('j');
  await room.publish({ opened: [asks('c', 'make')] });
  await room.pass(3000);
  expect(selected(room)).toMatch(/Task b/);
  await room.pass(3000);
  expect(selected(room)).toMatch(/Task c make/);
  await room.pressEach('y');
  expect(selected(room)).toMatch(/Task b/);
});

test('a prompt that the person has seen come and has left alone takes nothing', async () => {
  const room = await stagedRoom({ tasks: [card('a'), card('b'), ended('c')] });
  await room.press('j');
  await room.publish({ opened: [asks('a', 'make')] });
  await room.pressEach('G');
  await room.pass(20_000);
  expect(selected(room)).toMatch(/Task c/);
});

test('when the boss answers first, a late key does not reach the next prompt', async () => {
  const room = await stagedRoom({
    tasks: [card('a'), card('b')],
    opened: [asks('a', 'ls'), asks('b', 'rm -rf build')],
  });
  await room.pass(10_000);
  await room.publish({ closed: [{ prompt_id: 'p-a', decision: 'allow', by: 'boss' }] });
  await room.pressEach('', 'y');
  expect(room.answers).toEqual([]);
  await room.pass(3000);
  expect(room.text()).toContain('$ rm -rf build');
});

const bestOf = (fields = {}) => [
  card('h', {
    seat_id: 'h',
    pipeline: { candidates: ['a', 'b'].map((id) => ({ invocation_id: id, provider: 'codex' })) },
    ...fields,
  }),
  ...['a', 'b'].map((id) => card(id, { part_of: { id: 'h', step: 'work' }, ...fields })),
];

test("a zoomed candidate stays on screen when its rival's prompt joins that of another seat", async () => {
  const room = await stagedRoom({ tasks: [...bestOf(), card('x'), card('y')] });
  await room.pressEach('g', 'jj', '\r');
  await room.publish({ opened: [asks('a', 'make'), asks('x', 'make')] });
  await room.pass(3000);
  expect(room.followed()).toEqual(['b']);
  expect(room.text()).not.toContain('NEEDS YOU');
});

test("the prompt of a reviewer of a candidate's follow-up needs the person", async () => {
  const later = (id, at, fields) => card(id, { created_at: noon + at, ...fields });
  const tasks = [
    ...bestOf({ status: 'succeeded', outcome: 'passed', ended_at: noon }),
    later('g', 1, { seat_id: 'g', pipeline: {} }),
    later('w', 2, { seat_id: 'seat-a', part_of: { id: 'g', step: 'work' }, status: 'succeeded', ended_at: noon }),
    later('r', 3, { part_of: { id: 'g', step: 'review' } }),
  ];
  const room = await stagedRoom({ tasks, opened: [asks('r', 'make')] });
  expect(room.text()).toMatch(/1 needs you[^]*\$ make/);
});

const inTrees = (...ids) => ({
  tasks: ids.map((id) => card(id, inWorktree(id))),
  opened: ids.map((id) => asks(id, 'npm test', { cwd: `/trees/${id}` })),
});

test('equal commands are one row with one answer, which a newcomer does not slip into', async () => {
  const room = await stagedRoom(inTrees('a', 'b'));
  await room.settle();
  expect(room.listed()).toEqual(['NEEDS YOU', '▸? Task a ×2 npm test now']);
  await room.publish(inTrees('c'));
  await room.press('y');
  expect(room.answers).toEqual([]);
  await room.settle();
  expect(room.text()).toContain('One key answers all 3, in 3 worktrees');
  await room.pressEach('y');
  expect(answered(room)).toEqual(['p-a allow', 'p-b allow', 'p-c allow']);
  expect(room.text()).toContain('Allowed: npm test ×3');
});

test('a row of equal commands can be split, to answer one of them', async () => {
  const room = await stagedRoom(inTrees('a', 'b', 'c'));
  await room.pressEach('+', 'j', 'n');
  expect(answered(room)).toEqual(['p-b deny']);
});

test('zoomed on one of several equal commands, a key answers only that one', async () => {
  const { tasks, opened } = inTrees('a', 'b');
  const room = await stagedRoom({ tasks });
  await room.pressEach('j', '\r');
  await room.publish({ opened });
  await room.pass(3000);
  await room.pressEach('y');
  expect(answered(room)).toEqual(['p-b allow']);
});

test.each([
  ['another project', { cwd: '/code/blog' }],
  ['another machine', { machine: 'gpu' }],
  ['a check', { source: 'check' }],
  ['other input', { ask: toRun('make', { run_in_background: true }) }],
  [
    'leaving the sandbox',
    { ask: { ...toRun('make'), action: { type: 'command', command: 'make', sandbox: 'outside' } } },
  ],
])('the same command with %s is a row of its own', async (_, fields) => {
  const room = await stagedRoom({
    tasks: [card('a'), card('b')],
    opened: [asks('a', 'make'), asks('b', 'make', fields)],
  });
  await room.pressEach('', 'y');
  expect(answered(room)).toEqual(['p-a allow']);
});

test('one of several that somebody else has answered stops none of the others', async () => {
  const answer = ({ prompt_id }) => {
    if (prompt_id === 'p-b') throw new Refusal('already_answered', 'Too late.', { next: '' });
  };
  const { tasks, opened } = inTrees('a', 'b', 'c');
  const room = await stagedRoom({
    tasks,
    opened: opened.map((each) => ({ ...each, always_in: '/code' })),
    replies: { answer },
  });
  await room.pressEach('', 'a');
  expect(room.requests.map(([, { prompt_id }]) => prompt_id)).toEqual(['p-a', 'p-b', 'p-c']);
  expect(room.text()).toContain('Always allowed in /code: npm test ×2');
});
