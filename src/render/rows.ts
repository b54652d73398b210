// A row is one line of the terminal: safe text, and no escape sequence but SGR.
import wrapAnsi from 'wrap-ansi';
import { safeLine, safeText } from '../text/safe-text.ts';
import { cutToWidth, widthOf } from '../text/width.ts';
import type { Tone } from './palette.ts';

/** Longer lines are handled in pieces, so that the cost of drawing a row has a bound. */
export const longestPiece = 4096;

/** Terminals disagree on the width of joined and modified emoji, and agree on that of their parts. */
const emojiJoiners = /\ufe0f|\u20e3|\p{Emoji_Modifier}|\u200d(?=\p{Extended_Pictographic})/gu;

/** Makes one untrusted line safe to wrap and draw. Keeps its indentation. */
export function readable(line: string): string {
  return safeText(line).replace(emojiJoiners, '').replaceAll('\t', '    ');
}

/** Any untrusted text as one line of at most `columns`. */
export function label(text: string, columns: number): string {
  return cutToWidth(safeLine(text.slice(0, longestPiece)).replace(emojiJoiners, ''), columns);
}

/** Wraps at words, and keeps the line's indentation, or that of its list item, on every row. */
export function wrapProse(line: string, columns: number): string[] {
  const lead = /^ *(?:[-*•] |\d{1,3}[.)] )?/.exec(line)?.[0] ?? '';
  if (lead.length > columns / 2) return wrapAnsi(line, columns, { hard: true }).split('\n');
  return wrapAnsi(line.slice(lead.length), columns - lead.length, { hard: true })
    .split('\n')
    .map((row, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + row);
}

/** Any untrusted text as one wrapped paragraph. */
export function wrapParagraph(text: string, columns: number): string[] {
  return wrapProse(label(text, longestPiece), columns);
}

/** Wraps at words and drops nothing, not even a space. */
export function wrapExactly(line: string, columns: number): string[] {
  return wrapAnsi(line, columns, { hard: true, trim: false }).split('\n');
}

/** Where the first piece of a line that is too long ends: after a space if there is one, and never inside a character. */
export function pieceEnd(line: string): number {
  const space = line.slice(0, longestPiece).lastIndexOf(' ');
  if (space > longestPiece / 2) return space + 1;
  return (line.codePointAt(longestPiece - 1) ?? 0) > 0xffff ? longestPiece - 1 : longestPiece;
}

/** A line of any length in pieces that are short enough to wrap. */
export function piecesOf(line: string): string[] {
  const pieces: string[] = [];
  for (; line.length > longestPiece; line = line.slice(pieceEnd(line))) pieces.push(line.slice(0, pieceEnd(line)));
  return [...pieces, line];
}

/** A row of `columns` with `left` at its start and `right` at its end. Both must fit. */
export function spread(left: string, right: string, columns: number): string {
  return left + ' '.repeat(Math.max(0, columns - widthOf(left) - widthOf(right))) + right;
}

export function diffTone(line: string): Tone {
  if (/^(@@|\+\+\+ |--- |\\ )/.test(line)) return 'quiet';
  if (line.startsWith('+')) return 'good';
  return line.startsWith('-') ? 'bad' : 'plain';
}
