import type { ReactElement } from 'react';
import type { Palette } from '../../render/palette.ts';
import { label, spread } from '../../render/rows.ts';
import { workerOf } from '../../render/wording.ts';
import { linesChanged, partNameOf } from '../../text/pipeline-text.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { ageOf } from '../ages.ts';
import { countAbove, countBelow, Panel } from '../components/panel.tsx';
import type { Rect } from '../layout.ts';
import { headingOf, type Group } from './groups.ts';
import type { ListRow, ListWindow } from './list-window.ts';
import type { Listing } from './listing.ts';
import { absenceOf, lookOf, sinceOf, wantsPane, type Seat } from './seat.ts';

interface SeatListProps {
  list: ListWindow & { area: Rect };
  listing: Pick<Listing, 'filter' | 'grouping' | 'archived' | 'showsArchived'>;
  selected?: Seat;
  now: number;
  palette: Palette;
}

const widestProvider = 10;
/** A narrower list gives the provider's place to the title. The pane names the provider. */
const columnsForProvider = 24;

export function SeatList({ list, listing, selected, now, palette }: SeatListProps): ReactElement {
  const { area, rows, seatsAbove, seatsBelow } = list;
  // The selection and unread marks stand in the padding.
  const columns = area.width - 2;
  const providers = rows.map((row) =>
    row.type === 'seat' && !row.seat.task.meeting && !row.seat.head
      ? label(workerOf(row.seat.task), widestProvider)
      : '',
  );
  const providerColumns = columns < columnsForProvider ? 0 : Math.max(0, ...providers.map(widthOf)) + 1;
  const absent = `${palette.attention(t('absent'))} `;

  function seatRow(seat: Seat, provider: string): string {
    const { task } = seat;
    const { glyph, tone } = lookOf(seat);
    const here = seat === selected;
    const emphasis = palette[here ? 'accent' : task.unread ? 'strong' : wantsPane(seat) ? 'plain' : 'quiet'];
    const isAbsent = absenceOf(seat) !== undefined;
    const age = isAbsent ? absent.trimEnd() : palette.quiet(task.archived ? t('archived') : ageOf(sinceOf(task), now));
    const name = provider && providerColumns ? palette.quiet(fitToWidth(provider, providerColumns)) : '';
    const indent = seat.head ? '  ' : '';
    const room = columns - widthOf(indent + name) - Math.max(3, widthOf(age)) - 5;
    const title = emphasis(label(titleOf(seat), room));
    const left = `${here ? palette.accent('▸') : ' '}${indent}${palette[tone](glyph)} ${name}${title}`;
    return spread(left, age + (task.unread ? palette.accent('•') : ' '), columns);
  }

  function draw(row: ListRow, index: number): string {
    switch (row.type) {
      case 'seat':
        return seatRow(row.seat, providers[index] ?? '');
      case 'heading':
        return ` ${headingRow(row.group, columns - 2, palette)}`;
      case 'note':
        return `   ${palette[row.note.tone](label(`${row.note.glyph} ${row.note.word}`, columns - 4))}`;
      case 'absentee':
        return spread(` ${palette.bad('✗')} ${label(row.member, columns - widthOf(absent) - 4)}`, absent, columns);
      case 'gap':
        return '';
    }
  }

  const nothing = t(listing.filter.query ? 'No seat matches.' : 'All are archived.');
  const isFiltered = listing.filter.isOpen || listing.filter.query !== '';
  const archived = listing.showsArchived ? 0 : listing.archived;
  const foot = archived && !seatsBelow ? t('Z {count} archived', { count: archived }) : '';
  return (
    <Panel
      area={area}
      palette={palette}
      title={t(listing.grouping === 'workspace' ? 'Seats' : 'By repository')}
      titleTone="quiet"
      state={palette.quiet(countAbove(seatsAbove))}
      foot={isFiltered ? (free) => listing.filter.row(free) : foot}
      corner={palette.quiet(listing.filter.isOpen ? '' : countBelow(seatsBelow))}
      listRows={rows.length > 0 ? rows.map(draw) : [` ${palette.quiet(nothing)}`]}
    />
  );
}

/** A row under a pipeline would only repeat its title. */
function titleOf({ task, head, candidate }: Seat): string {
  if (!head) return task.meeting?.member ?? task.title;
  return (candidate ? [workerOf(task), linesChanged(candidate)] : [partNameOf(task), workerOf(task)])
    .filter(Boolean)
    .join(' ');
}

function headingRow(group: Group, columns: number, palette: Palette): string {
  const { name, asides } = headingOf(group);
  const shown = label(name, columns);
  const fitting = asides.map((text) => label(text, columns)).find((text) => widthOf(shown + text) + 2 <= columns);
  return spread(palette.strong(shown), palette.quiet(fitting ?? ''), columns);
}
