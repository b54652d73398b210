import type { Palette, Tone } from '../../render/palette.ts';
import { longestPiece, pieceEnd, readable, spread, wrapProse } from '../../render/rows.ts';
import { painted, withHiddenMarked, wrapCode } from '../../render/spans.ts';
import { hunkColours, type Colours } from '../../render/syntax.ts';
import { endOfPath } from '../../text/paths.ts';
import { cutToWidth, widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { rowMates, type Changes, type FileChange, type Line } from './changes.ts';
import { placeOf, visibleLine, type Comment } from './comments.ts';

/** From this width on, a diff is side by side unless the person says otherwise. */
export const columnsForSides = 150;
const keptLines = 2000;
const markTones = { A: 'good', D: 'bad', R: 'accent', M: 'attention' } as const;
const marginTones: Partial<Record<Line['kind'], Tone>> = { '+': 'good', '-': 'bad' };
const colours = new WeakMap<string[], Colours>();

export function countsOf({ added, removed }: Pick<FileChange, 'added' | 'removed'>, palette: Palette): string {
  return [added && palette.good(`+${added}`), removed && palette.bad(`-${removed}`)].filter(Boolean).join(' ');
}

/** A file in the list, or with a `filler` as a heading. */
export function fileRow(
  file: FileChange,
  tone: 'strong' | 'accent' | 'plain',
  columns: number,
  palette: Palette,
  filler = ' ',
): string {
  const counts = countsOf(file, palette);
  const name = endOfPath(visibleLine(file.path), columns - widthOf(counts) - 4);
  const [left, right] = [`${palette[markTones[file.mark]](file.mark)} ${palette[tone](name)} `, counts && ` ${counts}`];
  return spread(left + palette.border(filler.repeat(Math.max(0, columns - widthOf(left + right)))), right, columns);
}

const shownPart = (text: string): string => (text.length > longestPiece ? text.slice(0, pieceEnd(text)) : text);

/** A file that was added or deleted has one side only, which gets the whole width. */
const hasOneSide = ({ file }: Line): boolean => file?.mark === 'A' || file?.mark === 'D';

/** The lines of some changes as rows, at one width. Each is laid out when it is first asked for. */
export class DiffRows {
  private readonly rows = new Map<number, string[]>();
  /** The width of the old side. Two columns follow it: a rule, and room for the cursor. */
  private readonly half: number;

  constructor(
    readonly changes: Changes,
    readonly columns: number,
    readonly palette: Palette,
  ) {
    this.half = Math.floor((columns - 2) / 2);
  }

  /** The rows of a line. For two lines side by side, the first returns the rows and the second returns none. */
  of(index: number): string[] {
    if (this.rows.size > keptLines) this.rows.clear();
    const rows = this.rows.get(index) ?? this.layOut(index);
    this.rows.set(index, rows);
    return rows;
  }

  /** The column at which a line starts. */
  startOf(index: number): number {
    const line = this.changes.lines[index];
    return this.changes.hasSides && line?.kind === '+' && !hasOneSide(line) ? this.half + 2 : 0;
  }

  /** The rows of a line, with the cursor's `mark` in the blank column before the new side. */
  withCursor(index: number, mark: string): string[] {
    return this.layOut(rowMates(this.changes, index)[0], mark);
  }

  /** The rows of a comment. With `isAdrift`, its line is gone from the diff, so the rows say where it was. */
  comment(index: number, { spot, words }: Comment, isAdrift: boolean): string[] {
    const indent = this.startOf(index) + this.changes.digits + 1;
    const origin = isAdrift ? [t('On {place}, which has changed since:', { place: placeOf(spot) })] : [];
    return [...origin, ...words.slice(0, longestPiece).split('\n')]
      .flatMap((line) => wrapProse(readable(line), this.columns - indent - 2))
      .map((row) => `${' '.repeat(indent)}${this.palette.accent(`┃ ${row}`)}`);
  }

  private layOut(index: number, mark = ' '): string[] {
    const { changes, columns, palette, half } = this;
    const line = changes.lines[index];
    const [first, last] = rowMates(changes, index);
    if (!line || first < index) return [];
    if (!line.hunk) return this.ownRows(line);
    if (hasOneSide(line)) return this.codeRows(line, [line.number], columns);
    const was = line.kind === '-' ? line.number : line.was;
    if (!changes.hasSides) return this.codeRows(line, [was, line.kind === '-' ? undefined : line.number], columns);
    const after = changes.lines[last]!;
    const left = line.kind === '+' ? [] : this.codeRows(line, [was], half);
    const right = after.kind === '-' ? [] : this.codeRows(after, [after.number], columns - half - 2);
    return Array.from(
      { length: Math.max(left.length, right.length) },
      (_, row) => spread(left[row] ?? '', '', half) + palette.border('│') + (row ? ' ' : mark) + (right[row] ?? ''),
    );
  }

  /** The rows of a line that is not code: a file heading, a gap, a note or a warning. */
  private ownRows({ kind, text, file }: Line): string[] {
    const { changes, columns, palette } = this;
    if (kind === 'file') return file ? [fileRow(file, 'strong', columns, palette, '─')] : [];
    if (kind === 'gap') {
      const gap = palette.quiet('⋮'.padStart(changes.digits));
      return [changes.hasSides ? `${spread(gap, '', this.half)}${palette.border('│')} ${gap}` : gap];
    }
    const lead = kind === 'warning' ? '△ ' : ' '.repeat(file ? changes.digits + 2 : 0);
    const words = lead + visibleLine(text.slice(0, longestPiece));
    return wrapProse(words, columns).map(palette[kind === 'warning' ? 'attention' : 'quiet']);
  }

  private codeRows(line: Line, numbers: (number | undefined)[], columns: number): string[] {
    const { palette } = this;
    const { kind, text, file, hunk = [], inHunk = 0 } = line;
    if (!colours.has(hunk))
      colours.set(
        hunk,
        hunkColours(hunk, file?.path ?? '', (code) => visibleLine(shownPart(code))),
      );
    const [sign, ...code] = colours.get(hunk)!(inHunk);
    const gutter = numbers.map((number) => `${String(number ?? '').padStart(this.changes.digits)} `).join('');
    const indent = ' '.repeat(gutter.length);
    const room = Math.max(2, columns - gutter.length - 2);
    // If the theme gives changed lines a background, extend it to the right edge.
    const tint = palette[kind === '+' ? 'added' : kind === '-' ? 'removed' : 'plain'];
    const rows = wrapCode(withHiddenMarked(code), room, palette).map((row, index) => {
      const lead = index
        ? indent + tint(palette[marginTones[kind] ?? 'quiet']('↳'))
        : palette[marginTones[kind] ?? 'quiet'](gutter) + painted([{ text: kind, tones: sign?.tones ?? [] }], palette);
      const hang = /^ */.exec(row)![0];
      return lead + tint(` ${hang}`) + row.slice(hang.length) + tint(' '.repeat(Math.max(0, room - widthOf(row))));
    });
    const count = text.length - shownPart(text).length;
    if (count === 0) return rows;
    return [...rows, indent + palette.attention(cutToWidth(`… ${t('{count} more characters', { count })}`, room + 2))];
  }
}
