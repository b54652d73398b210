import { widthOf } from '../../text/width.ts';
import type { Palette } from '../palette.ts';
import { readable, spread } from '../rows.ts';
import { plainOf, wrapSpans, type Span } from '../spans.ts';
import { inlineLines } from './inline.ts';

export interface Cell {
  lines: Span[][];
  width: number;
}

const gap = 3;
/** A column is not squeezed below this. */
const narrowest = 8;

function split(line: string): string[] {
  const cells = readable(line)
    .trim()
    .split(/(?<!\\)\|/);
  return cells.slice(cells[0] === '' ? 1 : 0, cells.at(-1) === '' ? -1 : undefined).map((cell) => cell.trim());
}

export function cellsOf(line: string, palette: Palette): Cell[] {
  return split(line).map((cell) => {
    const lines = inlineLines(cell.replaceAll('\\|', '|'), palette);
    return { lines, width: Math.max(...lines.map((spans) => widthOf(plainOf(spans)))) };
  });
}

/** The row of dashes under a table's head. */
export function isDivider(line: string): boolean {
  return /^[\s|:-]+$/.test(line) && line.includes('-') && split(line).every((cell) => /^:?-+:?$/.test(cell));
}

/**
 * Fits the columns to the width, wrapping cells as needed. If they cannot fit, each row becomes a list of its cells.
 */
export class Table {
  private readonly widths?: number[];
  private readonly dividers: string[];

  /** `rows` has the head first, and not the divider. */
  constructor(
    private readonly rows: Cell[][],
    divider: string,
    private readonly columns: number,
    private readonly palette: Palette,
  ) {
    this.dividers = split(divider);
    const wanted: number[] = [];
    for (const row of rows) row.forEach(({ width }, index) => (wanted[index] = Math.max(wanted[index] ?? 2, width)));
    this.widths = fitted(wanted, columns - gap * (wanted.length - 1));
  }

  /** Line 0 is the head, and line 1 the divider. */
  rowsOf(line: number): string[] {
    const { widths, palette } = this;
    const cells = this.rows[Math.max(0, line - 1)] ?? [];
    if (!widths) return this.listed(line, cells);
    if (line === 1) return [palette.border(widths.map((width) => '─'.repeat(width)).join('─┼─'))];
    const wrapped = widths.map((width, index) =>
      (cells[index]?.lines ?? [[]]).flatMap((spans) => wrapSpans(spans, width, palette, line === 0 ? ['strong'] : [])),
    );
    return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, row) =>
      wrapped
        .map((cell, index) => aligned(cell[row] ?? '', widths[index]!, this.dividers[index] ?? ''))
        .join(` ${palette.border('│')} `)
        .trimEnd(),
    );
  }

  private listed(line: number, cells: Cell[]): string[] {
    const { columns, palette, rows } = this;
    const wrap = (spans: Span[]): string[] => wrapSpans(spans, columns, palette);
    if (line === 1) return [];
    if (line === 0) return rows.length > 1 ? [] : cells.flatMap(({ lines }) => lines.flatMap(wrap));
    const head = rows[0] ?? [];
    const fields = Array.from({ length: Math.max(head.length, cells.length) }, (_, index) => {
      const name: Span = { text: `${head[index]?.lines.map(plainOf).join(' ') ?? ''}: `, tones: ['strong'] };
      const [first = [], ...others] = cells[index]?.lines ?? [];
      return [[name, ...first], ...others].flatMap(wrap);
    });
    return [...(line > 2 ? [palette.border('─'.repeat(Math.min(columns, narrowest)))] : []), ...fields.flat()];
  }
}

/** The narrow columns get what they want, and the wide ones share the rest. */
function fitted(wanted: number[], room: number): number[] | undefined {
  const widths = [...wanted];
  let left = room;
  const byWidth = [...wanted.entries()].sort((one, other) => one[1] - other[1]);
  for (const [done, [index, width]] of byWidth.entries()) {
    const share = Math.floor(left / (wanted.length - done));
    if (share < Math.min(width, narrowest)) return undefined;
    left -= widths[index] = Math.min(width, share);
  }
  return widths.length > 0 ? widths : undefined;
}

function aligned(text: string, width: number, divider: string): string {
  if (!divider.endsWith(':')) return spread(text, '', width);
  if (!divider.startsWith(':')) return spread('', text, width);
  return spread(' '.repeat(Math.floor((width - widthOf(text)) / 2)) + text, '', width);
}
