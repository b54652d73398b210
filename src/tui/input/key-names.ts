// One name for each key, however a terminal sends it or a person writes it.
import type { Point } from '../layout.ts';

/**
 * `name` is the character itself for a printable key, and otherwise a name such as `enter`, `up` or `ctrl-z`. A whole
 * paste is one key, named `paste`.
 */
export interface Key {
  name: string;
  /** The text that the key types, if any. */
  text?: string;
  /** For `click`, `wheel-up` and `wheel-down`. */
  at?: Point;
}

/** Modifiers are a sum of these, as terminals report them. */
export const [shift, alt, ctrl] = [1, 2, 4];

/** Most terminals send ctrl-m as enter, and so on. Treat these as the same key on every terminal. */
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
  // Ignore shift with backspace: people are often still holding shift when they erase a capital.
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

/** The first spelling in each row is the key's canonical name, or its character. */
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

/** Parses a key as a person writes it, such as `x`, `Ctrl+X`, `C-x`, `^X`, `<Enter>` or `Page Up`. */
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
  // Shift with a digit or a symbol depends on the keyboard layout, so the person must write the resulting character.
  if (modifiers & shift && rest.toUpperCase() === rest.toLowerCase()) return undefined;
  // The capital in `Ctrl+X` is only convention, and does not mean shift.
  return keyWith(modifiers ? rest.toLowerCase() : rest, modifiers);
}
