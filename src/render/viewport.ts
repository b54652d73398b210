/** Numbered items, from `first` up to but not including `end`, each of which takes some rows. */
export interface Scrollable {
  first: number;
  end: number;
  rowsOf(item: number): string[];
  /** Text that contains all the letters of the item's rows, in order, so that a search need not lay the item out. */
  textOf?(item: number): string | undefined;
  /** The text to copy for the whole item: its line before wrapping, with its line feed. */
  writtenOf?(item: number): string | undefined;
  /** The run of items that this item is folded into. The first item has the fold's rows, and the rest are skipped. */
  foldOf?(item: number): { first: number; end: number } | undefined;
}

export interface Place {
  item: number;
  row: number;
}

export interface Visible {
  rows: string[];
  moreAbove: boolean;
  moreBelow: boolean;
  /** How many of the items have been reached, from 0 to 1. */
  progress: number;
}

/**
 * A scroll position. It is held as an item and a row within it, so that only what is in view is ever wrapped,
 * and the place survives a resize and the loss of old items.
 */
export class Viewport {
  private top: Place | 'end';

  /** With `end`, the viewport follows new items. It does so again whenever it is scrolled back to the end. */
  constructor(start: 'start' | 'end') {
    this.top = start === 'end' ? 'end' : { item: 0, row: 0 };
  }

  visible(content: Scrollable, height: number): Visible {
    const top = this.topOf(content, height);
    const rows: string[] = [];
    let item = top.item;
    // Collect one extra row to find out whether there is more.
    // A further item would not prove it, as it may have no rows.
    for (; item < content.end && rows.length <= height; item = after(content, item)) {
      rows.push(...content.rowsOf(item).slice(item === top.item ? top.row : 0));
    }
    return {
      rows: rows.slice(0, height),
      moreAbove: top.item > content.first || top.row > 0,
      moreBelow: rows.length > height,
      progress: (item - content.first) / Math.max(1, content.end - content.first),
    };
  }

  get followsEnd(): boolean {
    return this.top === 'end';
  }

  /**
   * Down for a positive number of rows. An infinite one jumps to the start or the end.
   * Returns the rows by which it would have passed the start, as a negative number, or else 0.
   */
  scroll(content: Scrollable, height: number, rows: number): number {
    if (!Number.isFinite(rows)) {
      this.top = rows > 0 ? 'end' : { item: content.first, row: 0 };
      return Math.min(0, rows);
    }
    const { item, row } = moveFreely(content, this.topOf(content, height), rows);
    const moved = { item, row: Math.max(0, row) };
    this.top = isBefore(moved, lastTop(content, height)) ? moved : 'end';
    return Math.min(0, row);
  }

  goTo(top: Place | 'end'): void {
    this.top = top;
  }

  /** Scrolls no further than it takes to show an item. */
  reveal(content: Scrollable, height: number, item: number): void {
    const start = { item, row: 0 };
    const showingItsEnd = move(content, { item: item + 1, row: 0 }, -height);
    if (isBefore(this.topOf(content, height), showingItsEnd)) this.top = showingItsEnd;
    if (isBefore(start, this.topOf(content, height))) this.top = start;
  }

  /** Scrolls no further than it takes to show a row, with `margin` rows around it. */
  revealRow(content: Scrollable, height: number, place: Place, margin = 0): void {
    const highest = move(content, place, 1 + margin - height);
    const lowest = move(content, place, -margin);
    const top = this.topOf(content, height);
    this.top = isBefore(top, highest) ? highest : isBefore(lowest, top) ? lowest : top;
  }

  topOf(content: Scrollable, height: number): Place {
    const last = lastTop(content, height);
    if (this.top === 'end') return last;
    const { item, row } = this.top;
    // A place within a fold is kept as it is, for when the fold opens again.
    const shown = Math.max(content.first, content.foldOf?.(item)?.first ?? item);
    const top = { item: shown, row: shown === item ? row : 0 };
    if (!isBefore(top, last)) return last;
    return { item: shown, row: Math.max(0, Math.min(top.row, content.rowsOf(shown).length - 1)) };
  }
}

export function isBefore(one: Place, other: Place): boolean {
  return one.item < other.item || (one.item === other.item && one.row < other.row);
}

function lastTop(content: Scrollable, height: number): Place {
  return move(content, { item: content.end, row: 0 }, -height);
}

export function move(content: Scrollable, from: Place, rows: number): Place {
  const { item, row } = moveFreely(content, from, rows);
  return { item, row: Math.max(0, row) };
}

/** Above the first item, the row is negative. */
function moveFreely(content: Scrollable, from: Place, rows: number): Place {
  let { item } = from;
  let row = from.row + rows;
  while (row < 0 && item > content.first) {
    item = content.foldOf?.(item - 1)?.first ?? item - 1;
    row += content.rowsOf(item).length;
  }
  while (item < content.end && row >= content.rowsOf(item).length) {
    row -= content.rowsOf(item).length;
    item = after(content, item);
  }
  return { item, row };
}

function after(content: Scrollable, item: number): number {
  return content.foldOf?.(item)?.end ?? item + 1;
}
