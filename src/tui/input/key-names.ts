// One name for each key, however a terminal sends it or a person writes it.
import type { Point } from '../layout.ts';

/** `name` is the character itself for one that prints, and otherwise such as `enter`, `up` or `ctrl-z`. A whole paste is one key, `paste`. */
export interface Key {
  name: string;
  /** What it types. */
  text?: string;
  /** For `click`, `wheel-up` and `wheel-down`. */
  at?: Point;
}

/** Modifiers are a sum of these, as terminals report them. */
export const [shift, alt, ctrl] = [1, 2, 4];

/** Most terminals send these as another key, so they are that key on all. */
const sameWithCtrl = new Map(Object.entries({ m: 'enter', i: 'tab', h: 'backspace', '[': 'esc' }));

/** `base` is one character, or a name such as `enter`. */
export function keyWith(base: string, modifiers = 0): Key {
  const isCharacter = [...base].length === 1;
  if (isCharacter && !(modifiers & ~shift)) {
    const text = modifiers ? base.toUpperCase() : base;
    return { name: text === ' ' ? 'space' : text, text };
  }
  const lower = base === ' ' ? 'space' : base.toLowerCase();
  const same = modifiers & ctrl && sameWithCtrl.get(lower);
  if (same) return keyWith(same, modifiers & ~ctrl);
  // People still hold shift when they erase a capital.
  const isShifted = (modifiers & shift || base !== base.toLowerCase()) && lower !== 'backspace';
  return {
    name: `${modifiers & ctrl ? 'ctrl-' : ''}${modifiers & alt ? 'alt-' : ''}${isShifted ? 'shift-' : ''}${lower}`,
  };
}

const modifierWords = new Map(
  Object.entries({
    ctrl,
    control: ctrl,
    ctl: ctrl,
    c: ctrl,
    alt,
    meta: alt,
    option: alt,
    opt: alt,
    m: alt,
    a: alt,
    shift,
    s: shift,
  }),
);

/** The first of each row is the name, or the character. */
const spellings = [
  ['enter', 'return', 'ret', 'cr'],
  ['esc', 'escape'],
  [' ', 'space', 'spc', 'spacebar'],
  ['tab'],
  ['backspace', 'bspace', 'bs'],
  ['delete', 'del'],
  ['insert', 'ins'],
  ['home'],
  ['end'],
  ['pgup', 'pageup', 'ppage'],
  ['pgdn', 'pagedown', 'pgdown', 'npage'],
  ...Object.entries({ up: '↑', down: '↓', left: '←', right: '→' }).map(([way, arrow]) => [
    way,
    arrow,
    `arrow${way}`,
    `${way}arrow`,
  ]),
  ...Array.from({ length: 12 }, (_, index) => [`f${index + 1}`]),
];

/** The key that a person means by such as `x`, `Ctrl+X`, `C-x`, `^X`, `<Enter>` or `Page Up`. */
export function parseKey(written: string): Key | undefined {
  if (written.length > 40) return undefined;
  let rest = (written.trim() || written).replace(/^<(.+)>$/, '$1').replace(/^\^(?=.)/, 'ctrl-');
  let modifiers = 0;
  for (;;) {
    const [, word = '', after = ''] = /^([a-z]+)(?: *[-+] *| +)(.+)$/i.exec(rest) ?? [];
    const modifier = modifierWords.get(word.toLowerCase());
    if (!modifier) break;
    [modifiers, rest] = [modifiers | modifier, after];
  }
  const spelling = rest.toLowerCase().replace(/(?<=\w)[-_ ](?=\w)/, '');
  const named = spellings.find((row) => row.includes(spelling))?.[0];
  if (named) return keyWith(named, modifiers);
  if (!/^\P{C}$/u.test(rest)) return undefined;
  // What shift makes of a digit or a sign goes by the keyboard, so that character has to be written.
  if (modifiers & shift && rest.toUpperCase() === rest.toLowerCase()) return undefined;
  // `Ctrl+X` is written with a capital, and means no shift.
  return keyWith(modifiers ? rest.toLowerCase() : rest, modifiers);
}
