import { didYouMean } from '../../../text/nearest.ts';
import type { Language } from '../../../text/preamble.ts';
import { catalogue, catalogueId, defaultGlobs, layerNames, type CatalogueEntry, type Layer } from './departments.ts';
import { fault, sizeLimits, type Warn } from './faults.ts';
import { misspelt } from './misspelling.ts';
import type { Source } from './project-files.ts';
import { bare, fold, vocabulary } from './spelling.ts';
import { cellCount, readTables, tableText, withCell, withRow, type Row, type Table, type TableShape } from './table.ts';
import { typedLines } from './typed-lines.ts';

export type Mode = 'auto' | 'manual';

export interface DepartmentRow {
  id: string;
  name: string;
  layer: Layer;
  provider?: string;
  model?: string;
  sessionId?: string;
  mode?: Mode;
  job: string;
  isRetired: boolean;
}

const en = {
  layer: 'Layer',
  department: 'Department',
  id: 'Role id',
  provider: 'Provider',
  model: 'Model',
  session: 'Session id',
  mode: 'Notification mode',
  job: 'Job',
  may: 'May write',
  mayNot: 'May not write',
  status: 'Status',
};
export type Column = keyof typeof en;
export type Cells = Row<Column>['cells'];

const headings: Record<Language, Record<Column, string>> = {
  en,
  zh: {
    layer: '层',
    department: '部门',
    id: '角色 ID',
    provider: '提供方',
    model: '模型',
    session: '会话 ID',
    mode: '通知模式',
    job: '负责',
    may: '可写范围',
    mayNot: '禁止写入',
    status: '状态',
  },
};

export const cellWords = {
  en: { unset: '-', active: 'active', retired: 'retired' },
  zh: { unset: '待登记', active: '启用', retired: '已停用' },
};

const shape: TableShape<Column> = {
  required: ['department', 'id'],
  headings: Object.values(headings),
  isRow: (texts) => texts.length > 2 && texts.some((text) => layerOf(text)) && texts.some((text) => catalogueId(text)),
  columnOf: vocabulary<Column>(headings.en, headings.zh, {
    layer: ['层级', '所在层'],
    department: ['name', '部门名', '部门名称'],
    id: ['role', '角色'],
    provider: ['cli', '提供商', '供应商'],
    session: ['会话'],
    mode: ['notification', '通知方式'],
    job: ['职责'],
  }),
};

export const modeOf = vocabulary<Mode>({
  auto: ['automatic', '自动', '自动模式'],
  manual: ['人工', '手动', '手动模式', '人工模式'],
});
const layerOf = vocabulary<Layer>(layerNames.zh, { management: '管理', execution: '执行', audit: '审核' });
const unset = new Set(['', 'none', 'na', 'tbd', 'pending', 'default', '待登记', '待定', '无', '默认']);
const retired = /^(retired|merged|inactive|disabled|removed|已?(停用|撤销|合并|并入|退役|裁撤))/;

const active = /^(active|enabled|onduty|已?启用|待启用|已?上岗|在岗|运行中|正常)/;
const statusWords = ['retired', 'merged', 'inactive', 'disabled', 'removed', '已停用'];
const isStatus = (text: string): boolean => text.length < 12 && (active.test(fold(text)) || retired.test(fold(text)));

/** The optional columns that affect behaviour, each with a test that recognises its values. */
const deciding: [Column, (text: string) => unknown][] = [
  ['layer', layerOf],
  ['mode', modeOf],
  ['status', isStatus],
];

export function readDepartments(source: Source, warn?: Warn): DepartmentRow[] {
  const tables = readTables(source, shape);
  for (const table of tables) checkColumns(source.path, table);
  const seen = new Map<string, number>();
  return tables
    .flatMap((table) => table.rows)
    .map((row, index) => {
      const line = row.line + 1;
      if (index === sizeLimits.departments)
        throw fault(source.path, line, `a team has at most ${sizeLimits.departments} departments.`);
      const department = departmentIn(source.path, row);
      checkTypos(source.path, row, department, warn);
      for (const name of new Set([department.id, department.name.toLowerCase()])) {
        if (seen.has(name)) throw fault(source.path, line, `"${name}" is on line ${seen.get(name)} already.`);
        seen.set(name, line);
      }
      return department;
    });
}

/** Refuses a value that stands in the wrong column: under a renamed heading, or in a row that has lost a cell. */
function checkColumns(path: string, table: Table<Column>): void {
  const { columns, rows } = table;
  for (const [column, isValue] of deciding) {
    const own = columns.indexOf(column);
    const holds = (at: number): boolean => rows.some(({ texts }) => isValue(texts[at] ?? ''));
    const renamed = own < 0 ? columns.findIndex((each, at) => !each && holds(at)) : -1;
    if (renamed >= 0) {
      const cause = `the column "${table.headings[renamed]}" is not read. Did you mean "${en[column]}" (${headings.zh[column]})?`;
      throw fault(path, table.headerLine + 1, cause);
    }
    const shifted = rows.find(
      ({ texts }) =>
        texts.length < columns.length && texts.some((text, at) => at < own && columns[at] !== 'id' && isValue(text)),
    );
    if (shifted) throw fault(path, shifted.line + 1, cellCount(table, shifted.texts), 'Put the missing cell back.');
  }
}

/** Checks the role id and the status. With a typo in either, the row would still parse, but with the wrong meaning. */
function checkTypos(path: string, { cells, line }: Row<Column>, { id, name, layer }: DepartmentRow, warn?: Warn): void {
  const meantId = catalogue.has(id) ? undefined : misspelt(id, [catalogueId(name) ?? '']);
  if (meantId) throw fault(path, line + 1, `the role id "${id}" is not known. Did you mean "${meantId}"?`);
  const usual = catalogue.get(id) ?? catalogue.get(catalogueId(name) ?? '');
  if (usual?.layer === 'audit' && (usual.id !== id || layer !== 'audit'))
    warn?.(line + 1, 'This row does not count as the {id} audit. That needs the role id {id} in the audit layer.', {
      id: usual.id,
    });

  const status = cells.status ?? '';
  if (unset.has(fold(status)) || active.test(fold(status)) || retired.test(fold(status))) return;
  const meant = misspelt(status, ['active', ...statusWords]);
  if (meant) throw fault(path, line + 1, `the status "${status}" is not known. Did you mean "${meant}"?`);
  warn?.(line + 1, 'The status "{status}" counts as active. Write active or retired.', { status });
}

/** For a department folder with no row: throws if the file has a line that looks like its row but was not parsed. */
export function checkNotLost({ path, text }: Source, folder: string): void {
  const read = new Set(readTables({ path, text }, shape).flatMap(({ lines }) => lines.map(({ at }) => at)));
  const lost = typedLines(text).find(({ at, typed }) => {
    const words = read.has(at) ? [] : typed.toLowerCase().split(/[^\p{L}\p{N}_-]+/u);
    const isRow = /[|\uff5c]/.test(typed) || layerOf(words.find(Boolean) ?? '');
    return isRow && words.includes(folder.toLowerCase());
  });
  if (!lost) return;
  const cause = `the row of "${folder}" is not read: it is in a comment, a code block or another table, or has no "|" between its cells.`;
  throw fault(
    path,
    lost.at + 1,
    cause,
    'Make it a row of the table. To end the department, set its status to retired.',
  );
}

/** The raw rows by role id, for reading the cells that `DepartmentRow` leaves out. */
export function rowsById(source: Source): Map<string, Row<Column>> {
  return new Map(readTables(source, shape).flatMap(({ rows }) => rows.map((row) => [idIn(row), row] as const)));
}

export function hasColumn(source: Source, column: Column): boolean {
  return readTables(source, shape).some(({ columns }) => columns.includes(column));
}

function idIn({ cells }: Row<Column>): string {
  const typed = bare(cells.id ?? '').normalize('NFKC');
  return typed.toLowerCase() || (catalogueId(cells.department ?? '') ?? '');
}

function departmentIn(path: string, row: Row<Column>): DepartmentRow {
  const { cells, line } = row;
  const given = (column: Column): string | undefined =>
    unset.has(fold(cells[column] ?? '')) ? undefined : bare(cells[column] ?? '');
  const refuse = (cause: string): never => {
    throw fault(path, line + 1, cause);
  };
  const id = idIn(row);
  if (!/^[a-z][a-z0-9_-]{0,39}$/.test(id)) refuse(`the role id "${id}" must be up to 40 letters, digits, "-" or "_".`);
  const name = given('department') ?? id;
  // The Chinese layout uses the name as a folder name.
  if (!/^[^./\\\p{C}][^/\\\p{C}]{0,59}$/u.test(name))
    refuse(`the name "${name}" must be up to 60 characters, with no slash and no "." first.`);
  const [layer, mode] = [given('layer'), given('mode')];
  return {
    id,
    name,
    layer:
      (layer ? layerOf(layer) : catalogue.get(id)?.layer) ??
      refuse(
        `the layer "${layer ?? ''}" is not management, execution or audit (管理层, 执行层, 审核层). ${didYouMean(layer ?? '', Object.keys(layerNames.en))}`.trim(),
      ),
    provider: given('provider')?.toLowerCase(),
    model: given('model'),
    sessionId: given('session'),
    mode:
      (mode && (modeOf(mode) ?? refuse(`the notification mode "${mode}" is not auto or manual (自动, 人工).`))) ||
      undefined,
    job: cells.job ?? '',
    isRetired: retired.test(fold(cells.status ?? '')),
  };
}

export const globList = (globs: string[]): string => globs.map((glob) => `\`${glob}\``).join(', ') || '-';

function cellsFor({ id, layer, name, job }: CatalogueEntry, language: Language): Cells {
  const { may, mayNot } = defaultGlobs(id, language);
  const words = cellWords[language];
  return {
    layer: layerNames[language][layer],
    department: name[language],
    id: `\`${id}\``,
    session: words.unset,
    mode: words.unset,
    job: job[language],
    may: globList(may),
    mayNot: globList(mayNot),
    status: words.active,
  };
}

export function departmentTable(entries: CatalogueEntry[], language: Language): string {
  return tableText(
    headings[language],
    entries.map((entry) => cellsFor(entry, language)),
  );
}

export function withDepartment(source: Source, entry: CatalogueEntry, language: Language): string {
  if (readDepartments(source).some(({ id }) => id === entry.id)) return source.text;
  return withRow(source.text, readTables(source, shape)[0]!, cellsFor(entry, language));
}

/** Cells that are undefined stay as they are. */
export function withCells({ path, text }: Source, id: string, cells: Cells, language: Language): string {
  for (const [column, value] of Object.entries(cells) as [Column, string | undefined][]) {
    const table = readTables({ path, text }, shape).find(({ rows }) => rows.some((row) => idIn(row) === id));
    const row = table?.rows.find((each) => idIn(each) === id);
    if (!table || !row) throw fault(path, undefined, `it has no row for "${id}".`, 'Put the row back.');
    if (value === undefined || value === (row.cells[column] ?? '')) continue;
    text = withCell(text, table, { line: row.line, column, heading: headings[language][column], value });
  }
  return text;
}
