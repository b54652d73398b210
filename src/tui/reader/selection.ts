import { isBefore, move, type Place, type Scrollable } from '../../render/viewport.ts';
import { safeText } from '../../text/safe-text.ts';
import { unstyled } from '../../text/width.ts';

/** What copying strips from the start of a row: the room's mark column, and the bars beside code and quotes. */
const gutter = /^(?:[ ›┆●✓✗–△!] )?(?:[│▎] )*/;

/** A cursor on a row, and the rows from it back to where a selection was started. */
export class Selection {
  anchor?: Place;

  constructor(public cursor: Place) {}

  /** An infinite number of rows goes to the first or the last. */
  moveBy(content: Scrollable, rows: number): void {
    const last = move(content, { item: content.end, row: 0 }, -1);
    if (rows === Infinity) this.cursor = last;
    else if (rows === -Infinity) this.cursor = move(content, { item: content.first, row: 0 }, 0);
    else this.cursor = move(content, this.cursor, rows);
    if (isBefore(last, this.cursor)) this.cursor = last;
  }

  toggle(): void {
    this.anchor = this.anchor ? undefined : this.cursor;
  }

  holds(place: Place): boolean {
    const [from, to] = this.range;
    return !isBefore(place, from) && !isBefore(to, place);
  }

  /** The selected text. A fully selected line is copied as it was written, so a wrapped command is one line again. */
  text(content: Scrollable): string {
    const [from, to] = this.range;
    const lines: string[] = [];
    for (let item = from.item; item <= to.item; item++) {
      const written = content.writtenOf?.(item);
      if (written !== undefined && item > from.item && item < to.item) {
        lines.push(written);
        continue;
      }
      const rows = content.rowsOf(item).map((row) => unstyled(row).trimEnd());
      const isWhole = rows.every((text, row) => text === '' || this.holds({ item, row }));
      if (written !== undefined && isWhole) lines.push(written);
      else
        lines.push(
          rows.map((text, row) => (this.holds({ item, row }) ? `${text.replace(gutter, '')}\n` : '')).join(''),
        );
    }
    return safeText(lines.join('')).replace(/\n$/, '');
  }

  private get range(): [Place, Place] {
    const { cursor, anchor = cursor } = this;
    return isBefore(anchor, cursor) ? [anchor, cursor] : [cursor, anchor];
  }
}
