import { basename } from 'node:path';
import type { Board } from '../../protocol/team.ts';
import type { Palette } from '../../render/palette.ts';
import { label, spread } from '../../render/rows.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { countAbove, countBelow, listPanel, panel } from '../components/panel.tsx';
import { inside, type Rect } from '../layout.ts';
import type { Drawing } from '../room.ts';
import type { ScrollArea } from '../sheets/scroll-area.ts';
import { partsContent, partsOf } from './card-content.ts';
import { departmentRows } from './departments.ts';
import type { Item, Place } from './place.ts';
import { lookOf, nameOfItem, topicWords } from './wording.ts';

const shortestName = 10;
const widestProse = 110;

export function nodesPanel(area: Rect, { list }: Place, board: Board, palette: Palette): Drawing {
  const { items, above, below } = list.window(area.height - 2);
  const columns = area.width - 3;
  const rows = items.map((item) => {
    const { glyph, word, tone } = lookOf(item);
    const isHere = item === list.selected;
    const state = label(word, columns - 4 - Math.min(shortestName, widthOf(nameOfItem(item))));
    const name = label(nameOfItem(item), columns - 4 - widthOf(state));
    const nameTone = isHere ? 'accent' : item.node?.state === 'released' ? 'quiet' : 'plain';
    const start = `${palette.accent(isHere ? '▸' : ' ')}${palette[tone](glyph)} ${palette[nameTone](name)}`;
    return spread(start, palette[tone](state), columns);
  });
  return listPanel({
    area,
    palette,
    title: basename(board.cwd),
    state: palette.quiet(countAbove(above)),
    corner: palette.quiet(countBelow(below)),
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
    corner: moreBelow ? palette.quiet(t('D lists all')) : '',
    rows,
    targets: [{ area, wheel: (by) => scroll.scroll(Math.sign(by), 'rows') }],
  });
}

export function cardPanel(area: Rect, item: Item, scroll: ScrollArea, palette: Palette): Drawing {
  const { node, gate } = item;
  const { glyph, word, tone } = lookOf(item);
  const howToAnswer = gate ? t('Only you can pass this: p approves, x rejects') : '';
  return scroll.panel({
    area,
    palette,
    tone: gate ? 'attention' : 'border',
    title: node?.title ?? nameOfItem(item),
    state: palette[tone](label(`${glyph} ${gate ? topicWords(gate.topic) : word}`, area.width - 20)),
    content: partsContent(partsOf(item), Math.min(inside(area).width, widestProse), palette),
    more: palette.quiet(t('↓ space reads on')),
    foot: (columns) => howToAnswer && palette.attention(label(howToAnswer, columns)),
  });
}
