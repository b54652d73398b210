import { expect, test } from 'vitest';
import { Refusal } from '../../src/protocol/refusal.ts';
import { RoomState } from '../../src/tui/room-state.ts';
import { card, ended, noon } from './cards.ts';
import { inWorktree } from './crowd.ts';
import { stagedRoom } from './staged-room.ts';

const read = (id, fields = {}) => ended(id, 'succeeded', { unread: false, ...fields });
const members = () => ({
  members: [
    { provider: 'claude', model: '*', error: 'not installed' },
    { provider: 'codex', model: 'small', default: true },
    { provider: 'codex', model: 'large' },
    { provider: 'devin', model: '*' },
  ],
  permissions: { claude: 'auto', codex: 'auto' },
  orchestration: { seats: { 'worker-easy': { access: 'write', available: false } } },
  review: { 'code-reviewer': { access: 'read', provider: 'codex', model: 'large' } },
});

test('a new task offers only who can work, takes a typed or recent folder, and is selected once its card comes', async () => {
  const replies = { members, start: () => ({ invocation_id: 'new', status: 'running' }) };
  const room = await stagedRoom({ env: { HOME: '/home/me' }, tasks: [card('a', { cwd: '/home/me/blog' })], replies });
  const started = () => room.requests.findLast(([method]) => method === 'start')?.[1];
  await room.press('c');
  expect(room.text()).toMatch(/Who +◉ codex +◌ code-reviewer \(codex\) +│/);
  await room.press('\r');
  expect(room.text()).toContain('The brief is empty.');
  for (const keys of ['Look', '\t', '\x1b[C', '\t', '\x0e']) await room.press(keys);
  expect(room.text()).toMatch(/Folder +~\/blog[^]*Model +large[^]*Access +read-only +│/);
  await room.press('\r');
  expect(started()).toMatchObject({ prompt: 'Look', seat: 'code-reviewer', cwd: '/home/me/blog' });
  expect(started().access).toBeUndefined();
  await room.publish({ tasks: [card('new')] });
  expect(room.text()).toMatch(/▸● Task new/);

  for (const keys of ['c', 'Build', '\t\t', '../api', '\t', 'large', '\t\t\t', ' ', '\t', 'make', '\r'])
    await room.press(keys);
  expect(started()).toMatchObject({ provider: 'codex', cwd: '/code/api', worktree: true, check: 'make' });
  expect(started()).toMatchObject({ access: 'write', provider_options: { model: 'large' } });
});

test('a message that went out while it was being edited is refused once, and no word is lost', async () => {
  const held = { request_id: 'r', message: 'First' };
  const message_seat = ({ replaces }) => {
    if (replaces) throw new Refusal('not_found', 'It was sent meanwhile.', { next: '' });
    return { outcome: 'held' };
  };
  const room = await stagedRoom({ tasks: [card('a', { held })], replies: { message_seat } });
  for (const keys of ['m', ' and second', '\r']) await room.press(keys);
  expect(room.text()).toMatch(/First and second[^]*sent meanwhile/);
  await room.press('\r');
  expect(room.requests.at(-1)[1]).toMatchObject({ message: 'First and second', replaces: undefined });
});

test('the list filters and hides the archived, and tab still reaches a seat that it hides', async () => {
  const api = { checkout: { repository: '/code/api', branch: 'fix-login' } };
  const tasks = [card('a', api), read('b'), read('c', { archived: true }), ended('d', 'failed')];
  const room = await stagedRoom({ tasks });
  expect(room.text()).toContain('Z 1 archived');
  await room.press('Z');
  expect(room.listed()).toContain('✓ Task c unchecked archived');
  for (const keys of ['/', 'LOGIN']) await room.press(keys);
  expect(room.listed().join()).toMatch(/^WORKING,▸● Task a running \ds$/);
  await room.pressEach('x', '\r');
  expect(room.listed()).toEqual(['No seat matches.']);
  await room.press('\t');
  expect(room.listed()).toContain('▸✗ Task d failed now•');
});

test("a meeting's members are one piece of work, and one that was lost says why", async () => {
  const seatOf = (member) => ({ meeting: { group_id: 'g', round_id: 'g-r2', member } });
  const tasks = [card('a', seatOf('critic')), ended('b', 'blocked', { ...seatOf('author'), unread: false })];
  const room = await stagedRoom({ columns: 140, tasks });
  const absent = [{ seat: 'author', cause: 'out of quota' }];
  await room.publish({
    meetings: [{ group_id: 'g', title: 'cache', members: [], last_round: { round: 2, absent, seats: [] } }],
  });
  expect(room.listed()).toEqual([
    'WORKING',
    '▸● critic · cache +1 running 0s',
    '! author · cache blocked: out of quota now',
  ]);
});

test('usage tells an unknown cost from none', async () => {
  const row = { tasks: 2, with_tokens: 2, input_tokens: 12_345, output_tokens: 67 };
  const providers = [
    { ...row, name: 'claude', with_cost: 2, cost_usd: 1.5 },
    { ...row, name: 'codex', with_cost: 0 },
  ];
  const room = await stagedRoom({ replies: { usage: () => ({ providers, workspaces: [], seats: [] }) } });
  await room.press('u');
  expect(room.text()).toMatch(/claude +2 +12.3K +67 +\$1.50 .*\n.*codex +2 +12.3K +67 +– .*\n.*Total +4 .*\$1.50\+/);
  expect(room.text()).toContain('codex gave no cost');
  await room.press('h');
  expect(room.requests.at(-1)).toEqual(['usage', { since: 0 }]);
});

test('a worktree that git has not yet been asked about outlasts a crowded snapshot', () => {
  const state = new RoomState();
  const others = Array.from({ length: 400 }, (_, at) => read(`${at}`, { created_at: noon + 1, ended_at: noon + 1 }));
  state.apply({
    reset: true,
    tasks: [read('old', inWorktree('old')), ...others],
    meetings: [],
    opened: [],
    closed: [],
  });
  expect([state.tasks.has('old'), state.tasks.size]).toEqual([true, 301]);
});

test('a room that stays open forgets old seats, but none that works, is unread, holds a message or has work to land', () => {
  const state = new RoomState();
  const hear = (...tasks) => state.apply({ tasks, meetings: [], opened: [], closed: [] });
  const old = (at) => read(`${at}`, { created_at: noon + at, ended_at: noon + at });
  hear(
    read('unmerged', { work: { state: 'unmerged' } }),
    card('works'),
    ended('unread'),
    read('holds', { held: { message: 'x', unsent: true } }),
  );
  for (let at = 1; at <= 1000; at++) hear(old(at));
  hear(old(5));
  expect(state.tasks.size).toBe(303);
  expect([...state.tasks.keys()].slice(0, 5)).toEqual(['unmerged', 'works', 'unread', 'holds', '702']);
});
