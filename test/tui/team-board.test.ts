import { expect, test } from 'vitest';
import { ended, noon } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const card = { result: 'It greets.', next_step: 'Go on.' };
const node = (name, state, fields = {}) => ({
  node: name,
  title: `Build ${name}`,
  state,
  marks: [],
  acceptance_exit: 'The page',
  failure_paths: ['No name'],
  updated_at: noon,
  ...fields,
});
const working = (department, purpose) => ({ turn: { department, purpose, status: 'working' } });
const layers = { lead: 'management', design: 'execution', dev: 'execution', test: 'audit' };

const board = {
  team_id: 'team',
  cwd: '/code/shop',
  departments: Object.entries(layers).map(([id, layer]) => ({ id, name: id, layer, mode: 'auto', waiting: 0 })),
  nodes: [
    node('login-form', 'awaiting_experience', { marks: ['interface', 'runnable'], card }),
    node('search', 'in_progress', working('dev', 'work')),
    node('payments', 'ready_for_test', { marks: ['security'], ...working('test', 'blind_review') }),
    node('refunds', 'test_passed', { marks: ['cost'] }),
    node('export', 'held', { breach: ['README.md'] }),
    node('forgotten', 'blocked'),
    node('greet', 'released'),
  ],
  gates: [{ gate_id: 'gate', topic: 'experience', node: 'login-form', marks: [], card, opened_at: noon }],
};

async function teamAt(options = {}) {
  const tasks = [ended('turn', 'succeeded', { title: 'Build export', role: 'dev' })];
  const replies = { teams: () => [], team: () => ({}), pass_gate: () => ({}) };
  const room = await stagedRoom({ columns: 80, rows: 24, tasks, replies, ...options });
  await room.board(board);
  await room.press('3');
  return room;
}

test('each node stands on its pipeline, and no step is shown as passed on a guess', async () => {
  const room = await teamAt();
  const rows = room.text().split('\n').slice(1, 9);
  expect(rows.map((row) => row.replace(/[ ─]*[│╮]$/, ''))).toEqual([
    '╭ shop         design work trial audit review release',
    '│▸◆ login-form ✓──────✓────◆─────·────────────·       awaiting experience',
    '│ ● search            ●──────────·────────────·       in progress',
    '│ ● payments          ✓──────────✓─────●──────·       ready for test',
    '│ ○ refunds           ✓──────────✓─────○──────·       test passed',
    '│ ! export            !──────────·────────────·       held',
    '│ ! forgotten         ·──────────·────────────·       blocked',
    '│ ✓ greet             ✓──────────✓────────────✓       released',
  ]);
});

test('a gate is passed, and a held node goes back to its department, in two keys each', async () => {
  const room = await teamAt();
  for (const keys of ['p', '\r', 'jjjj', 'd', '\r']) await room.press(keys);
  expect(room.requests.filter(([method]) => method !== 'teams')).toMatchObject([
    ['pass_gate', { id: 'gate', decision: 'approve' }],
    ['team', { action: 'dispatch', node: 'export', department: 'dev' }],
  ]);
});

test('a blocked node with a gate shows the gate, and a postponed one keeps its place on the pipeline', async () => {
  const room = await teamAt();
  const doubt = { ...card, risk: 'Status: partial' };
  await room.board({
    ...board,
    nodes: [
      node('unclear', 'blocked', { cause: 'Its status is unknown.', card: doubt }),
      node('later', 'postponed', { stood: 'next_node', card }),
    ],
    gates: [{ gate_id: 'doubt', topic: 'doubt', node: 'unclear', marks: [], card: doubt, opened_at: noon }],
  });
  await room.press('A');
  expect(room.text()).toMatch(/◆ unclear.*report in doubt[^]*‖ later +✓─+✓─+‖ +postponed[^]*Judge an unclear report/);
  expect(room.text()).toContain('Status: partial');
  expect(room.text()).not.toMatch(/status is unknown|advance/);
});

test("a card names the person's own keys", async () => {
  const keys = { 'team.approve': 'f2', 'team.reject': 'f3', 'team.dispatch': 'f4', 'team.advance': 'f5' };
  const room = await teamAt({ columns: 140, rows: 40, settings: { keys } });
  expect(room.text()).toContain('f2 approves, f3 rejects');
  await room.press('jjjj');
  expect(room.text()).toMatch(/Nothing was reverted[^]*\(f5\)[^]*\(f4\)/);
});
