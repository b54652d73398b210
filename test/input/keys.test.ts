// Keys as a terminal sends them, and as the setting `keys` names them.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKey } from '../../src/tui/input/key-names.ts';
import { KeyReader } from '../../src/tui/input/key-reader.ts';
import { keysIn } from '../../src/tui/input/key-sequences.ts';
import { readKeymap } from '../../src/tui/input/keymap.ts';
import { joined, mostly, recasing, runs } from './typing.ts';

/** Each key with the ways in which terminals send it. `held` is 1, plus 1 for shift, 2 for alt and 4 for ctrl. */
const byCode = (code: number) => (held: number) => [`\x1b[${code};${held}u`, `\x1b[27;${held};${code}~`];
const byLetter = (letter: string) => (held: number) => [`\x1b[1;${held}${letter}`, `\x1b[1;${held}:1${letter}`];
const byNumber = (number: number) => (held: number) => [`\x1b[${number};${held}~`];
const keys = [
  [['x'], byCode(120)],
  [['enter', 'return'], byCode(13)],
  [['space', 'spc'], byCode(32)],
  [['up', 'arrow up', '↑'], byLetter('A')],
  [['home'], byLetter('H')],
  [['pgdn', 'page down', 'page_down'], byNumber(6)],
  [['f5'], byNumber(15)],
];
const modifiers = [
  [1, 'shift', 's'],
  [2, 'alt', 'meta', 'option'],
  [4, 'ctrl', 'control', 'c'],
];

test('a key has one name, however a person writes it and however a terminal sends it', () => {
  const held = fc.shuffledSubarray(modifiers, { minLength: 1 });
  const joint = fc.constantFrom('-', '+', ' + ', ' ');
  fc.assert(
    fc.property(
      fc.constantFrom(...keys),
      held,
      joint,
      fc.nat(),
      recasing,
      ([names, sent], all, between, pick, recase) => {
        const words = [...all.map(([, ...spellings]) => spellings), names].map((each) => each[pick % each.length]);
        const key = parseKey(recase(words.join(between)));
        expect(parseKey(key.name)).toEqual(key);
        for (const sequence of sent(all.reduce((sum, [bit]) => sum + bit, 1))) expect(keysIn(sequence)).toEqual([key]);
      },
    ),
  );
});

function namesIn(chunks: string[]): string[] {
  const read = [];
  const reader = new KeyReader((some) => read.push(...some));
  for (const chunk of chunks) reader.read(chunk);
  reader.close();
  return read.map(({ name, text }) => (name === 'paste' ? `paste ${text}` : name));
}

test('input gives the same keys wherever it is split, and a report or a paste never types a key', () => {
  const sent = fc.constantFrom(
    ...[
      ['a', 'a'],
      ['汉', '汉'],
      ['\r', 'enter'],
      ['\x03', 'ctrl-c'],
      ['\x1bb', 'alt-b'],
      ['\x1bOP', 'f1'],
    ],
    ...[
      ['\x1b[A', 'up'],
      ['\x1b\x1b[A', 'alt-up'],
      ['\x1b[[A', 'f1'],
      ['\x1b[3$', 'shift-delete'],
    ],
    ...[
      ['\x1b[<0;3;4M', 'click'],
      ['\x1b[200~y\r\x1b[A\x1b[201~', 'paste y\r\x1b[A'],
    ],
    ...[['\x1b[12;40R'], ['\x1b[?1;2c'], ['\x1b[I'], ['\x1b[<0;3;4m'], ['\x1b[121;1:3u'], ['\x1b[121;9u']],
  );
  fc.assert(
    fc.property(fc.array(sent, { minLength: 1 }), fc.integer({ min: 1, max: 9 }), (all, size) => {
      const text = all.map(([bytes]) => bytes).join('');
      expect(namesIn(text.match(new RegExp(`[^]{1,${size}}`, 'g')))).toEqual(all.flatMap(([, name]) => name ?? []));
    }),
  );
});

test('no sequence types a control character', () => {
  const field = fc.constantFrom('', '0', '1', '2', '27', '127', '155', '55296', '57441', '1114112', '9'.repeat(30));
  const sequence = fc.tuple(joined(joined(field, 2, ':'), 3, ';'), fc.constantFrom(...'uuu~~A$^'));
  fc.assert(
    fc.property(sequence, ([fields, final]) => {
      const read = keysIn(`\x1b[${fields}${final}`);
      for (const { name, text = '' } of read) expect(name + text).toMatch(/^[^\p{Cc}\p{Cs}]+$/u);
    }),
    { numRuns: runs * 5 },
  );
});

test('whatever the setting holds, no key does two things, and a mistake never brings back a key that answers', () => {
  const defaults = { 'prompt.allow': 'y', 'prompt.deny': 'n', 'seat.cancel': 'x', 'room.quit': 'q' };
  const bindings = Object.entries(defaults).map(([name, key]) => ({
    name,
    keys: [key],
    guard: name.startsWith('prompt.') ? 'answer' : undefined,
    run() {},
  }));
  const key = mostly(['y', 'n', 'x', 'q', 'a', 'b', 'Ctrl+A', '^A'], ['ctrl-', 'hyper-x', 'shift-1', '\x1b']);
  const value = fc.oneof(key, fc.array(key, { maxLength: 2 }), fc.constantFrom(null, 1, true, [[]]));
  const name = mostly(Object.keys(defaults), ['Prompt.Allow', 'prompt.alow', '__proto__']);
  fc.assert(
    fc.property(fc.dictionary(name, value, { maxKeys: 4 }), (setting) => {
      const { rebound, problems } = readKeymap(JSON.parse(JSON.stringify(setting)), [{ bindings }]);
      const inForce = bindings.flatMap((each) => rebound.get(each.name) ?? each.keys);
      expect(inForce).toEqual([...new Set(inForce)]);
      for (const action of Object.keys(defaults).filter((each) => each in setting)) {
        const asked = [setting[action] ?? []].flat().map((each) => parseKey(String(each))?.name);
        if (problems.length === 0) expect(rebound.get(action)).toEqual([...new Set(asked)]);
        else if (action.startsWith('prompt.')) expect(asked).toEqual(expect.arrayContaining(rebound.get(action)));
      }
    }),
    { numRuns: runs * 3 },
  );
});
