import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseSettings } from '../../src/settings/parse-settings.ts';
import { parseKey } from '../../src/tui/input/key-names.ts';
import { bind, keyFor, rebind } from '../../src/tui/input/key-table.ts';
import { readKeymap } from '../../src/tui/input/keymap.ts';
import { keyTables } from '../../src/tui/key-tables.ts';
import { card, prompt, toRun } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const read = (keys) => readKeymap(keys, keyTables);
const problemsOf = (keys) => read(keys).problems.join('\n');
const footerOf = (room) => room.text().trimEnd().split('\n').at(-1);
const prose = (room) => room.text().replace(/\s+/g, ' ');

async function asked(keys) {
  const room = await stagedRoom({ columns: 160, tasks: [card('a')], settings: { keys } });
  await room.publish({ opened: [prompt('p', toRun('npm test'))] });
  await room.settle();
  return room;
}

test.each([
  ['ctrl-x', ['Ctrl+X', 'C-x', '^X', 'control + x', '<C-x>', ' CTRL-X ']],
  ['enter', ['Enter', 'RETURN', '<CR>', 'ctrl-m']],
  ['X', ['X', 'shift-x', 'Shift+X']],
  ['pgup', ['Page Up', 'PgUp', 'page_up']],
  ['alt-shift-b', ['Shift+Alt+B', 'M-S-b']],
  ['space', ['Space', ' ']],
  ['alt--', ['alt--', 'Alt+-']],
  ['up', ['↑', 'ArrowUp']],
  ['^', ['^']],
  ['f2', ['F2']],
  [undefined, ['ctlr-x', 'cmd-x', 'ctrl-', 'gg', 'shift-1', 'paste', 'click', '\x1b', 'f13', 'constructor']],
])('%s is written in many ways', (name, spellings) => {
  expect(spellings.map((each) => parseKey(each)?.name)).toEqual(spellings.map(() => name));
});

test('an action moves to its new key, which the footer, help and sentences then show', async () => {
  const room = await stagedRoom({ columns: 160, settings: { keys: { 'Room.Help': 'F1', 'room.redraw': [] } } });
  expect(footerOf(room)).toContain('f1 help');
  expect([keyFor('room.help'), keyFor('room.detach'), keyFor('room.redraw')]).toEqual(['f1', 'q', ': room.redraw']);
  await room.press('?');
  expect(room.text()).not.toContain('Marks');
  await room.press('\x1bOP');
  await room.press('/');
  await room.press('room.');
  expect(room.text()).toMatch(/f1 +Show the keys/);
  expect(room.text()).not.toContain('ctrl-l');
});

test('each action whose key a sentence names exists', () => {
  const folder = new URL('../../src/tui/', import.meta.url);
  const named = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name))
    .flatMap((name) => readFileSync(new URL(name, folder), 'utf8').match(/(?<=keyFor\(')[^']+/g) ?? []);
  const { actions } = read({});
  expect(named.filter((name) => !actions.has(name))).toEqual([]);
});

test('every action that goes by its key gets its own keys, in turn, for the new ones', () => {
  const spare = ['f1', 'f2', 'f3', 'f4'];
  const expected = {
    'help.scroll': ['down', 'up', 'down', 'up'],
    'text.erase-word': ['ctrl-w', 'alt-d', 'ctrl-w', 'alt-d'],
    'room.view': ['1', '2', '3', '4'],
    'help.close': ['esc', 'esc', 'esc', 'esc'],
  };
  for (const [name, meanings] of Object.entries(expected)) {
    const keymap = read({ [name]: spare });
    rebind(keymap);
    const action = keymap.actions.get(name);
    const got = [];
    const run = Object.defineProperty((_, key) => got.push(key), 'length', { value: action.run.length });
    const [live] = bind({ title: 'Help', bindings: [{ ...action, run }] }, undefined);
    for (const key of live.keys) live.run(key);
    expect(got, name).toEqual(meanings);
  }
});

test('new keys for a direction scroll both ways', async () => {
  const room = await stagedRoom({ settings: { keys: { 'help.scroll': ['k', 'j'] } } });
  await room.press('?');
  expect(footerOf(room)).toContain('k j scroll');
  await room.press('k');
  expect(room.text()).not.toContain('Marks');
  await room.press('j');
  expect(room.text()).toContain('Marks');
});

test('the example of the manual, a swap, and what `config set` writes have no fault', () => {
  const manual = readFileSync(new URL('../../docs/settings.md', import.meta.url), 'utf8');
  const [, example] = /^## Keys$[^]*?```json\n([^]*?)```/m.exec(manual);
  expect(read(JSON.parse(example).keys).rebound.size).toBeGreaterThan(0);
  expect(problemsOf(JSON.parse(example).keys)).toBe('');
  expect(problemsOf({ 'prompt.allow': 'n', 'prompt.deny': 'y' })).toBe('');
  expect(problemsOf({ 'review.comment': 'f5', 'history.export': 'f5' })).toBe('');
  expect(problemsOf({ 'form.send': 'ctrl-s', 'reply.send': 'ctrl-s' })).toBe('');
  expect([...read({ seat: { cancel: 0 } }).rebound]).toEqual([['seat.cancel', ['0']]]);
});

test('every action can be given its own keys, or a free one', () => {
  for (const { name, keys } of read({}).actions.values()) {
    expect(problemsOf({ [name]: 'f9' })).toBe('');
    expect(problemsOf({ [name]: keys.slice(0, 2) })).toBe('');
  }
});

test.each([
  [{ 'seat.cancel': 'm' }, '"m" is the key of both seat.cancel and seat.message. Give one of them another key'],
  [{ 'review.comment': 'q' }, 'both review.comment and room.detach'],
  [{ 'seat.rename': 'y' }, 'both prompt.allow and seat.rename'],
  [{ 'question.answer': 'f5', 'seat.cancel': 'F5' }, 'both question.answer and seat.cancel'],
  [{ 'form.send': 'ctrl-g' }, 'both form.send and text.editor'],
  [{ 'room.detach': 'ctrl-w' }, 'both room.detach and text.erase-word'],
  [{ 'seat.cancel': 'm', 'seat.message': 'nokey' }, 'both seat.cancel and seat.message'],
  [{ 'seat.cancl': 'f5' }, 'There is no action "seat.cancl". Did you mean "seat.cancel"?'],
  [{ 'seat.cancel': 'ctlr-x' }, 'seat.cancel: "ctlr-x" is not a key. Examples:'],
  [{ 'seat.cancel': true }, 'seat.cancel takes a key, or a list'],
  [{ 'seat.cancel': 'f5', seat: { cancel: 'f6' } }, 'seat.cancel is given twice'],
  [{ 'form.send': 'x' }, '"x" would be typed as text'],
  [{ 'help.scroll': ['f1', 'f2', 'f3'] }, 'in pairs, such as ["down","up"]'],
  [{ 'help.scroll': ['f1', 'f1'] }, 'has one key twice'],
  [['x'], 'It must be a table'],
])('%j is named as a fault, and refuses no work', (keys, problem) => {
  expect(problemsOf(parseSettings(JSON.stringify({ keys })).keys)).toContain(problem);
});

test('a fault is named in the room, and the other entries apply', async () => {
  const room = await stagedRoom({ settings: { keys: { 'seat.cancel': 'm', '\x1b[31m': 'f2', 'room.help': 'f1' } } });
  expect(prose(room)).toContain('Fix the setting `keys`: "m" is the key of both seat.cancel and seat.message.');
  expect(prose(room)).toContain('`seatmux doctor` names 1 more.');
  expect(footerOf(room)).toContain('f1 help');
});

test('a prompt is answered by its new key alone', async () => {
  const room = await asked({ 'prompt.allow': 'ctrl-y' });
  expect(room.text()).toContain('ctrl-y allow');
  await room.press('y');
  await room.press('\x19');
  expect(room.answers).toEqual([]);
  await room.settle();
  await room.press('\x19');
  expect(room.answers).toMatchObject([{ decision: 'allow' }]);
});

test.each([
  [{ 'seat.copy': 'y' }],
  [{ 'seat.copi': 'y' }],
  [{ 'prompt.allow': 'ctlr-y' }],
  [{ 'prompt.deny': 'y', 'prompt.allow': 'ctlr-y', 'seat.cancel': 'y' }],
])('with the faulty %j, y allows nothing', async (keys) => {
  const room = await asked(keys);
  expect(prose(room)).toContain('Until then, there is no key for prompt.allow');
  await room.press('y');
  expect(room.answers).toEqual([]);
});
