import type { Board } from '../../protocol/team.ts';
import type { Palette, Tone } from '../../render/palette.ts';
import { label } from '../../render/rows.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';

type Department = Board['departments'][number];
type Cell = [text: string, tone: Tone];

const widestCell = 28;
const gap = 2;
/** The cells to drop when the panel is too narrow, in order: the long name, the layer, the provider, the inbox. */
const dropped = [1, 2, 3, 5];

function cellsOf({ id, name, layer, mode, provider, model, node, waiting }: Department, board: Board): Cell[] {
  const isWorking = board.nodes.some((each) => each.node === node && each.turn?.status === 'working');
  const isManual = mode === 'manual' && layer !== 'management';
  return [
    [`${isWorking ? '●' : '·'} ${id}`, isWorking ? 'accent' : 'plain'],
    [name.toLowerCase() === id ? '' : name, 'plain'],
    [t(layer === 'audit' ? 'auditing' : layer), 'quiet'],
    [isManual ? t('manual') : [provider, model].filter(Boolean).join(' '), 'quiet'],
    [node ?? '', isWorking ? 'accent' : 'plain'],
    [waiting > 0 ? t('inbox {count}', { count: waiting }) : '', 'attention'],
  ];
}

/** A row for each department, with as many of its facts as fit. */
export function departmentRows(board: Board, columns: number, palette: Palette): string[] {
  const table = board.departments.map((department) =>
    cellsOf(department, board).map(([text, tone]): Cell => [label(text, widestCell), tone]),
  );
  const widths = (table[0] ?? []).map((_, column) => Math.max(...table.map((cells) => widthOf(cells[column]![0]))));
  const excess = (): number => widths.reduce((sum, width) => sum + (width && width + gap), -gap) - columns;
  for (const column of dropped) if (excess() > 0) widths[column] = 0;
  for (const column of [4, 0]) widths[column] = Math.max(0, widths[column]! - Math.max(0, excess()));
  return table.map((cells) =>
    cells
      .flatMap(([text, tone], column) => (widths[column] ? palette[tone](fitToWidth(text, widths[column])) : []))
      .join(' '.repeat(gap)),
  );
}

/** The departments' names in one line, working ones first. Used when there is no room for their panel. */
export function departmentStrip(board: Board, columns: number, palette: Palette): string {
  const names = board.departments.map((department) => cellsOf(department, board)[0]![0]);
  const sorted = [...names.filter((name) => name.startsWith('●')), ...names.filter((name) => !name.startsWith('●'))];
  return names.length > 0 ? palette.quiet(label(`${t('Departments')} ${sorted.join(' ')}`, columns)) : '';
}

/** One full line for each department, with the facts that `departmentRows` may drop. */
export function departmentLines(board: Board): string[] {
  return board.departments.map((department) =>
    cellsOf(department, board)
      .flatMap(([text]) => text || [])
      .join(' · '),
  );
}
