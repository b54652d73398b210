import { fault } from './faults.ts';
import { endingOf, linesOf } from './markdown.ts';
import { misspelt } from './misspelling.ts';
import type { Source } from './project-files.ts';
import { oneLine } from './spelling.ts';
import { closedLines, type TypedLine } from './typed-lines.ts';

export interface TableShape<Column extends string> {
  columnOf(heading: string): Column | undefined;
  /** Each column's heading, in each language. */
  headings: Record<Column, string>[];
  /** A row with all of these is the header. */
  required: Column[];
  /** Whether these cells are clearly a row of such a table, wherever they are in the file. */
  isRow(texts: string[]): boolean;
}

export interface Row<Column extends string> {
  /** From 0. */
  line: number;
  cells: Partial<Record<Column, string>>;
  /** Every cell as it was typed, in order. */
  texts: string[];
}

export interface Table<Column extends string> {
  /** Undefined for a column that people added. */
  columns: (Column | undefined)[];
  headings: string[];
  headerLine: number;
  /** Every line of the table, including the header and the `|---|` line below it. */
  lines: TypedLine[];
  rows: Row<Column>[];
}

const bar = /(?<!\\)\|/g;
const anyBar = /(?<!\\)[|\uff5c\u2502]/g;
const isRule = (line = ''): boolean =>
  /^[\s>|\uff5c:\uff1a\u2014-]+$/.test(line) && /[-\u2014]/.test(line) && /[|\uff5c]/.test(line);

/**
 * The tables that have this shape. Refuses if there is none. A row belongs to the last header above it, whatever
 * stands between them.
 */
export function readTables<Column extends string>(source: Source, shape: TableShape<Column>): Table<Column>[] {
  const lines = closedLines(source);
  const tables: Table<Column>[] = [];
  let stray: number | undefined;
  let isInOtherTable = false;
  let previous = -1;
  for (const line of lines) {
    const { at, shown } = line;
    if (line.isCode) continue;
    const table = tables.at(-1);
    const texts = textsOf(shown, table?.columns.length);
    if (texts.length < 2 && !/^\s*\|/.test(shown)) {
      if (shown.includes('\t') && shape.isRow(shown.split('\t')))
        throw fault(source.path, at + 1, 'this row has tabs between its cells.', 'Put a "|" between them.');
      continue;
    }
    const [isOurs, followsRow] = [shape.isRow(texts), previous === at - 1];
    previous = at;
    const columns = texts.map((text) => shape.columnOf(text));
    if (shape.required.every((column) => columns.includes(column))) {
      tables.push({ columns, headings: texts, headerLine: at, lines: [line], rows: [] });
      checkHeader(source.path, tables.at(-1)!, shape);
      isInOtherTable = false;
    } else if (!table) {
      if (isOurs) stray ??= at;
    } else if (isOurs) {
      addRow(source.path, table, line, texts);
      isInOtherTable = false;
    } else {
      if (!followsRow && isRule(lines[at + 1]?.shown)) isInOtherTable = true;
      const isProse = !followsRow && !splitRow(shown).before.trim() && texts.length < table.columns.length;
      if (!isInOtherTable && !isProse) addRow(source.path, table, line, texts);
    }
  }
  if (tables.length === 0) {
    const line = lines.findIndex(({ typed }) => /[|\uff5c]/.test(typed));
    const cause = `there is no table with the columns ${shape.required.join(', ')}.`;
    const next = 'Give it that header, and a row of "|---|" for each column.';
    throw fault(source.path, Math.max(line, 0) + 1, cause, next);
  }
  if (stray !== undefined)
    throw fault(source.path, stray + 1, "this row is above the table's header.", 'Move it into the table.');
  return tables;
}

function checkHeader<Column extends string>(
  path: string,
  { columns, headings, headerLine }: Table<Column>,
  shape: TableShape<Column>,
): void {
  const twice = columns.find((column, index) => column && columns.indexOf(column) !== index);
  if (twice) throw fault(path, headerLine + 1, `two columns are both "${twice}".`, 'Rename or remove one.');
  const absent = shape.headings
    .flatMap((each) => Object.entries<string>(each))
    .flatMap(([column, heading]) => (columns.includes(column as Column) ? [] : heading));
  for (const heading of headings.filter((_, index) => !columns[index])) {
    const meant = misspelt(heading, absent);
    if (meant) throw fault(path, headerLine + 1, `the column "${heading}" is not read. Did you mean "${meant}"?`);
  }
}

function addRow<Column extends string>(path: string, table: Table<Column>, line: TypedLine, texts: string[]): void {
  const { columns } = table;
  table.lines.push(line);
  if (isRule(line.shown) || !texts.some(Boolean)) return;
  if (texts.slice(columns.length).some(Boolean))
    throw fault(path, line.at + 1, cellCount(table, texts), 'Write a "|" inside a cell as "\\|".');
  const cells = columns.flatMap((column, index) => (column ? [[column, texts[index] ?? '']] : []));
  table.rows.push({ line: line.at, cells: Object.fromEntries(cells) as Row<Column>['cells'], texts });
}

export const cellCount = ({ columns }: Table<string>, texts: string[]): string =>
  `this row has ${texts.length} cells, and the header has ${columns.length}.`;

export const textsOf = (line: string, width?: number): string[] =>
  splitRow(line, width).cells.map((cell) => cell.trim().replaceAll('\\|', '|').replaceAll('<\\!--', '<!--'));

/**
 * `before + cells.join('|') + after` is the line.
 * A full-width bar separates cells too, unless the row already has `width` cells without it.
 */
function splitRow(line: string, width = Infinity): { before: string; cells: string[]; after: string } {
  const split = (usual: string): ReturnType<typeof splitRow> => {
    const before = /^[\s>]*(?:(?:[-*+]\s+)?\|)?/.exec(usual)![0];
    const inner = usual
      .slice(before.length)
      .trimEnd()
      .replace(/(?<!\\)\|$/, '');
    return { before, cells: inner.split(bar), after: usual.slice(before.length + inner.length) };
  };
  const plain = split(line);
  const isWhole = plain.cells.length >= width && !/^[\s>]*[\uff5c\u2502]|[\uff5c\u2502]$/.test(line.trimEnd());
  return isWhole ? plain : split(line.replace(anyBar, '|'));
}

const cellText = (text: string): string => ` ${oneLine(text).replaceAll('|', '\\|')} `;

function withCellAt({ typed, shown }: TypedLine, width: number, index: number, cell: string): string {
  const row = splitRow(shown, width);
  // The cells are cut from the line as it was typed, so that its comments stay.
  let end = row.before.length - 1;
  const cells = row.cells.map(({ length }) => typed.slice(end + 1, (end += length + 1)));
  const [before, after] = [typed.slice(0, row.before.length), typed.slice(end)].map((edge) =>
    edge.replace(/[\uff5c\u2502]/, '|'),
  ) as [string, string];
  while (cells.length < index) cells.push(' ');
  cells[index] = cell;
  // An empty cell at an edge needs its bar.
  const isBlank = cell.trim() === '';
  const opening = isBlank && index === 0 && !row.before.includes('|') ? '|' : '';
  const closing = isBlank && index === cells.length - 1 && !row.after.includes('|') ? '|' : '';
  return before + opening + cells.join('|') + closing + after;
}

/** Changes one cell. A column that the table lacks is added at its right, under `heading`. */
export function withCell<Column extends string>(
  text: string,
  table: Table<Column>,
  { line, column, heading, value }: { line: number; column: Column; heading: string; value: string },
): string {
  const lines = linesOf(text);
  const width = table.columns.length;
  const index = table.columns.indexOf(column);
  for (const each of table.lines) {
    if (index >= 0 && each.at !== line) continue;
    const filling = each.at === line ? value : each.at === table.headerLine ? heading : '';
    lines[each.at] = withCellAt(each, width, index < 0 ? width : index, isRule(each.shown) ? '---' : cellText(filling));
  }
  return lines.join('');
}

export function withRow<Column extends string>(
  text: string,
  table: Table<Column>,
  cells: Row<Column>['cells'],
): string {
  const lines = linesOf(text);
  const last = table.lines.at(-1)!.at;
  const row = rowText(table.columns.map((column) => (column && cells[column]) ?? ''));
  lines[last] += /[\r\n]$/.test(lines[last]!) ? row + endingOf(text) : endingOf(text) + row;
  return lines.join('');
}

const rowText = (cells: string[]): string => `|${cells.map(cellText).join('|')}|`;

export function tableText<Column extends string>(
  headings: Record<Column, string>,
  rows: Row<Column>['cells'][],
): string {
  const columns = Object.keys(headings) as Column[];
  const lines = [headings, ...rows].map((cells) => rowText(columns.map((column) => cells[column] ?? '')));
  return lines.toSpliced(1, 0, `|${'---|'.repeat(columns.length)}`).join('\n');
}
