import { isBefore, type Place, type Scrollable } from '../../render/viewport.ts';
import { safeText } from '../../text/safe-text.ts';
import { unstyled } from '../../text/width.ts';

/** A range of characters in one row, not counting style codes. */
export interface Stretch {
  row: number;
  start: number;
  end: number;
}

/** The `nth` match in its item. `row` is the row where it starts. */
export interface Match extends Place {
  nth: number;
}

const sliceMs = 8;
const mostMatches = 100_000;
const longestQuery = 200;
/** The indentation and bars before the text of a wrapped row. */
const rowLead = /^[ │▎┆]*/;
const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+|[σς]/gu, '');

/** One query's matches in one text. A long text is searched in time slices, so that keys still work meanwhile. */
export class Search {
  /** In the order of the text. */
  matches: Match[] = [];
  isDone = false;
  private readonly pattern: RegExp;
  private readonly letters: string;
  private next?: NodeJS.Immediate;

  /** `onDone` is called when the search is complete, possibly before `start` returns. */
  constructor(
    private readonly content: Scrollable,
    query: string,
    private readonly onDone: () => void,
  ) {
    const characters = [...query.replace(/\s+/g, ' ')].slice(0, longestQuery);
    // A match may wrap onto the next row at any space, or between any two characters.
    const parts = characters.map((each) => (each === ' ' ? '\\s+' : each.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&')));
    this.pattern = new RegExp(parts.join('\\n?'), 'giu');
    this.letters = lettersOf(characters.join(''));
  }

  /** The search stopped at `mostMatches`. */
  get isFull(): boolean {
    return this.matches.length >= mostMatches;
  }

  start(item = this.content.first): void {
    const { content, matches } = this;
    const until = performance.now() + sliceMs;
    for (; item < content.end && !this.isFull; item++) {
      if (performance.now() > until) return void (this.next = setImmediate(() => this.start(item)));
      const text = content.textOf?.(item);
      if (text !== undefined && !lettersOf(safeText(text)).includes(this.letters)) continue;
      this.within(content.rowsOf(item)).forEach(([first], nth) => matches.push({ item, row: first?.row ?? 0, nth }));
    }
    this.isDone = true;
    this.onDone();
  }

  stop(): void {
    clearImmediate(this.next);
  }

  /** The index of the first match at or after a place, or else of the last before it. */
  nearest(place: Place): number {
    const index = this.matches.findIndex((match) => !isBefore(match, place));
    return index < 0 ? this.matches.length - 1 : index;
  }

  /** Each match in an item's rows, as a stretch of every row that it touches. */
  within(rows: string[]): Stretch[][] {
    let offset = 0;
    const parts = rows.map(unstyled).map((plain, row) => {
      const lead = row === 0 ? 0 : rowLead.exec(plain)![0].length;
      const part = { text: plain.slice(lead), lead, offset };
      offset += part.text.length + 1;
      return part;
    });
    let row = 0;
    return [
      ...parts
        .map(({ text }) => text)
        .join('\n')
        .matchAll(this.pattern),
    ].map(({ index, 0: found }) => {
      while ((parts[row + 1]?.offset ?? Infinity) <= index) row++;
      const stretches: Stretch[] = [];
      for (let at = row, part = parts[at]; part && part.offset < index + found.length; part = parts[++at]) {
        const start = Math.max(0, index - part.offset);
        const end = Math.min(part.text.length, index + found.length - part.offset);
        stretches.push({ row: at, start: part.lead + start, end: part.lead + end });
      }
      return stretches;
    });
  }
}
