import { basename } from 'node:path';
import type { Board } from '../../protocol/team.ts';
import type { Palette } from '../../render/palette.ts';
import { label } from '../../render/rows.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { listPanel, panel } from '../components/panel.tsx';
import { keyFor } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room } from '../room.ts';
import type { ScrollArea } from '../sheets/scroll-area.ts';
import { partsContent, partsOf } from './card-content.ts';
import { departmentRows, departmentStrip } from './departments.ts';
import { pipelineOf, stepHeadings, stepsOfAll, trackOf, turnsOn } from './pipeline.ts';
import type { Item, Place } from './place.ts';
import { lookOf, nameOfItem, topicWords } from './wording.ts';

const shortestName = 10;
const widestProse = 110;

/** A row for each node: its name, its place on the pipeline, and its state in words where they fit. */
export function nodesPanel(
  area: Rect,
  { list }: Place,
  board: Board,
  { palette, state }: Room,
  namesDepartments: boolean,
): Drawing {
  const { items, above, below } = list.window(area.height - 2);
  const { newestFirst } = state;
  const pipelines = new Map(
    list.items.flatMap(({ node }) =>
      node ? [[node, pipelineOf(node, turnsOn(node, board, newestFirst))] as const] : [],
    ),
  );
  const steps = stepsOfAll([...pipelines.values()]);
  const headings = stepHeadings(steps);
  const widest = (text: (item: Item) => string): number =>
    Math.max(0, ...list.items.map((item) => widthOf(text(item))));
  const free = area.width - 8 - widthOf(headings);
  const names = Math.max(shortestName, widest(nameOfItem));
  const wanted = widest((item) => lookOf(item).word) + 1;
  const wordColumns = free - wanted >= shortestName ? wanted : 0;
  const nameColumns = Math.min(free - wordColumns, Math.max(names, widthOf(basename(board.cwd))));

  const rows = items.map((item) => {
    const look = lookOf(item);
    const isHere = item === list.selected;
    const nameTone = isHere ? 'accent' : look.tone === 'quiet' ? 'quiet' : 'plain';
    const name = palette[nameTone](fitToWidth(label(nameOfItem(item), nameColumns), nameColumns));
    const pipeline = item.node && pipelines.get(item.node);
    const track = pipeline ? trackOf(pipeline, steps, look, palette) : ' '.repeat(widthOf(headings));
    const word = wordColumns > 0 ? ` ${palette[look.tone](look.word)}` : '';
    return `${palette.accent(isHere ? '▸' : ' ')}${palette[look.tone](look.glyph)} ${name} ${track}${word}`;
  });
  const project = fitToWidth(label(basename(board.cwd), nameColumns + 2), nameColumns + 2);
  const more = [above > 0 && `↑ ${above}`, below > 0 && `↓ ${below}`].filter(Boolean).join('  ');
  return listPanel({
    area,
    palette,
    // The border holds the headings, which saves a row.
    title: () => `${palette.strong(project)} ${palette.quiet(headings)}`.trimEnd(),
    foot: (columns) => (namesDepartments ? departmentStrip(board, columns, palette) : ''),
    corner: palette.quiet(more),
    listRows: rows.length > 0 ? rows : [` ${palette.quiet(t('No nodes yet.'))}`],
    selectRow: (row) => list.selectRow(row),
    step: (way) => list.scroll(way, 'rows'),
  });
}

export function departmentsPanel(area: Rect, board: Board, scroll: ScrollArea, palette: Palette): Drawing {
  const { width, height } = inside(area);
  const { rows, moreBelow } = scroll.visible(departmentRows(board, width, palette), height);
  return panel({
    area,
    palette,
    title: t('Departments'),
    titleTone: 'quiet',
    corner: moreBelow ? palette.quiet(t('{key} lists all', { key: keyFor('team.departments') })) : '',
    rows,
    targets: [{ area, wheel: (by) => scroll.scroll(Math.sign(by), 'rows') }],
  });
}

export function cardPanel(area: Rect, item: Item, scroll: ScrollArea, palette: Palette): Drawing {
  const { node, gate } = item;
  const { glyph, word, tone } = lookOf(item);
  const howToAnswer = gate
    ? t('Only you can pass this: {approve} approves, {reject} rejects', {
        approve: keyFor('team.approve'),
        reject: keyFor('team.reject'),
      })
    : '';
  return scroll.panel({
    area,
    palette,
    tone: gate ? 'attention' : 'border',
    title: node?.title ?? nameOfItem(item),
    state: palette[tone](label(`${glyph} ${gate ? topicWords(gate.topic) : word}`, area.width - 20)),
    content: partsContent(partsOf(item), Math.min(inside(area).width, widestProse), palette),
    more: palette.quiet(t('↓ {key} reads on', { key: keyFor('team.card') })),
    foot: (columns) => howToAnswer && palette.attention(label(howToAnswer, columns)),
  });
}
