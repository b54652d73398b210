import { didYouMean } from '../../../text/nearest.ts';
import type { Language } from '../../../text/preamble.ts';
import { catalogue, catalogueId, defaultGlobs, layerNames, type CatalogueEntry, type Layer } from './departments.ts';
import { fault, sizeLimits } from './faults.ts';
import type { Source } from './project-files.ts';
import { bare, fold, vocabulary } from './spelling.ts';
import { readTables, tableText, withCell, withRow, type Row, type TableShape } from './table.ts';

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

export function readDepartments(source: Source): DepartmentRow[] {
  const rows = readTables(source, shape).flatMap((table) => table.rows);
  const seen = new Map<string, number>();
  return rows.map((row, index) => {
    const line = row.line + 1;
    if (index === sizeLimits.departments)
      throw fault(source.path, line, `a team has at most ${sizeLimits.departments} departments.`);
    const department = departmentIn(source.path, row);
    for (const name of new Set([department.id, department.name.toLowerCase()])) {
      if (seen.has(name)) throw fault(source.path, line, `"${name}" is on line ${seen.get(name)} already.`);
      seen.set(name, line);
    }
    return department;
  });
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
