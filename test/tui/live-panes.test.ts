import { stripVTControlCharacters } from 'node:util';
import { expect, test, vi } from 'vitest';
import { paletteFor } from '../../src/render/palette.ts';
import { LivePanes } from '../../src/tui/sheets/live-panes.ts';
import { office } from '../support/office.ts';
import { card, numbered } from './cards.ts';

const good = { type: 'ended', status: 'succeeded', outcome: 'unchecked' };
const turn = (brief, answer, ...rest) => [{ type: 'brief', text: brief }, { type: 'text', text: answer }, ...rest];
const size = { columns: 40, rows: 20, zoomed: false };
const low = { ...size, rows: 5 };

/** The test is the supervisor, and sends a snapshot only when it says so. */
function panesOver(transcripts, omitted?) {
  const followers = new Set();
  const asked = [];
  const tasks = new Map();
  const follow = (id, listener) => {
    const follower = { id, listener, isNew: true };
    asked.push(id);
    followers.add(follower);
    return () => followers.delete(follower);
  };
  const room = { palette: paletteFor({}), state: { tasks }, link: { follow }, streamed() {}, changed: vi.fn() };
  const panes = new LivePanes(room, omitted);
  function answerOne() {
    const follower = [...followers].find(({ isNew }) => isNew);
    if (!follower) return false;
    follower.isNew = false;
    follower.listener({ reset: true, events: transcripts[follower.id] ?? [] });
    return true;
  }
  return {
    room,
    panes,
    asked,
    answerOne,
    answerAll() {
      while (answerOne());
    },
    followed: () => [...followers].map(({ id }) => id),
    stream: (id, ...events) => followers.forEach((each) => each.id === id && each.listener({ reset: false, events })),
    /** Draws a task's pane, as a view does for each frame. */
    draw(task, at = size, closing?) {
      tasks.set(task.invocation_id, task);
      panes.keepOnly([task.invocation_id]);
      const { rows } = panes.of(task, closing).visible(at);
      return rows.map((row) => stripVTControlCharacters(row).trimEnd());
    },
  };
}

test('a pane has the whole thread, and only a bad end stands between its turns', () => {
  const { draw, answerAll, followed } = panesOver({
    a: turn('First.', 'One.', good),
    b: turn('Second.', 'Two.', { ...good, outcome: 'check_failed' }),
    c: turn('Third.', 'Three.', good),
  });
  const latest = card('c', { earlier: ['a', 'pruned', 'b'] });
  draw(latest);
  answerAll();
  expect(draw(latest).join('|')).toBe(
    '› First.||  One.||› Second.||  Two.||✗ check failed||› Third.||  Three.||✓ unchecked',
  );
  expect(followed()).toEqual(['c']);
});

test('a tile pays for an earlier turn only when it is scrolled there, and goes as far as it was told', () => {
  const transcripts = Object.fromEntries([...'abcd'].map((id) => [id, turn(id, numbered(10, id), good)]));
  const { draw, answerAll, asked, panes } = panesOver({ ...transcripts, d: turn('d', numbered(10, 'd')) });
  const latest = card('d', { earlier: ['a', 'b', 'c'] });
  const scroll = (rows) => {
    panes.of(latest).scroll(low, rows);
    draw(latest, low);
    answerAll();
    return draw(latest, low)[0];
  };
  draw(latest, low);
  answerAll();
  expect([scroll(-6), asked]).toEqual(['', ['d']]);
  expect([scroll(-5), asked]).toEqual([expect.stringMatching(/c [67]/), ['d', 'c']]);
  expect(scroll(-Infinity)).toBe('› a');
});

test('a follow-up takes the pane over, which is never blank and reads nothing twice', () => {
  const { draw, answerAll, asked, followed } = panesOver({
    a: turn('First.', 'One.', good),
    b: turn('Second.', 'Two.'),
  });
  draw(card('a'));
  answerAll();
  const before = draw(card('a'));
  const followUp = card('b', { earlier: ['a'] });
  expect(draw(followUp)).toEqual(before);
  answerAll();
  expect(draw(followUp).join('|')).toBe('› First.||  One.||› Second.||  Two.');
  expect([asked, followed()]).toEqual([['a', 'b'], ['b']]);
});

test('a follow-up that overtakes the end of the task before it, or a whole task, loses nothing', () => {
  const transcripts = { a: turn('First.', 'On'), b: turn('Second.', 'Two.', good), c: turn('Third.', 'Three.') };
  const { draw, answerAll, answerOne } = panesOver(transcripts);
  draw(card('a'));
  answerAll();
  transcripts.a = turn('First.', 'One.', good);
  const latest = card('c', { earlier: ['a', 'b'] });
  do expect(draw(latest)[0]).toBe('› First.');
  while (answerOne());
  expect(draw(latest).join('|')).toBe('› First.||  One.||› Second.||  Two.||› Third.||  Three.');
});

test('a person who reads further up keeps their place through a follow-up and a closing', () => {
  const { draw, answerAll, panes } = panesOver({ a: turn('First.', numbered(30), good), b: turn('Second.', 'Two.') });
  draw(card('a'), low);
  answerAll();
  panes.of(card('a')).scroll(low, 7);
  const closing = [{ type: 'notice', text: 'Landed.' }, good];
  for (const [task, events] of [[card('a'), closing], [card('b', { earlier: ['a'] })]]) {
    draw(task, low, events);
    answerAll();
    expect(draw(task, low, events)[0]).toBe('  line 8');
  }
});

test("a meeting's pane has only the member's current turn", () => {
  const { draw, answerAll, asked } = panesOver(
    { a: turn('First.', 'One.', good), b: turn('Second.', 'Two.') },
    'brief',
  );
  const latest = card('b', { earlier: ['a'] });
  for (const task of [card('a'), latest]) {
    draw(task);
    answerAll();
  }
  expect([draw(latest), asked]).toEqual([['  Two.'], ['a', 'b']]);
});

test('a pane that leaves the view lets go of the earlier turn that it was loading', () => {
  const { draw, answerOne, followed, panes } = panesOver({ b: turn('Second.', 'Two.') });
  draw(card('b', { earlier: ['a'] }));
  answerOne();
  expect(followed()).toEqual(['b', 'a']);
  panes.keepOnly([]);
  expect(followed()).toEqual([]);
});

test('the room is drawn again only when the context use changes by as much as its border shows', () => {
  const { draw, answerAll, stream, room, panes } = panesOver({});
  draw(card('a'));
  answerAll();
  for (const used of [20_000, 20_100, 20_200, 24_000]) stream('a', { type: 'context', used, size: 200_000 });
  expect(room.changed.mock.calls).toEqual([['soon'], ['soon']]);
  expect(panes.of(card('a')).context).toEqual({ used: 24_000, size: 200_000 });
});

test('a follow-up from the boss joins the thread on screen, and a room that opens later has both turns', async () => {
  const { boss, room: openRoom } = await office();
  const { session_id } = await boss.run('[[pretend Read a | x]] [[pretend Read b | x]] [[say Renamed.]]');
  const watching = openRoom({ columns: 140, rows: 30 });
  await watching.shows('≡ read 2 files');
  await boss.run('[[say Kept.]]', { session_id });
  const thread = /≡ read 2 files[^]* {2}Renamed\.[^]*› [^]* {2}Kept\./;
  await watching.shows(thread);
  await openRoom({ columns: 140, rows: 30 }).shows(thread);
});
