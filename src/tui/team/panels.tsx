import { basename } from 'node:path';
import type { Board } from '../../protocol/team.ts';
import type { Palette } from '../../render/palette.ts';
import { label, longestPiece, spread, wrapProse } from '../../render/rows.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { captionRoom, Panel } from '../components/panel.tsx';
import { Rows } from '../components/rows.tsx';
import { inside, type Rect } from '../layout.ts';
import type { Drawing } from '../room.ts';
import type { ScrollArea } from '../sheets/scroll-area.ts';
import { partsContent, partsOf } from './card-content.ts';
import { departmentRows } from './departments.ts';
import type { Item, Place } from './place.ts';
import { lookOf, nameOfItem, topicWords } from './wording.ts';

const shortestName = 10;
const widestProse = 110;

export const prose = (text: string, columns: number): string[] => wrapProse(label(text, longestPiece), columns);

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
  const more = (phrase: '↑ {count} more' | '↓ {count} more', count: number): string =>
    count > 0 ? palette.quiet(t(phrase, { count })) : '';
  const up = more('↑ {count} more', above);
  const title = palette.strong(label(basename(board.cwd), captionRoom(area, up)));
  const down = more('↓ {count} more', below);
  return {
    element: (
      <>
        <Panel area={area} palette={palette} top={[title, up]} bottom={['', down]} />
        <Rows
          area={{ ...inside(area), left: area.left + 1, width: columns }}
          rows={rows.length > 0 ? rows : [` ${palette.quiet(t('No nodes yet.'))}`]}
        />
      </>
    ),
    targets: [
      {
        area: inside(area),
        click: ({ row }) => list.selectRow(row),
        wheel: (by) => list.scroll(Math.sign(by), 'rows'),
      },
    ],
  };
}

export function departmentsPanel(area: Rect, board: Board, scroll: ScrollArea, palette: Palette): Drawing {
  const { width, height } = inside(area);
  const { rows, moreBelow } = scroll.visible(departmentRows(board, width, palette), height);
  const top: [string, string] = [palette.quiet(t('Departments')), ''];
  const more = moreBelow ? palette.quiet(t('D lists all')) : '';
  return {
    element: <Panel area={area} palette={palette} top={top} bottom={['', more]} rows={rows} />,
    targets: [{ area, wheel: (by) => scroll.scroll(Math.sign(by), 'rows') }],
  };
}

export function cardPanel(area: Rect, item: Item, scroll: ScrollArea, palette: Palette): Drawing {
  const { width, height } = inside(area);
  const { node, gate } = item;
  const { rows, moreBelow } = scroll.visible(
    partsContent(partsOf(item), Math.min(width, widestProse), palette),
    height,
  );
  const { glyph, word, tone } = lookOf(item);
  const state = palette[tone](label(`${glyph} ${gate ? topicWords(gate.topic) : word}`, area.width - 20));
  const title = palette.strong(label(node?.title ?? nameOfItem(item), captionRoom(area, state)));
  const more = moreBelow ? palette.quiet(t('↓ space reads on')) : '';
  const answer = gate ? label(t('Only you can pass this: p approves, x rejects'), captionRoom(area, more)) : '';
  return {
    element: (
      <Panel
        area={area}
        palette={palette}
        tone={gate ? 'attention' : 'border'}
        top={[title, state]}
        bottom={[answer && palette.attention(answer), more]}
        rows={rows}
      />
    ),
    targets: [{ area, wheel: (by) => scroll.scroll(by, 'rows') }],
  };
}

/** A few words where there is nothing to show. */
export function welcome(area: Rect, title: string, paragraphs: string[], palette: Palette): Drawing {
  const columns = Math.min(54, area.width - 4);
  const rows = [palette.strong(title), ...paragraphs.flatMap((text) => ['', ...prose(text, columns)])];
  const spare = { width: area.width - Math.max(...rows.map(widthOf)), height: Math.max(0, area.height - rows.length) };
  const place = {
    left: area.left + (spare.width >> 1),
    top: area.top + Math.floor(spare.height * 0.4),
    width: area.width - spare.width,
    height: area.height - spare.height,
  };
  return { element: <Rows area={place} rows={rows} /> };
}
