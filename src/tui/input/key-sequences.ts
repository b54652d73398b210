// Decodes a terminal's bytes into keys. Node's readline would type out the rest of a sequence that it does not know.
import { alt, ctrl, keyWith, shift, type Key } from './key-names.ts';

// Two kinds of sequence do not end by the usual rule: the Linux console's function keys, and rxvt's shifted keys.
const whole = String.raw`\[\[[A-E]|\[\d+\$|\[[0-?]*[ -/]*[@-~]|O[\d;]*[@-~]`;
const begun = String.raw`\[\[|\[(?!\d+\$)[0-?]*[ -/]*|O[\d;]*`;
// Some terminals send alt as an extra escape before a sequence, but never before a mouse report.
const pieces = new RegExp(
  String.raw`(?<meta>\x1b(?!\x1b\[<))?\x1b(?:(?<sequence>${whole})|${begun})|(?<escaped>\x1b)?(?<character>[^\x1b])|\x1b`,
  'gu',
);

/** The end of a read that the next read may complete. */
export const unfinished = new RegExp(String.raw`\x1b?\x1b(?:${begun})?$`);

/** The keys in a text. A sequence that is incomplete, or is not a key, is dropped. */
export function keysIn(text: string): Key[] {
  return [...text.matchAll(pieces)].flatMap(({ 0: piece, groups: { meta, sequence, escaped, character } = {} }) => {
    if (sequence) return keyOfSequence(sequence, meta ? alt : 0) ?? [];
    if (character) return keyOfCode(character.codePointAt(0)!, escaped ? alt : 0) ?? [];
    return piece === '\x1b' ? { name: 'esc' } : [];
  });
}

type Names = Partial<Record<string | number, string>>;

const inRow = (first: number, names: string): Names =>
  Object.fromEntries(names.split(' ').map((name, index) => [first + index, name]));

const byLetter: Names = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
  M: 'enter',
};
const byNumber: Names = {
  ...inRow(1, 'home insert delete end pgup pgdn home end'),
  ...inRow(11, 'f1 f2 f3 f4 f5'),
  ...inRow(17, 'f6 f7 f8 f9 f10'),
  ...inRow(23, 'f11 f12'),
};
const byCode: Names = {
  0: ' ',
  8: 'backspace',
  9: 'tab',
  13: 'enter',
  27: 'esc',
  127: 'backspace',
  // The keypad, under kitty's protocol.
  ...inRow(57399, '0 1 2 3 4 5 6 7 8 9 . / * - + enter = , left right up down pgup pgdn home end insert delete'),
};
const buttons: Names = { 0: 'click', 64: 'wheel-up', 65: 'wheel-down' };
const [capsLock, numLock] = [64, 128];
const released = 3;

function keyOfSequence(sequence: string, meta: number): Key | undefined {
  const [, button = '', column, row] = /^\[<(\d+);(\d+);(\d+)M$/.exec(sequence) ?? [];
  const pointing = buttons[button];
  if (pointing) return { name: pointing, at: { column: Number(column) - 1, row: Number(row) - 1 } };
  if (/^\[\[[A-E]$/.test(sequence)) return keyWith(`f${'ABCDE'.indexOf(sequence[2]!) + 1}`, meta);

  const [, opener, parameters = '', final = ''] = /^([[O])([\d:;]{0,40})([^\d:;])$/.exec(sequence) ?? [];
  // `code:shifted:base ; modifiers:event ; text`, where any part may be missing.
  const [[code = 0, shifted, base] = [], [reported, event] = [], [third] = []] = parameters
    .split(';')
    .map((field) => field.split(':').map(Number));
  const held = (reported || 1) - 1;
  const modifiers = (held & (shift | alt | ctrl)) | meta;
  // Ignore key releases, and keys with other modifiers such as Command, which must not act as the plain key.
  if (event === released || held > 255 || held & ~(shift | alt | ctrl | capsLock | numLock)) return undefined;

  if (final === 'u' && code) {
    // On a non-Latin layout, use the base layout's key, so that ctrl-c stays in its usual place.
    if (modifiers & ~shift) return keyOfCode(code > 127 && base ? base : code, modifiers);
    return third ? keyOfCode(third, 0) : keyOfCode((held & shift && shifted) || code, modifiers, held & capsLock);
  }
  if (final === '~' && code === 27) return third ? keyOfCode(third, modifiers) : undefined;

  const named = (name: string | undefined, more = 0): Key | undefined =>
    name ? keyWith(name, modifiers | more) : undefined;
  const numbered = { '~': 0, $: shift, '^': ctrl, '@': ctrl | shift }[final];
  if (numbered !== undefined) return named(byNumber[code], numbered);
  // With a number above 1, or as `ESC [ R` or `ESC [ M`, the sequence is a report from the terminal and not a key.
  if (code > 1 || (opener === '[' && 'RM'.includes(final))) return undefined;
  if (final === 'Z') return named('tab', shift);
  if (/[a-d]/.test(final)) return named(byLetter[final.toUpperCase()], opener === 'O' ? ctrl : shift);
  return named(byLetter[final]);
}

function keyOfCode(code: number, modifiers: number, caps = 0): Key | undefined {
  const name = byCode[code];
  if (name) return keyWith(name, code === 0 ? modifiers | ctrl : modifiers);
  if (code < 32) return keyWith(String.fromCharCode(code + 64).toLowerCase(), modifiers | ctrl);
  // Kitty uses these private-use codes for keys that type nothing, such as shift alone.
  const isKittys = code >= 57344 && code <= 57454;
  const character = code > 0x10ffff || isKittys ? '' : String.fromCodePoint(code);
  return /^[^\p{Cc}\p{Cs}]$/u.test(character) ? keyWith(character, caps ? modifiers | shift : modifiers) : undefined;
}
