import { expect, test, vi } from 'vitest';
import { endingLooks } from '../../src/render/wording.ts';
import { marks } from '../../src/tui/sheets/legend.ts';
import { card, ended, prompt, toRun } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const tasks = [card('a', { title: 'Migrate orders' }), card('b', { title: 'Refactor the git layer' })];
const footerOf = (room) => room.text().trimEnd().split('\n').at(-1);
const paletteOf = (room) => room.text().split('Actions and seats')[1];

async function find(room, query) {
  await room.press(':');
  await vi.dynamicImportSettled();
  await room.press(query);
}

test('a few letters find an action, which is shown with its key and runs on enter', async () => {
  const room = await stagedRoom({ tasks, settings: { keys: { 'room.help': 'f1' } } });
  await find(room, 'shw keys');
  expect(paletteOf(room)).toMatch(/▸f1 +Show the keys +room\.help/);
  await room.press('\r');
  expect(room.text()).toContain('Marks');
  expect(paletteOf(room)).toBeUndefined();
});

test('a seat is found by a few letters of its name, and an action with no key then acts on it', async () => {
  for (const [query, title] of [
    ['refgit', 'Refactor the git layer'],
    ['mig ord', 'Migrate orders'],
  ]) {
    const room = await stagedRoom({ tasks, settings: { keys: { 'seat.rename': [] } } });
    await find(room, query);
    await room.press('\r');
    await find(room, 'rename');
    await room.press('\r');
    expect(room.text().split('\n').at(-3)).toContain(title);
  }
});

test('only what is on is offered, and enter does nothing where nothing matches', async () => {
  const room = await stagedRoom({ tasks: [ended('a')] });
  await find(room, 'seat.cancel');
  expect(paletteOf(room)).toContain('No action or seat matches.');
  await room.press('\r');
  expect(paletteOf(room)).toBeDefined();
  await room.press('\x1b');
  await room.pass(100);
  expect(paletteOf(room)).toBeUndefined();
});

test('an action that has gone while the palette was open is not run', async () => {
  const room = await stagedRoom({ tasks: [card('a')] });
  await find(room, 'seat.cancel');
  await room.publish({ tasks: [ended('a')] });
  await room.press('\r');
  expect(footerOf(room)).toContain('That can no longer be done here.');
});

test('each view is a choice of its own, and an action is found by its key', async () => {
  const room = await stagedRoom({ tasks });
  await find(room, 'go meet');
  expect(paletteOf(room)).toMatch(/▸2 +Go to Meetings/);
  await room.press('\x15');
  await room.press('q');
  await room.press('\r');
  await room.detached;
});

test('the palette answers no prompt, by a choice or by the letters that are typed', async () => {
  const room = await stagedRoom({ tasks: [card('a')] });
  await room.publish({ opened: [prompt('p', toRun('npm test'))] });
  await room.settle();
  await find(room, 'prompt.');
  expect(paletteOf(room)).not.toMatch(/prompt\.(allow|deny|skip|reason)/);
  await room.press('\x15');
  await room.settle();
  await room.press('y');
  await room.press('\x1b');
  await room.press('y');
  expect(room.answers).toEqual([]);
});

test('a click on a hint of the footer does what its key does, in the way of the arrow that was hit', async () => {
  const room = await stagedRoom({ tasks, columns: 80, rows: 24 });
  await room.click('help');
  expect(room.text()).toContain('Marks');
  await room.click('↓ scroll');
  expect(room.text()).not.toContain('Marks');
  await room.click('↑↓');
  expect(room.text()).toContain('Marks');
  await room.click('esc back');
  await room.click(': actions');
  await room.press('keys');
  await vi.dynamicImportSettled();
  await room.pass(100);
  await room.click('Show the keys');
  expect(room.text()).toContain('Marks');
});

test('no click answers a prompt', async () => {
  const room = await stagedRoom({ tasks: [card('a')] });
  await room.publish({ opened: [prompt('p', toRun('npm test'))] });
  await room.settle();
  await room.click('y allow');
  await room.click('n deny');
  expect(room.answers).toEqual([]);
});

test.each([['en'], ['zh']])('help opens on the marks, each once, in %s', async (language) => {
  const room = await stagedRoom({ columns: 80, rows: 24, settings: { language } });
  await room.press('?');
  const legend = room.text().split('\n').slice(2, 8).join('\n');
  const glyphs = marks.map(([glyph]) => glyph);
  for (const glyph of glyphs) expect(legend.split(` ${glyph} `), glyph).toHaveLength(2);
  expect(glyphs).toEqual(expect.arrayContaining(Object.values(endingLooks).map(({ glyph }) => glyph)));
});

test.each([['\x1b[13;2u'], ['\x1b[27;2;13~']])(
  '%j starts a new line in a reason, and answers nothing',
  async (keys) => {
    const room = await stagedRoom({ tasks: [card('a')] });
    await room.publish({ opened: [prompt('p', toRun('npm test'))] });
    await room.settle();
    for (const read of ['r', 'one', keys, 'two', keys.slice(0, 4), keys.slice(4), 'three']) await room.press(read);
    expect(room.answers).toEqual([]);
    await room.press('\r');
    expect(Object.values(room.answers[0])).toContain('one\ntwo\nthree');
  },
);
