import { expect, test } from 'vitest';
import { card, ended, noon, numbered, prompt, toRun } from './cards.ts';
import { inWorktree } from './crowd.ts';
import { stagedRoom } from './staged-room.ts';

const text = (words) => ({ type: 'text', text: words });
const selected = (room) => /│▸. (Task \w+)/.exec(room.text())?.[1];
const many = (count, make = card) => Array.from({ length: count }, (_, index) => make(`${index + 1}`));

test('a seat has one row and one pane, for its latest task', async () => {
  const room = await stagedRoom({ tasks: [ended('a')] });
  await room.publish({ tasks: [card('b', { seat_id: 'seat-a', created_at: noon + 1 })] });
  expect(room.text()).not.toContain('Task a');
  expect(room.followed()).toEqual(['b']);
});

test('a working seat brings the tiles of all that run, anything else one big pane, and w switches', async () => {
  const room = await stagedRoom({ tasks: [card('a'), card('b'), ended('c'), card('d', { status: 'queued' })] });
  expect(room.followed()).toEqual(['a', 'b']);
  expect(room.text()).toMatch(/╭ ▸ Task a · codex/);
  await room.press('G');
  expect(room.followed()).toEqual(['c']);
  await room.press('w');
  expect(room.followed().toSorted()).toEqual(['a', 'b', 'c']);
  await room.pressEach('w', 'g', 'w');
  expect(room.followed()).toEqual(['a']);
});

test.each([
  ['single', 'g', ['a']],
  ['tiles', 'G', ['a', 'b', 'c']],
])('the layout %s holds whatever is selected', async (layout, key, followed) => {
  const room = await stagedRoom({ tasks: [card('a'), card('b'), ended('c')], settings: { layout } });
  await room.press(key);
  expect(room.followed()).toEqual(followed);
});

test('tiles that do not fit are paged with the selection, and only those on screen are followed', async () => {
  const room = await stagedRoom({ columns: 80, rows: 24, tasks: many(9) });
  expect(room.text()).toContain('page 1/3');
  expect(room.followed()).toEqual(['1', '2', '3', '4']);
  await room.press('jjjj');
  expect(selected(room)).toBe('Task 5');
  expect(room.followed()).toEqual(['5', '6', '7', '8']);
});

test('a tile scrolls without zooming, by key and by wheel', async () => {
  const transcripts = { a: [text(numbered(200, '- one'))], b: [text(numbered(200, '- two'))] };
  const room = await stagedRoom({ tasks: [card('a'), card('b')], transcripts });
  await room.press('\x1b[5~');
  expect(room.text()).toMatch(/one 189 .*\n.*more below[^]*two 200/);
  await room.wheel('two 200', 'up');
  expect(room.text()).toMatch(/two 197 .*\n.*more below/);
});

test("a big pane has tabs for the diff, the check and each turn's usage", async () => {
  const usage = (cost_usd) => ({ input_tokens: 12_000, output_tokens: 900, cost_usd });
  const check = { command: 'npm test', exit_code: 1 };
  const tasks = [
    ended('first', 'succeeded', { seat_id: 'seat-a', created_at: noon - 1, usage: usage() }),
    ended('a', 'succeeded', { ...inWorktree('a', 'unmerged', 1, 1), outcome: 'check_failed', check }),
  ];
  Object.assign(tasks[1], { earlier: ['first'], usage: usage(0.8) });
  const diff = 'diff --git a/a.ts b/a.ts\n--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n-let old\n+let fresh\n';
  const replies = {
    review: () => ({ diff, warnings: [] }),
    show: () => ({ invocation: { check: { ...check, output: '3 tests \x1b[2Jfailed' } } }),
  };
  const room = await stagedRoom({ columns: 120, tasks, replies });
  expect(room.text()).toMatch(/Task a · codex · 2 turns[^]*\[Thread\] +Diff \+1 -1 +Check ✗ +Usage[^]*Message codex…/);
  await room.pressEach('l');
  expect(room.text()).toMatch(/a\.ts[^]*let old[^]*let fresh/);
  await room.pressEach('l');
  expect(room.text()).toMatch(/\$ npm test[^]*✗ exit 1[^]*3 tests failed/);
  await room.click('Usage');
  expect(room.text()).toMatch(/1 codex +– +12k +900[^]*2 codex +\$0.80 +12k +900/);
  await room.click('Message codex');
  expect(room.text()).toContain('Message to codex');
});

test('a diff that cannot be read says so, and is not shown as empty', async () => {
  const review = () => Promise.reject(new Error('git is not installed.'));
  const room = await stagedRoom({ tasks: [ended('a')], replies: { review } });
  await room.pressEach('l');
  expect(room.text()).toContain('git is not installed.');
});

test('a zoomed pane scrolls, holds its place while the seat writes on, and follows again at the end', async () => {
  const room = await stagedRoom({ tasks: [card('a')], transcripts: { a: [text(numbered(200))] } });
  await room.press('\r');
  await room.press('g');
  await room.stream('a', text('\nnewest'));
  expect(room.text()).toMatch(/line 1 [^]*more below/);
  await room.press('G');
  await room.stream('a', text('\nnewer still'));
  expect(room.text()).toContain('newer still');
  await room.press('\x1b');
  expect(room.text()).toContain('Seats');
});

test('a lost or stopped supervisor and broken settings show as such, until they are mended', async () => {
  const room = await stagedRoom({ tasks: [card('a')] });
  await room.publish({ opened: [prompt('p', toRun('make'))] });
  await room.setLink({ state: 'lost', cause: 'ECONNRESET' });
  expect(room.text()).toMatch(/supervisor was lost.*ECONNRESET/);
  expect(room.text()).not.toMatch(/needs you|\$ make/);
  await room.setLink({ state: 'stopped' });
  expect(room.text()).toContain('supervisor was stopped');
  await room.setLink({ state: 'connected' });
  await room.publish({ settings_error: 'config.json:3:1 has a stray comma' });
  expect(room.text()).toMatch(/Broken settings.*config.json:3:1/);
  await room.publish({});
  expect(room.text()).not.toContain('△');
});

test('help opens, scrolls to its end and closes', async () => {
  const room = await stagedRoom({ columns: 60, rows: 15 });
  await room.press('?');
  expect(room.text()).toMatch(/Take the tour[^]*Marks/);
  await room.press('G');
  expect(room.text()).toContain('Close help');
  await room.press('?');
  expect(room.text()).not.toContain('Close help');
});

test('help begins with the keys of the view, and cuts no line short', async () => {
  const room = await stagedRoom({ columns: 60, rows: 15 });
  await room.press('2');
  await room.press('?');
  expect(room.text()).toMatch(/Keys.*\n│ Meetings .*\n.*Publish the answer/);
  await room.press('/');
  await room.press('never ask');
  expect(room.text()).toMatch(/never ask again[^]*this project/);
});

test("a narrow footer keeps the view's own keys while something needs the person", async () => {
  const room = await stagedRoom({ columns: 60, rows: 15, tasks: [ended('a')] });
  expect(room.text()).toMatch(/tab next +enter open +R mark read .*\? help +q detach$/);
  await room.resize(120, 30);
  expect(room.text()).toContain('tab next that needs you');
});

test('neither a quick nor a held enter confirms', async () => {
  const room = await stagedRoom({ tasks: [card('a')], replies: { cancel: () => ({}) } });
  await room.press('x');
  for (let repeat = 0; repeat < 30; repeat++) await room.press('\r');
  expect(room.requests).toEqual([]);
  expect(room.text()).not.toContain('enter cancel');
  await room.settle();
  expect(room.text()).toContain('enter cancel the task');
  await room.press('\r');
  expect(room.requests).toEqual([['cancel', { id: 'a' }]]);
});
