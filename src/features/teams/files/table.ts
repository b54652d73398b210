import { fault } from './faults.ts';
import { blocksOf, endingOf, linesOf, spanOf } from './markdown.ts';
import type { Source } from './project-files.ts';
import { oneLine } from './spelling.ts';

export interface TableShape<Column extends string> {
  columnOf(heading: string): Column | undefined;
  /** A row with all of these is the header. */
  required: Column[];
}

export interface Row<Column extends string> {
  /** From 0. */
  line: number;
  cells: Partial<Record<Column, string>>;
}

export interface Table<Column extends string> {
  /** Undefined for a column that people added. */
  columns: (Column | undefined)[];
  headerLine: number;
  /** Every line of it, with the header and the rule under that. */
  lines: number[];
  rows: Row<Column>[];
}

const pipe = /(?<!\\)\|/;
const isRule = (line = ''): boolean => /^[\s|:-]+$/.test(line) && line.includes('-') && line.includes('|');
const isRow = (line = ''): boolean => line.trimStart().startsWith('|');

/** The tables that have this shape. Refuses if there is none. */
export function readTables<Column extends string>(source: Source, shape: TableShape<Column>): Table<Column>[] {
  const lines = linesOf(source.text);
  const kept = withoutGaps(lines);
  const tables = blocksOf(kept.map((line) => lines[line]).join(''))
    .filter(({ type, level }) => type === 'table_open' && level === 0)
    .map((token) => kept.slice(...spanOf(token)).filter((line) => pipe.test(lines[line]!)))
    .flatMap((span) => tableAt(source.path, lines, span, shape) ?? []);
  if (tables.length === 0) {
    const line = lines.findIndex((each) => /[|\uff5c]/.test(each));
    const cause = `there is no table with the columns ${shape.required.join(', ')}.`;
    throw fault(
      source.path,
      Math.max(line, 0) + 1,
      cause,
      'Give it that header, and a row of "|---|" for each column.',
    );
  }
  return tables;
}

/** All line numbers, except blank lines inside a table, where Markdown would end the table. */
function withoutGaps(lines: string[]): number[] {
  const kept: number[] = [];
  let previous = -1;
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const goesOn = isRow(lines[previous]) && isRow(line) && !isRule(lines[index + 1]);
    for (let from = goesOn ? index : previous + 1; from <= index; from++) kept.push(from);
    previous = index;
  }
  return kept;
}

function tableAt<Column extends string>(
  path: string,
  lines: string[],
  span: number[],
  shape: TableShape<Column>,
): Table<Column> | undefined {
  const textsAt = (line: number): string[] =>
    splitRow(lines[line]!).cells.map((cell) => cell.trim().replaceAll('\\|', '|').replaceAll('<\\!--', '<!--'));
  const columnsAt = (line: number): (Column | undefined)[] => textsAt(line).map((text) => shape.columnOf(text));
  const headerLine = span.find((line) => shape.required.every((column) => columnsAt(line).includes(column)));
  if (headerLine === undefined) return undefined;
  const columns = columnsAt(headerLine);
  const twice = columns.find((column, index) => column && columns.indexOf(column) !== index);
  if (twice) throw fault(path, headerLine + 1, `two columns are both "${twice}".`, 'Rename or remove one.');

  const rows = span.flatMap((line) => {
    const texts = textsAt(line);
    if (line <= headerLine || isRule(lines[line]) || !texts.some(Boolean)) return [];
    if (texts.slice(columns.length).some(Boolean)) {
      const cause = `this row has ${texts.length} cells, and the header has ${columns.length}.`;
      throw fault(path, line + 1, cause, 'Write a "|" inside a cell as "\\|".');
    }
    const cells = columns.flatMap((column, index) => (column ? [[column, texts[index] ?? '']] : []));
    return [{ line, cells: Object.fromEntries(cells) as Row<Column>['cells'] }];
  });
  return { columns, headerLine, lines: span, rows };
}

/** Edits need cell positions, which the parser lacks. `before + cells.join('|') + after` is the line. */
function splitRow(line: string): { before: string; cells: string[]; after: string } {
  const before = /^\s*\|?/.exec(line)![0];
  const content = line.slice(before.length).trimEnd();
  const inner = content.replace(/(?<!\\)\|$/, '');
  return { before, cells: inner.split(pipe), after: line.slice(before.length + inner.length) };
}

const cellText = (text: string): string => ` ${oneLine(text).replaceAll('|', '\\|')} `;

function withCellAt(line: string, index: number, cell: string): string {
  const { before, cells, after } = splitRow(line);
  while (cells.length < index) cells.push(' ');
  cells[index] = cell;
  // An empty cell at an edge needs its pipe.
  const isBlank = cell.trim() === '';
  const opening = isBlank && index === 0 && !before.includes('|') ? '|' : '';
  const closing = isBlank && index === cells.length - 1 && !after.includes('|') ? '|' : '';
  return before + opening + cells.join('|') + closing + after;
}

/** Changes one cell. A column that the table lacks is added at its right, under `heading`. */
export function withCell<Column extends string>(
  text: string,
  table: Table<Column>,
  { line, column, heading, value }: { line: number; column: Column; heading: string; value: string },
): string {
  const lines = linesOf(text);
  let index = table.columns.indexOf(column);
  if (index < 0) {
    index = table.columns.length;
    for (const each of table.lines) {
      const cell = isRule(lines[each]) ? '---' : cellText(each === table.headerLine ? heading : '');
      lines[each] = withCellAt(lines[each]!, index, cell);
    }
  }
  lines[line] = withCellAt(lines[line]!, index, cellText(value));
  return lines.join('');
}

export function withRow<Column extends string>(
  text: string,
  table: Table<Column>,
  cells: Row<Column>['cells'],
): string {
  const lines = linesOf(text);
  const last = table.lines.at(-1)!;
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
