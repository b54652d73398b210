import { expect, test } from 'vitest';
import { card, ended, noon, numbered, prompt, toRun } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const text = (words) => ({ type: 'text', text: words });
const selected = (room) => /│▸. \w+ +(Task \w+)/.exec(room.text())?.[1];
const many = (count, make = card) => Array.from({ length: count }, (_, index) => make(`${index + 1}`));

test('an empty room says how to connect a boss and start a task, and offers no key that would do nothing', async () => {
  const room = await stagedRoom({ columns: 60, rows: 15 });
  expect(room.text()).toContain('seatmux setup');
  expect(room.text()).toContain('Or press c to start a task');
  expect(room.text()).toMatch(/\n c new task +\? help +q detach$/);
});

test('a seat has one row and one pane, for its latest task', async () => {
  const room = await stagedRoom({ tasks: [ended('a')] });
  await room.publish({ tasks: [card('b', { seat_id: 'seat-a', created_at: noon + 1 })] });
  expect(room.text()).not.toContain('Task a');
  expect(room.followed()).toEqual(['b']);
});

test('a finished pane keeps its place until it has been read', async () => {
  const room = await stagedRoom({ tasks: [card('a'), card('b')], transcripts: { b: [text('All green.')] } });
  await room.publish({ tasks: [ended('b')] });
  expect(room.text()).toMatch(/unchecked.*new[^]*All green/);
  await room.press('\t');
  expect(room.text()).toContain('All green.');
  expect(room.text()).not.toContain('new ╮');
  await room.press('k');
  expect(room.followed()).toEqual(['a']);
});

test('tab visits prompts, then blocked, failed and unread seats', async () => {
  const tasks = [card('idle'), ended('done'), ended('bad', 'failed'), ended('stuck', 'blocked'), card('asks')];
  const room = await stagedRoom({ tasks });
  await room.publish({ opened: [prompt('p', toRun('make'), 'asks')] });
  await room.press('\t');
  const visited = [selected(room)];
  await room.publish({ closed: [{ prompt_id: 'p', decision: 'allow', by: 'boss' }] });
  for (let press = 0; press < 3; press++) {
    await room.press('\t');
    visited.push(selected(room));
  }
  expect(visited).toEqual(['Task asks', 'Task stuck', 'Task bad', 'Task done']);
  expect(room.text()).not.toContain('needs you');
});

test('panes that do not fit are paged, and only those on screen are followed', async () => {
  const room = await stagedRoom({ columns: 80, rows: 24, tasks: many(8) });
  expect(room.text()).toContain('page 1/3');
  expect(room.followed()).toEqual(['1', '2', '3']);
  await room.press('\x1b[6~');
  expect(room.followed()).toEqual(['4', '5', '6']);
  await room.press('lll');
  expect(room.text()).toContain('page 3/3');
  expect(selected(room)).toBe('Task 7');
});

test('a long list scrolls with the selection, which always has a pane', async () => {
  const room = await stagedRoom({ rows: 15, tasks: many(40, (id) => ended(id, 'succeeded', { unread: false })) });
  expect(selected(room)).toBe('Task 40');
  expect(room.text()).toContain('↑ 30 more');
  await room.press('g');
  await room.press('j\x1b[B');
  expect(selected(room)).toBe('Task 3');
  expect(room.text()).toContain('↓ 30 more');
  expect(room.followed()).toEqual(['3']);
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
  expect(room.text()).not.toMatch(/1\/8 running|\$ make/);
  await room.setLink({ state: 'stopped' });
  expect(room.text()).toContain('supervisor was stopped');
  await room.setLink({ state: 'connected' });
  await room.publish({ settings_error: 'config.json:3:1 has a stray comma' });
  expect(room.text()).toMatch(/Broken settings.*config.json:3:1/);
  await room.publish({});
  expect(room.text()).not.toContain('! ');
});

test('help opens, scrolls to its end and closes', async () => {
  const room = await stagedRoom({ columns: 60, rows: 15 });
  await room.press('?');
  expect(room.text()).toContain('Zoom the selected pane');
  await room.press('G');
  expect(room.text()).toContain('not yet read');
  await room.press('?');
  expect(room.text()).toContain('No seats yet');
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
  expect(room.text()).toMatch(/tab next +enter zoom +c new task +\? help +q detach$/);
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
