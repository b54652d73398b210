import type { Palette } from '../palette.ts';
import type { Span } from '../spans.ts';
import { CodePages } from './code-pages.ts';
import { codeRows, lineRows } from './line-rows.ts';
import type { Line } from './lines.ts';
import { cellsOf, isDivider, Table, type Cell } from './table.ts';

/** Rows past this count are drawn as plain lines, which bounds the search for a row's table. */
const longestTable = 300;

interface LaidTable {
  table: Table;
  rows: string[][];
}

/** Lays out lines of Markdown as rows, at one width. Each line is laid out on first use. */
export class MarkdownLayout {
  private readonly rows = new WeakMap<Line, string[]>();
  /** Keyed by a line's spans, which change when a later line closes a string or a comment. */
  private readonly code = new WeakMap<Span[], string[]>();
  private readonly codePages = new CodePages((number) => this.lineAt(number));
  private readonly cells = new WeakMap<Line, Cell[]>();
  /** Keyed by a table's last line, the only line that streaming changes. */
  private readonly tables = new WeakMap<Line, LaidTable>();

  /** `lineAt` returns undefined outside the text. `margin` goes before every row. */
  constructor(
    private readonly lineAt: (number: number) => Line | undefined,
    private readonly columns: number,
    private readonly palette: Palette,
    private readonly margin = '',
  ) {}

  rowsOf(number: number): string[] {
    const line = this.lineAt(number);
    if (!line) return [];
    const { columns, palette, margin } = this;
    const spans = this.codePages.spansOf(number);
    if (spans) return kept(this.code, spans, () => codeRows(line, spans, columns, palette).map((row) => margin + row));
    const inTable = this.tableRows(number);
    if (inTable) return inTable;
    return kept(this.rows, line, () => lineRows(line, columns, palette).map((row) => margin + row));
  }

  private tableRows(number: number): string[] | undefined {
    let head = number;
    while (this.barredAt(head) && !this.isHead(head) && number - head < longestTable - 1) head--;
    if (!this.isHead(head)) return undefined;
    let last = number;
    while (this.barredAt(last + 1) && last - head < longestTable - 1) last++;
    const { table, rows } = kept(this.tables, this.lineAt(last)!, () => this.tableOf(head, last));
    return (rows[number - head] ??= table.rowsOf(number - head).map((row) => this.margin + row));
  }

  private tableOf(head: number, last: number): LaidTable {
    const lines = Array.from({ length: last - head + 1 }, (_, index) => this.lineAt(head + index)!);
    const [divider] = lines.splice(1, 1);
    const cells = lines.map((line) => kept(this.cells, line, () => cellsOf(line.text, this.palette)));
    return { table: new Table(cells, divider?.text ?? '', this.columns, this.palette), rows: [] };
  }

  /** Only the first of a run of lines with `|` can be a header. A later row of dashes is an ordinary row. */
  private isHead(number: number): boolean {
    const next = !this.barredAt(number - 1) && this.barredAt(number) && this.barredAt(number + 1);
    return !!next && isDivider(next.text);
  }

  private barredAt(number: number): Line | undefined {
    const line = this.lineAt(number);
    return line?.text.includes('|') && !line.block.fence && !line.block.inLine ? line : undefined;
  }
}

function kept<Key extends object, Value>(cache: WeakMap<Key, Value>, key: Key, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}
