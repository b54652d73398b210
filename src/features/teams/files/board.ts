import { nodeStates, type Mark, type NodeState } from '../../../protocol/team.ts';
import type { Language } from '../../../text/preamble.ts';
import { fault } from './faults.ts';
import type { Source } from './project-files.ts';
import { bare, splitList, vocabulary } from './spelling.ts';
import { cellCount, readTables, tableText, textsOf, type TableShape } from './table.ts';
import { typedLines } from './typed-lines.ts';

export interface BoardRow {
  node: string;
  title: string;
  state: NodeState;
  marks: Mark[];
  department?: string;
  acceptance_exit: string;
}
type Column = keyof BoardRow;

const headings: Record<Language, Record<Column, string>> = {
  en: {
    node: 'Node',
    title: 'Title',
    state: 'State',
    marks: 'Marks',
    department: 'Department',
    acceptance_exit: 'Acceptance exit',
  },
  zh: { node: '节点', title: '标题', state: '状态', marks: '标记', department: '部门', acceptance_exit: '验收出口' },
};
const openings = {
  en: '# Board\n\nseatmux rewrites this page from its database. An edit here passes no gate.',
  zh: '# 节点看板\n\n本页由 seatmux 按其数据库重写。在这里修改不能通过任何关卡。',
};
const columnOf = vocabulary<Column>(headings.en, headings.zh);
const stateOf = vocabulary<NodeState>(nodeStates);
const markOf = vocabulary<Mark>({
  interface: '界面',
  runnable: '可运行',
  high_risk: '高风险',
  security: '安全',
  cost: '成本',
});

export function boardText(rows: BoardRow[], language: Language): string {
  const cells = rows.map((row) => ({
    ...row,
    state: language === 'zh' ? nodeStates[row.state] : row.state,
    marks: row.marks.join(', '),
  }));
  return `${openings[language]}\n\n${tableText(headings[language], cells)}\n`;
}

const shape: TableShape<Column> = {
  columnOf,
  headings: Object.values(headings),
  // Without its marks a node would skip gates, so that column must be there.
  required: ['node', 'state', 'marks'],
  isRow: (texts) => texts.length > 2 && texts.some((text) => stateOf(text)),
};

export function readBoardRows(source: Source): BoardRow[] {
  const tables = readTables(source, shape);
  const read = new Set(tables.flatMap(({ rows }) => rows.map(({ line }) => line)));
  const lost = typedLines(source.text).find(({ at, typed }) => !read.has(at) && shape.isRow(textsOf(typed)));
  if (lost) throw fault(source.path, lost.at + 1, 'this row is in a comment or a code block.', 'Put it in the table.');

  const seen = new Map<string, number>();
  return tables.flatMap((table) =>
    table.rows.map(({ line, cells, texts }) => {
      const { node = '', title = '', state = '', marks = '', department, acceptance_exit = '' } = cells;
      const refuse = (word: string, what: string): never => {
        throw fault(source.path, line + 1, `"${word}" is not ${what}.`);
      };
      const name = bare(node).toLowerCase();
      if (texts.length < table.columns.length) throw fault(source.path, line + 1, cellCount(table, texts));
      if (seen.has(name)) throw fault(source.path, line + 1, `"${name}" is on line ${seen.get(name)} already.`);
      seen.set(name, line + 1);
      return {
        node: /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,47}$/u.test(name) ? name : refuse(node, "a node's name"),
        title,
        state: stateOf(state) ?? refuse(state, "a node's state"),
        marks: splitList(marks.replace(/^(-|none|无)$/i, '')).map((mark) => markOf(mark) ?? refuse(mark, 'a mark')),
        department: bare(department ?? '').toLowerCase() || undefined,
        acceptance_exit,
      };
    }),
  );
}
