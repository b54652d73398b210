import type { Palette } from '../palette.ts';
import type { Span } from '../spans.ts';
import { CodePages } from './code-pages.ts';
import { codeRows, lineRows } from './line-rows.ts';
import type { Line } from './lines.ts';
import { cellsOf, isDivider, Table, type Cell } from './table.ts';

/** Later rows are drawn as written, so that finding a row's table has a bound. */
const longestTable = 300;

interface LaidTable {
  table: Table;
  rows: string[][];
}

/** Lines of Markdown as rows, at one width. Each is laid out when it is first asked for. */
export class MarkdownLayout {
  private readonly rows = new WeakMap<Line, string[]>();
  /** By a line's spans, which change when a later line closes a string or a comment. */
  private readonly code = new WeakMap<Span[], string[]>();
  private readonly codePages = new CodePages((number) => this.lineAt(number));
  private readonly cells = new WeakMap<Line, Cell[]>();
  /** By a table's last line, which is the only one that a stream changes. */
  private readonly tables = new WeakMap<Line, LaidTable>();

  /** `lineAt` gives nothing where the text has ended. `margin` goes before every row. */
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

  /** A later row of dashes is a row of empty cells, so only the first in a run of lines with bars makes a head. */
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
