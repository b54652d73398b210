import { lookOfMeeting } from '../../render/meeting-wording.ts';
import { label, spread } from '../../render/rows.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { ageOf, nextAgeChange } from '../ages.ts';
import { countAbove, countBelow, listPanel } from '../components/panel.tsx';
import type { Rect } from '../layout.ts';
import type { Drawing, Room } from '../room.ts';
import type { Place } from './place.ts';

/** The meetings, newest first. */
export function meetingList({ palette }: Room, place: Place, area: Rect, now: number): Drawing {
  const { items, above, below } = place.list.window(area.height - 2);
  const columns = area.width - 3;
  const rows = items.map((card) => {
    const { glyph, tone } = lookOfMeeting(card);
    const isHere = card.group_id === place.followed?.id;
    const age = ageOf({ at: card.updated_at }, now);
    const title = palette[isHere ? 'accent' : 'plain'](label(card.title, columns - widthOf(age) - 4));
    return spread(`${isHere ? palette.accent('▸') : ' '}${palette[tone](glyph)} ${title}`, palette.quiet(age), columns);
  });
  const ages = items.map(({ updated_at }) => ({ at: updated_at }));
  return listPanel({
    area,
    palette,
    title: t('Meetings'),
    titleTone: 'quiet',
    state: palette.quiet(countAbove(above)),
    corner: palette.quiet(countBelow(below)),
    listRows: rows,
    selectRow: (row) => place.moveInList((list) => list.selectRow(row)),
    step: (way) => place.moveInList((list) => list.scroll(way, 'rows')),
    staleAt: nextAgeChange(ages, now),
  });
}
