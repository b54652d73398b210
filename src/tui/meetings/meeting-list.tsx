import { hasShortfall } from '../../protocol/meeting.ts';
import type { MeetingCard } from '../../protocol/room.ts';
import { label, spread } from '../../render/rows.ts';
import { statusLooks, type Look } from '../../render/wording.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { ageOf, nextAgeChange } from '../ages.ts';
import { Panel } from '../components/panel.tsx';
import { Rows } from '../components/rows.tsx';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room } from '../room.ts';
import type { Place } from './place.ts';
import { toReview } from './turns.ts';

function markOf({ last_round: round }: MeetingCard): Omit<Look, 'word'> {
  if (!round) return statusLooks.queued;
  if (toReview(round).length > 0) return { glyph: '◆', tone: 'urgent' };
  if (round.status !== 'finished') return statusLooks[round.status];
  return round.absent ? statusLooks.blocked : hasShortfall(round) ? statusLooks.incomplete : statusLooks.succeeded;
}

/** The meetings, newest first. */
export function meetingList({ palette }: Room, place: Place, area: Rect, now: number): Drawing {
  const { items, above, below } = place.list.window(area.height - 2);
  // The selection's mark stands in the padding.
  const marked = { ...inside(area), left: area.left + 1, width: area.width - 3 };
  const rows = items.map((card) => {
    const { glyph, tone } = markOf(card);
    const isHere = card.group_id === place.followed?.id;
    const age = ageOf({ at: card.updated_at }, now);
    const title = palette[isHere ? 'accent' : 'plain'](label(card.title, marked.width - widthOf(age) - 4));
    return spread(
      `${isHere ? palette.accent('▸') : ' '}${palette[tone](glyph)} ${title}`,
      palette.quiet(age),
      marked.width,
    );
  });
  return {
    element: (
      <>
        <Panel
          area={area}
          palette={palette}
          top={[palette.quiet(t('Meetings')), palette.quiet(above ? t('↑ {count} more', { count: above }) : '')]}
          bottom={['', palette.quiet(below ? t('↓ {count} more', { count: below }) : '')]}
        />
        <Rows area={marked} rows={rows} />
      </>
    ),
    targets: [
      {
        area: inside(area),
        click: ({ row }) => place.moveInList((list) => list.selectRow(row)),
        wheel: (by) => place.moveInList((list) => list.scroll(Math.sign(by), 'rows')),
      },
    ],
    staleAt: nextAgeChange(
      items.map(({ updated_at }) => ({ at: updated_at })),
      now,
    ),
  };
}
