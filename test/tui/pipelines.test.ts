import { expect, test } from 'vitest';
import { linkSeat } from '../../src/client/room-link.ts';
import { RoomState } from '../../src/tui/room-state.ts';
import { card, ended, noon, prompt, toRun } from './cards.ts';
import { inWorktree } from './crowd.ts';
import { stagedRoom } from './staged-room.ts';

const listOf = (room) => room.listed().filter((row) => !/^[A-Z ]+$/.test(row));
const cost = (cost_usd) => ({ usage: { input_tokens: 1, output_tokens: 1, cost_usd } });
const over = (outcome) => ({ status: 'succeeded', outcome, ended_at: noon, unread: true });
const head = (id, fields = {}) => card(id, { seat_id: id, pipeline: {}, ...fields });
const part = (id, step, at, fields = {}) => card(id, { part_of: { id: 'h', step }, created_at: noon + at, ...fields });
const says = (text) => [{ type: 'text', text }];
const pressAll = async (room, ...all) => {
  for (const keys of all) await room.press(keys);
};

test('a pipeline is one row and one task, through its work, its review and its end', async () => {
  const work = part('w', 'work', 1, cost(1));
  const transcripts = {
    w: [...says('I built it'), { type: 'ended', status: 'succeeded', outcome: 'passed' }],
    r: says('I read it'),
  };
  const room = await stagedRoom({ columns: 120, tasks: [head('h', cost(1)), work], transcripts });
  expect(listOf(room)).toEqual(['▸● Task h running 0s']);
  expect(room.text()).toMatch(/1 working[^]*I built it[^]*\$1\.00/);
  await room.publish({ opened: [prompt('p', toRun('make'), 'w')] });
  expect(listOf(room)[0]).toMatch(/^▸\? Task h make/);

  const reviewer = part('r', 'review', 2, { provider: 'claude', access: 'read' });
  const closed = [{ prompt_id: 'p', decision: 'allow', by: 'boss' }];
  await room.publish({ tasks: [{ ...work, ...over('passed') }, reviewer], closed });
  expect(listOf(room)).toEqual(['▸● Task h in review 0s', '● review claude running 0s']);
  expect(room.text()).toContain('✓ work › ● review');
  await room.pressEach('j');
  expect(room.text()).toContain('I read it');
  await room.settle();
  const review = { verdict: 'fail', findings: 'Off by one.', message_id: 'm' };
  const whole = head('h', { ...over('review_failed'), ...cost(3), review });
  await room.publish({ tasks: [{ ...reviewer, ...over('unchecked'), ...cost(2) }, whole] });
  expect(listOf(room)).toEqual(['▸✗ Task h review failed now•']);
  expect(room.text()).toMatch(
    /1 needs you[^]*✓ work › ✗ review[^]*I built it[^]*failed it[^]*Off by one[^]*✗ review failed/,
  );
  expect(room.text()).not.toContain('✓ passed');
  expect(room.text()).not.toContain('continue');
});

test('a waiting pipeline says what for and until when, and an end says more than its mark', async () => {
  const until = new Date(2030, 0, 3, 14, 30).toISOString();
  const stopped = (code) => ({ ...over('cancelled'), status: 'cancelled', error: { code, message: 'Why.' } });
  const tasks = [
    head('h', { status: 'queued', waiting: { on: 'quota', until } }),
    part('w', 'work', 0, { ...over('blocked'), status: 'blocked' }),
    head('b', { status: 'queued', waiting: { on: 'dependency' }, pipeline: { after: ['h', 'c'] } }),
    head('c', { ...over('passed'), pipeline: { landed: { branch: 'main', commit: 'abcdef123' } } }),
    head('d', stopped('limit_reached')),
    head('e', stopped('dependency_failed')),
  ];
  const room = await stagedRoom({ columns: 170, tasks });
  expect(listOf(room)).toEqual([
    '▸– Task d limit reached now•',
    '– Task e dependency failed now•',
    '○ Task h 1/3 waits for quota until 01-03 14:30 now',
    '○ Task b 2/3 after Task h now',
    '✓ Task c 3/3 landed now•',
  ]);
  const chinese = await stagedRoom({ columns: 170, tasks, settings: { language: 'zh' } });
  expect(chinese.text()).toMatch(/已达上限[^]*前置任务失败[^]*等待额度 直到 01-03 14:30[^]*等待 Task h[^]*已合入/);
});

test('the keys of its row act on the whole, and the row passes to a follow-up', async () => {
  const replies = { message_seat: () => ({ outcome: 'steered' }), cancel: () => ({}) };
  const work = part('w', 'work', 1);
  const room = await stagedRoom({ tasks: [head('h'), work, card('other', { created_at: noon + 2 })], replies });
  await pressAll(room, 'g', 'm', 'Use tabs', '\r', 'x');
  expect(room.text()).toContain('All its steps stop now');
  await room.settle();
  await room.press('\r');
  expect(room.requests).toMatchObject([
    ['message_seat', { invocation_id: 'h', when: 'now' }],
    ['cancel', { id: 'h' }],
  ]);
  await room.publish({ tasks: [{ ...work, ...over('passed') }, head('h', over('passed'))] });
  await room.publish({ tasks: [card('next', { seat_id: work.seat_id, created_at: noon + 3 })] });
  expect(listOf(room).map((row) => row.replace(/ running \ds$/, ''))).toEqual(['▸● Task next', '● Task other']);
});

test('its row shows a message that waits for the seat, and C continues the whole', async () => {
  const work = part('w', 'work', 1, { ...over('passed'), held: { request_id: 'note', message: 'Use tabs' } });
  const room = await stagedRoom({ tasks: [head('h'), work], replies: { continue_seat: () => {} } });
  expect(room.text()).toMatch(/Task h +» running[^]*» message waits: Use tabs/);
  await room.press('m');
  expect(room.text()).toMatch(/Message +Use tabs/);
  await room.press('\x1b');
  await room.settle();
  await room.publish({ tasks: [head('h', { ...over('interrupted'), status: 'interrupted' })] });
  await room.press('C');
  expect(room.requests).toMatchObject([['continue_seat', { invocation_id: 'h' }]]);
});

test('candidates are listed under their pipeline, and one is kept only after a confirmation', async () => {
  const one = { invocation_id: 'a', provider: 'codex', elapsed_ms: 4000 };
  const two = { invocation_id: 'b', provider: 'claude', elapsed_ms: 9000 };
  const tasks = [
    head('h', { pipeline: { candidates: [one, two] } }),
    part('a', 'work', 1, { ...over('passed'), ...inWorktree('a', 'unmerged', 12, 3) }),
    part('b', 'work', 2, { provider: 'claude', ...inWorktree('b') }),
    part('r', 'review', 3, { provider: 'grok', cwd: '/trees/a' }),
  ];
  const replies = { worktree: () => ({ status: 'kept', discarded: ['b'] }) };
  const room = await stagedRoom({ columns: 140, tasks, replies });
  expect(listOf(room)).toEqual([
    '▸● Task h 0 of 2 done 0s',
    '● codex in review +12 -3',
    '● review grok running 0s',
    '● claude running 0s',
  ]);

  const candidates = [
    { ...one, outcome: 'passed', lines_added: 12, lines_removed: 3 },
    { ...two, outcome: 'check_failed', lines_added: 1, lines_removed: 0 },
  ];
  const whole = head('h', { ...over('passed'), pipeline: { candidates } });
  await room.publish({
    tasks: [{ ...tasks[2], ...over('check_failed') }, { ...tasks[3], ...over('unchecked') }, whole],
  });
  expect(listOf(room)).toEqual([
    '▸◆ Task h keep one of 2 now•',
    '✓ codex check passed +12 -3',
    '✗ claude check failed +1',
  ]);
  expect(room.text()).toMatch(
    /lines +cost +time +outcome.*\n.*codex +\+12 -3 +– +4s +passed.*\n.*claude +\+1 -0 +– +9s +check failed/,
  );
  await pressAll(room, 'j', 'j', 'K');
  expect(room.text()).toContain('Keep the work of claude?');
  await pressAll(room, '\x1b', 'g', 'K', '\r');
  expect(room.text()).toMatch(/Keep the work of codex\?[^]*permanently[^]*claude · check failed · \+1 -0 · 9s/);
  expect(room.requests).toEqual([]);
  await room.settle();
  await room.press('\r');
  expect(room.requests).toEqual([['worktree', { action: 'keep', invocation_id: 'a' }]]);
  await room.publish({ tasks: [{ ...tasks[2], ...over('check_failed'), ...inWorktree('b', 'gone') }] });
  await room.pass(2000);
  expect(room.listed()).toEqual(['READY TO LAND', '▸✓ Task h check passed +12 -3']);
  await room.publish({ tasks: [{ ...whole, unread: false, archived: true }] });
  expect(room.text()).toContain('All are archived.');
});

test('the list of what happened meanwhile has a pipeline once', async () => {
  const room = await stagedRoom();
  await room.pass(6 * 60_000);
  const now = { ended_at: Date.now() };
  const parts = [
    part('w', 'work', 1, { ...over('passed'), ...now }),
    part('r', 'review', 2, { ...over('unchecked'), ...now }),
  ];
  await room.publish({ tasks: [head('h', { ...over('review_failed'), ...now }), ...parts] });
  await room.press('W');
  expect(room.text().match(/codex · Task \w/g)).toEqual(['codex · Task h']);
});

test('a room that forgets old tasks keeps the parts of an unfinished pipeline', () => {
  const state = new RoomState();
  const old = [head('g', { ...over('passed'), ...cost(1), unread: false })];
  old.push(part('v', 'work', 1, { ...over('passed'), ...cost(1), part_of: { id: 'g', step: 'work' } }));
  const others = Array.from({ length: 300 }, (_, index) => ended(`t${index}`, 'succeeded', { created_at: noon + 5 }));
  const tasks = [...old, head('h', cost(2)), part('w', 'work', 1, { ...over('passed'), ...cost(2) }), ...others];
  state.apply({ reset: true, tasks, meetings: [], opened: [], closed: [], max_running: 8 });
  expect(['g', 'v', 'h', 'w'].filter((id) => state.tasks.has(id))).toEqual(['h', 'w']);
});

const members = () => ({
  members: ['codex', 'claude'].map((provider) => ({ provider, model: '*' })),
  permissions: { claude: 'auto', codex: 'auto' },
  orchestration: { seats: {} },
  review: { 'correctness-reviewer': { access: 'read', provider: 'codex' } },
});
const [left, right] = ['\x1b[D', '\x1b[C'];

async function withForm(options = {}) {
  const replies = { members, start: () => ({ invocation_id: 'new', status: 'running' }) };
  const room = await stagedRoom({ columns: 80, rows: 24, replies, ...options });
  await pressAll(room, 'c', 'Build');
  const sent = () => JSON.parse(JSON.stringify(room.requests.findLast(([method]) => method === 'start')?.[1] ?? null));
  return { room, sent };
}

test('a plain task sees one more row in the form, and sends no new field', async () => {
  const { room, sent } = await withForm({ settings: { keep_going: true } });
  expect(room.text()).toMatch(/Check .*\n.*More +after, reviewer.*\n╰/);
  await room.press('\r');
  const known = [
    'provider',
    'prompt',
    'cwd',
    'machine',
    'provider_options',
    'access',
    'worktree',
    'request_id',
    'queue',
  ];
  expect(Object.keys(sent())).toEqual(known);
});

test('the form has every argument on 80x24, and what to wait for is ticked by its title', async () => {
  const { room, sent } = await withForm({ tasks: [ended('good'), ended('bad', 'failed'), card('busy')] });
  await room.press('\t'.repeat(8));
  expect(room.text()).toMatch(/Brief +Build[^]*After +\[ \] Task busy +\[ \] Task good +│[^]*Max tokens/);
  await pressAll(
    room,
    ' ',
    right,
    ' ',
    '\t',
    left,
    '\t',
    '3',
    '\t',
    'y',
    '\t\t',
    'y',
    '\t',
    right,
    ' ',
    '\t',
    'soon',
    '\r',
  );
  expect(room.text()).toMatch(/Worktree +yes, to land it[^]*Timeout takes a time/);
  await room.publish({ tasks: [ended('busy', 'failed')] });
  expect(room.text()).toContain('[x] Task busy');
  await pressAll(room, '\x15', '1h30m', '\t', '$2.50', '\t', '200k', '\r');
  expect(sent()).toMatchObject({ provider: 'codex', after: ['busy', 'good'], review: 'correctness-reviewer' });
  expect(sent()).toMatchObject({ attempts: 3, land: true, worktree: true, keep_going: true, fallback: ['claude'] });
  expect(sent()).toMatchObject({ timeout_seconds: 5400, max_cost_usd: 2.5, max_tokens: 200_000 });
});

test('those ticked under Best of take the place of the provider', async () => {
  const { room, sent } = await withForm();
  await pressAll(room, '\t'.repeat(12), ' ', '\r');
  expect(room.text()).toMatch(/Who +those ticked[^]*Best of +\[x\] codex +\[ \] claude +│[^]*Tick two or more/);
  await pressAll(room, right, ' ', '\r');
  expect(sent().best_of).toEqual(['codex', 'claude']);
  expect(sent()).not.toHaveProperty('provider');
});

test('a terminal that is attached to a pipeline hears of its parts and their prompts, and of nothing else', () => {
  const tasks = [head('h'), part('w', 'work', 1), card('other')];
  const opened = [prompt('mine', toRun('make'), 'w'), prompt('theirs', toRun('make'), 'other')];
  const heard = [];
  linkSeat({ watch: (tell) => tell({ reset: true, tasks, opened }) }, tasks[0]).watch((update) => heard.push(update));
  expect(heard).toMatchObject([{ tasks: tasks.slice(0, 2), opened: opened.slice(0, 1) }]);
});
