import { expect, onTestFinished, test, vi } from 'vitest';
import { KeyReader } from '../../src/tui/input/key-reader.ts';

/** The keys that a sequence of reads produces. A number is a pause in milliseconds. */
function keysOf(...reads) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const keys = [];
  const reader = new KeyReader((read) => keys.push(...read));
  for (const read of [...reads, 1000]) {
    if (typeof read === 'number') vi.advanceTimersByTime(read);
    else reader.read(read);
  }
  return keys;
}
const namesOf = (...reads) => keysOf(...reads).map(({ name }) => name);

const decoded = {
  '\x1b[13;2u': 'shift-enter',
  '\x1b[27;2;13~': 'shift-enter',
  '\x1b[13;130u': 'shift-enter',
  '\x1b[13;5u': 'ctrl-enter',
  '\x1b[27;3;13~': 'alt-enter',
  '\x1b[13u': 'enter',
  '\x1b[57414u': 'enter',
  '\x1b[27u': 'esc',
  '\x1b[9;2u': 'shift-tab',
  '\x1b[127;2u': 'backspace',
  '\x1b[127;3u': 'alt-backspace',
  '\x1b[99;5u': 'ctrl-c',
  '\x1b[1089::99;5u': 'ctrl-c',
  '\x1b[27;5;121~': 'ctrl-y',
  '\x1b[27;6;89~': 'ctrl-shift-y',
  '\x1b[121;6u': 'ctrl-shift-y',
  '\x1b[109;5u': 'enter',
  '\x1b[1;5D': 'ctrl-left',
  '\x1b[1;129:1A': 'up',
  '\x1b\x1b[D': 'alt-left',
  '\x1b[3~': 'delete',
  '\x1b[6~': 'pgdn',
  '\x1b[15;2~': 'shift-f5',
  '\x1b[Z': 'shift-tab',
  '\x1bOH': 'home',
  '\x1bOP': 'f1',
  '\x1b[[A': 'f1',
  '\x1b[3$': 'shift-delete',
  '\x1bOd': 'ctrl-left',
  '\x1bb': 'alt-b',
  '\x1bB': 'alt-shift-b',
  '\x1b\r': 'alt-enter',
  '\n': 'ctrl-j',
  '\b': 'backspace',
  '\x1d': 'ctrl-]',
};

const dropped = [
  // A release, keys with the command key down, and shift by itself.
  '\x1b[121;1:3u',
  '\x1b[121;9u',
  '\x1b[27;9;121~',
  '\x1b[57441;2u',
  // Numbers that are no character.
  '\x1b[99999999u',
  '\x1b[55296u',
  '\x1b[155u',
  '\x1b[27;2~',
  '\x1b[u',
  // Reports, some of which end in a letter that answers a prompt.
  '\x1b[?1u',
  '\x1b[?2026;2$y',
  '\x1b[?997;1n',
  '\x1b[12;40R',
  '\x1b[I',
  `\x1b[${'1;'.repeat(200)}y`,
];

test.each([...Object.entries(decoded), ...dropped.map((sequence) => [sequence])])(
  '%j is its key or nothing, wherever it is split, and types no text',
  (sequence, name) => {
    const expected = [...(name ? [{ name }] : []), { name: 'x', text: 'x' }];
    for (let at = 0; at < sequence.length; at++)
      expect(keysOf(sequence.slice(0, at), 5, `${sequence.slice(at)}x`), `at ${at}`).toEqual(expected);
    expect(keysOf(...sequence, 'x')).toEqual(expected);
  },
);

test('a character that is sent by its number types itself', () => {
  const typed = keysOf('\x1b[97;2u\x1b[27;2;66~\x1b[32;2u\x1b[49:33;2u\x1b[99;65u\x1b[228u\x1b[97;;229u');
  expect(typed.map(({ text }) => text).join('')).toBe('AB !Cäå');
});

test('a slow link may pause anywhere in a sequence, and none of it is typed', () => {
  expect(namesOf('\x1b[27;2', 5000, ';13~')).toEqual(['shift-enter']);
  expect(namesOf('\x1b', 5000, '[13;2u')).toEqual(['esc', 'shift-enter']);
  expect(namesOf('\x1b', 5000, '[27', 5000, ';2;13~')).toEqual(['esc', 'shift-enter']);
});

test('esc is a key, also twice, before a bracket, and after a sequence that broke off', () => {
  expect(namesOf('\x1b', 100, '[', '1')).toEqual(['esc', '[', '1']);
  expect(namesOf('\x1b\x1b')).toEqual(['esc', 'esc']);
  expect(namesOf('\x1b[13;', '\x1b')).toEqual(['esc']);
  expect(namesOf('\x1b[13;', '\x03')).toEqual(['ctrl-c']);
});

test('a sequence in a paste is part of the paste', () => {
  expect(keysOf('\x1b[20', '0~a\x1b[13', ';2u\x1b[2', '01~')).toEqual([{ name: 'paste', text: 'a\x1b[13;2u' }]);
});
