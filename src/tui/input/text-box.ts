import type { Palette } from '../../render/palette.ts';
import { readable } from '../../render/rows.ts';
import { safeText } from '../../text/safe-text.ts';
import { graphemesOf, widthOf } from '../../text/width.ts';
import type { Point } from '../layout.ts';
import type { Key } from './key-reader.ts';

/** How many characters around the cursor a key or a frame examines, so that a huge paste slows neither. */
const reach = 2000;

type Unit = 'character' | 'word' | 'line';

/** A character in view. `offset` counts from the cursor. */
interface Cell {
  shown: string;
  offset: number;
}

/** Text that the person types, and the cursor in it. */
export class TextBox {
  /** Where the cursor was among the rows that were last drawn. */
  cursor: Point = { column: 0, row: 0 };
  private before = '';
  private after = '';
  private columns = 80;

  constructor(readonly isOneLine = false) {}

  get text(): string {
    return this.before + this.after;
  }

  replace(text: string): void {
    this.before = this.after = '';
    this.insert(text);
  }

  insert(text: string): void {
    const lines = safeText(text.replace(/\r\n?/g, '\n'));
    this.before += this.isOneLine ? lines.split('\n').filter(Boolean).join(' ') : lines;
  }

  press({ name, text }: Key): void {
    if (text !== undefined) this.insert(text);
    else if (name === 'up' || name === 'down') this.moveRow(name === 'up' ? -1 : 1);
  }

  move(unit: Unit, way: number): void {
    this.moveBy(way * this.distance(unit, way));
  }

  erase(unit: Unit, way: number): void {
    const length = this.distance(unit, way);
    if (way > 0) this.after = this.after.slice(length);
    else this.before = this.before.slice(0, this.before.length - length);
  }

  /** Returns whether there was a row to go to. */
  moveRow(by: number): boolean {
    const rows = this.wrapped();
    const { row, column } = cursorIn(rows);
    const cells = rows[row + by];
    if (!cells) return false;
    let used = 0;
    this.moveBy((cells.find(({ shown }) => (used += widthOf(shown)) > column) ?? cells.at(-1))?.offset ?? 0);
    return true;
  }

  /** At most `height` rows, among them the cursor's. */
  rows(columns: number, height: number, palette: Palette, hasFocus = true): string[] {
    this.columns = columns;
    const rows = this.isOneLine && height === 1 ? [aroundCursor(this.wrapped().flat(), columns)] : this.wrapped();
    const { row, column } = cursorIn(rows);
    const top = Math.max(0, row - height + 1);
    this.cursor = { column, row: row - top };
    const drawn = ({ shown, offset }: Cell): string => (offset === 0 && hasFocus ? palette.cursor(shown) : shown);
    return rows.slice(top, top + height).map((cells) => cells.map(drawn).join(''));
  }

  /** Wraps the text into rows, breaking after a space where possible. */
  private wrapped(): Cell[][] {
    const behind = this.before.slice(-reach);
    const rows: Cell[][] = [];
    let row: Cell[] = [];
    let used = 0;
    for (const { segment, index } of graphemesOf(`${behind}${this.after.slice(0, reach)}\n`)) {
      const shown = segment === '\n' ? ' ' : readable(segment);
      if (used + widthOf(shown) > this.columns) {
        const space = this.isOneLine ? -1 : row.findLastIndex((cell) => cell.shown === ' ');
        rows.push(row);
        row = space > row.length / 2 ? row.splice(space + 1) : [];
        used = widthOf(row.map((cell) => cell.shown).join(''));
      }
      const offset = index - behind.length;
      row.push({ shown, offset: offset < 0 && offset + segment.length > 0 ? 0 : offset });
      used += widthOf(shown);
      if (segment !== '\n') continue;
      rows.push(row);
      [row, used] = [[], 0];
    }
    return rows;
  }

  private distance(unit: Unit, way: number): number {
    if (unit === 'line')
      return way > 0 ? `${this.after}\n`.indexOf('\n') : this.before.length - this.before.lastIndexOf('\n') - 1;
    const near = way > 0 ? this.after.slice(0, reach) : this.before.slice(-reach);
    const pieces = [
      ...new Intl.Segmenter(undefined, { granularity: unit === 'word' ? 'word' : 'grapheme' }).segment(near),
    ];
    let length = 0;
    for (const { segment, isWordLike = true } of way > 0 ? pieces : pieces.reverse()) {
      length += segment.length;
      if (isWordLike) break;
    }
    return length;
  }

  private moveBy(length: number): void {
    const { text } = this;
    const cursor = this.before.length + length;
    this.before = text.slice(0, cursor);
    this.after = text.slice(cursor);
  }
}

/** One row of a line that may be longer, with a mark where its start is out of sight. */
function aroundCursor(cells: Cell[], columns: number): Cell[] {
  const widths = cells.map(({ shown }) => widthOf(shown));
  const at = cells.findIndex(({ offset }) => offset === 0);
  let [from, to, used] = [at, at + 1, widths[at]!];
  while (from > 0 && used + widths[from - 1]! + Number(from > 1) <= columns) used += widths[--from]!;
  const mark = from > 0 ? [{ shown: '…', offset: -Infinity }] : [];
  while (to < cells.length && used + mark.length + widths[to]! <= columns) used += widths[to++]!;
  return [...mark, ...cells.slice(from, to)];
}

function cursorIn(rows: Cell[][]): Point {
  const row = rows.findIndex((cells) => cells.some(({ offset }) => offset === 0));
  const earlier = rows[row]?.filter(({ offset }) => offset < 0) ?? [];
  return { row, column: widthOf(earlier.map(({ shown }) => shown).join('')) };
}
