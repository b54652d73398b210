import type { Palette } from '../../render/palette.ts';
import { longestPiece, pieceEnd, readable, spread, styleRevealed, wrapExactly, wrapProse } from '../../render/rows.ts';
import { endOfPath } from '../../text/paths.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import type { FileChange, Line } from './changes.ts';
import { placeOf, visibleLine, type Comment } from './comments.ts';

const codeTones = { '+': 'good', '-': 'bad', ' ': 'plain' } as const;
const markTones = { A: 'good', D: 'bad', R: 'accent', M: 'attention' } as const;

export interface Page {
  columns: number;
  /** How many digits the line numbers have. */
  digits: number;
  palette: Palette;
}

export function countsOf({ added, removed }: Pick<FileChange, 'added' | 'removed'>, palette: Palette): string {
  return [added && palette.good(`+${added}`), removed && palette.bad(`-${removed}`)].filter(Boolean).join(' ');
}

/** A file in the list, or with a `filler` as a heading. */
export function fileRow(
  file: FileChange,
  tone: 'strong' | 'accent' | 'plain',
  { columns, palette }: Page,
  filler = ' ',
): string {
  const counts = countsOf(file, palette);
  const name = endOfPath(visibleLine(file.path), columns - widthOf(counts) - 4);
  const [left, right] = [`${palette[markTones[file.mark]](file.mark)} ${palette[tone](name)} `, counts && ` ${counts}`];
  return spread(left + palette.border(filler.repeat(Math.max(0, columns - widthOf(left + right)))), right, columns);
}

export function lineRows({ kind, text, file, number }: Line, page: Page): string[] {
  const { columns, digits, palette } = page;
  if (kind === 'file') return file ? [fileRow(file, 'strong', page, '─')] : [];
  if (kind === 'gap') return [palette.quiet('⋮'.padStart(digits))];
  if (kind === 'note' || kind === 'warning') {
    const words = `${kind === 'warning' ? '! ' : ' '.repeat(file ? digits + 2 : 0)}${visibleLine(text.slice(0, longestPiece))}`;
    return wrapProse(words, columns).map(palette[kind === 'warning' ? 'attention' : 'quiet']);
  }
  const tone = palette[codeTones[kind]];
  const end = text.length > longestPiece ? pieceEnd(text) : text.length;
  const indent = ' '.repeat(digits + 1);
  const rows = wrapExactly(visibleLine(text.slice(0, end)), columns - digits - 3).map((row, index) => {
    const lead =
      index > 0 ? palette.quiet(`${indent}↳`) : `${palette.quiet(String(number).padStart(digits))} ${tone(kind)}`;
    return `${lead} ${styleRevealed(row, codeTones[kind], palette)}`;
  });
  if (end === text.length) return rows;
  return [...rows, palette.attention(`${indent}… ${t('{count} more characters', { count: text.length - end })}`)];
}

/** One whose line has gone says where it was. */
export function commentRows({ spot, words }: Comment, isAdrift: boolean, { columns, digits, palette }: Page): string[] {
  const origin = isAdrift ? [t('On {place}, which has changed since:', { place: placeOf(spot) })] : [];
  return [...origin, ...words.slice(0, longestPiece).split('\n')]
    .flatMap((line) => wrapProse(readable(line), columns - digits - 3))
    .map((row) => `${' '.repeat(digits + 1)}${palette.accent(`┃ ${row}`)}`);
}
