/** Numbered items, from `first` up to but not including `end`, each of which takes some rows. */
export interface Scrollable {
  first: number;
  end: number;
  rowsOf(item: number): string[];
  /** Holds all the letters that its rows do, in order, so that a search need not lay it out. */
  textOf?(item: number): string | undefined;
  /** What to copy for all of its rows, with its line feed: the line as it was before it was wrapped. */
  writtenOf?(item: number): string | undefined;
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

  /** One that starts at the end follows new items whenever it is scrolled there. */
  constructor(start: 'start' | 'end') {
    this.top = start === 'end' ? 'end' : { item: 0, row: 0 };
  }

  visible(content: Scrollable, height: number): Visible {
    const top = this.topOf(content, height);
    const rows: string[] = [];
    let item = top.item;
    // One row too many proves that there is more, where a further item does not: it may have no rows.
    for (; item < content.end && rows.length <= height; item++) {
      rows.push(...content.rowsOf(item).slice(item === top.item ? top.row : 0));
    }
    return {
      rows: rows.slice(0, height),
      moreAbove: top.item > content.first || top.row > 0,
      moreBelow: rows.length > height,
      progress: (item - content.first) / Math.max(1, content.end - content.first),
    };
  }

  /** Down for a positive number of rows. An infinite one jumps to the start or the end. */
  scroll(content: Scrollable, height: number, rows: number): void {
    if (!Number.isFinite(rows)) {
      this.top = rows > 0 ? 'end' : { item: content.first, row: 0 };
      return;
    }
    const moved = move(content, this.topOf(content, height), rows);
    this.top = isBefore(moved, lastTop(content, height)) ? moved : 'end';
  }

  goTo(top: Place): void {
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
    if (this.top === 'end' || !isBefore(this.top, last)) return last;
    if (this.top.item < content.first) return { item: content.first, row: 0 };
    return { item: this.top.item, row: Math.max(0, Math.min(this.top.row, content.rowsOf(this.top.item).length - 1)) };
  }
}

export function isBefore(one: Place, other: Place): boolean {
  return one.item < other.item || (one.item === other.item && one.row < other.row);
}

function lastTop(content: Scrollable, height: number): Place {
  return move(content, { item: content.end, row: 0 }, -height);
}

export function move(content: Scrollable, from: Place, rows: number): Place {
  let { item } = from;
  let row = from.row + rows;
  while (row < 0 && item > content.first) row += content.rowsOf(--item).length;
  while (item < content.end && row >= content.rowsOf(item).length) row -= content.rowsOf(item++).length;
  return { item, row: Math.max(0, row) };
}
