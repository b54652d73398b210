// Every string from a seat, a boss or a file passes through here before it reaches a terminal.
import { stripVTControlCharacters } from 'node:util';

const hidden = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|(?! )\p{Zs}/gu;
const harmful = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
/** The length is limited, because Node overflows the stack on a single escape sequence of several megabytes. */
const fromEscape = /[\x1b\x9b][^\n]{0,65535}/g;

function mark(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x20) return String.fromCodePoint(0x2400 + code);
  return `‹U+${code.toString(16).toUpperCase().padStart(4, '0')}›`;
}

/**
 * For text that the person is asked to approve. Nothing is dropped: every character that a terminal would hide or obey
 * becomes a visible mark. Keeps line feeds.
 */
export function revealed(text: string): string {
  return text.replace(hidden, (character) => (character === '\n' ? character : mark(character)));
}

/** For text that is only read: drops escape sequences, controls and direction overrides. Keeps line feeds and tabs. */
export function safeText(text: string): string {
  return text.replace(fromEscape, (piece) => stripVTControlCharacters(piece)).replace(harmful, '');
}

/** As `safeText`, on one line. */
export function safeLine(text: string): string {
  return safeText(text).replace(/\s+/g, ' ').trim();
}
