import type { Scroller } from '../input/key-table.ts';

/** A cursor among lines that take one row or several. Only the lines near it are ever turned into rows. */
export class LineCursor implements Scroller {
  at = 0;
  private top = 0;
  /** How many rows have been scrolled off a line that is taller than the window. */
  private skipped = 0;
  private height = 1;
  private owners: number[] = [];

  constructor(
    private readonly count: () => number,
    private readonly rowsOf: (line: number) => string[],
    /** Returns the line whose rows show `line`. For the second of two lines side by side, that is the first. */
    private readonly ownerOf: (line: number) => number,
  ) {}

  get owner(): number {
    return this.ownerOf(this.at);
  }

  /** Moves the cursor. With `above`, scrolls so that this many lines show above it. */
  goTo(line: number, above?: number): void {
    this.at = Math.max(0, Math.min(this.count() - 1, line));
    this.skipped = 0;
    if (above !== undefined) this.top = Math.max(0, this.at - above);
  }

  /** Moves the cursor, and scrolls so that it keeps its position in the window. */
  moveWith(line: number): void {
    this.goTo(line, Math.max(0, this.at - this.top));
  }

  scroll(by: number, unit: 'rows' | 'pages'): void {
    if (!Number.isFinite(by)) return this.goTo(by);
    const hidden = by > 0 ? this.rowsOf(this.owner).length - this.height - this.skipped : this.skipped;
    const rows = Math.abs(by) * (unit === 'pages' ? this.height : 1);
    if (hidden > 0) this.skipped += Math.sign(by) * Math.min(hidden, rows);
    else if (unit === 'rows') this.goTo(this.at + by);
    else if (by > 0) this.moveWith(this.at + Math.max(1, (this.owners.at(-1) ?? 0) - this.top));
    else this.moveWith(this.at - Math.max(1, this.top > 0 ? this.top - this.topFor(this.top) : this.at));
  }

  /** The wheel scrolls the text at once. A key scrolls it only when the cursor reaches the edge. */
  wheel(by: number): void {
    if (this.rowsOf(this.owner).length > this.height) this.scroll(by, 'rows');
    else this.moveWith(this.at + by);
  }

  /** The line at a row of the window that was last drawn. */
  lineAt(row: number): number | undefined {
    return this.owners[row];
  }

  window(height: number): { row: string; line: number }[] {
    this.height = height;
    const count = this.count();
    this.top = Math.max(this.topFor(this.owner), Math.min(this.top, this.owner, this.topFor(count - 1)));
    this.skipped = Math.max(0, Math.min(this.skipped, this.rowsOf(this.owner).length - height));
    const rows: { row: string; line: number }[] = [];
    for (let line = this.top; line < count && rows.length < height + this.skipped; line++)
      rows.push(...this.rowsOf(line).map((row) => ({ row, line })));
    const shown = rows.slice(this.skipped, this.skipped + height);
    this.owners = shown.map(({ line }) => line);
    return shown;
  }

  /** The earliest top line with which all of `last` is still visible. */
  private topFor(last: number): number {
    let top = this.ownerOf(Math.max(0, last));
    let used = this.rowsOf(top).length;
    while (top > 0 && (used += this.rowsOf(top - 1).length) <= this.height) top--;
    return top;
  }
}
