import type { ReactElement } from 'react';
import type { Palette } from '../../../render/palette.ts';
import { label, spread } from '../../../render/rows.ts';
import { onMachine } from '../../../text/on-machine.ts';
import { fitToWidth, widthOf } from '../../../text/width.ts';
import { t } from '../../../text/words.ts';
import type { Rect } from '../../layout.ts';
import { ageOf } from '../../ages.ts';
import { headingOf, type Group } from '../groups.ts';
import type { ListRow, ListWindow } from '../list-window.ts';
import type { Listing } from '../listing.ts';
import { absenceOf, lookOf, sinceOf, wantsPane, type Seat } from '../seat.ts';
import { captionRoom, Panel } from '../../components/panel.tsx';
import { Rows } from '../../components/rows.tsx';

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
  const marked = { left: area.left + 1, top: area.top + 1, width: area.width - 2, height: area.height - 2 };
  const providers = rows.map((row) =>
    row.type === 'seat' && !row.seat.task.meeting
      ? label(onMachine(row.seat.task.provider, row.seat.task), widestProvider)
      : '',
  );
  const providerColumns = marked.width < columnsForProvider ? 0 : Math.max(0, ...providers.map(widthOf)) + 1;
  const absent = `${palette.attention(t('absent'))} `;

  function seatRow(seat: Seat, provider: string): string {
    const { task } = seat;
    const { glyph, tone } = lookOf(seat);
    const here = seat === selected;
    const emphasis = palette[here ? 'accent' : task.unread ? 'strong' : wantsPane(seat) ? 'plain' : 'quiet'];
    const isAbsent = absenceOf(seat) !== undefined;
    const age = isAbsent ? absent.trimEnd() : palette.quiet(task.archived ? t('archived') : ageOf(sinceOf(task), now));
    const name = provider && providerColumns ? palette.quiet(fitToWidth(provider, providerColumns)) : '';
    const room = marked.width - widthOf(name) - Math.max(3, widthOf(age)) - 5;
    const title = emphasis(label(task.meeting?.member ?? task.title, room));
    const left = `${here ? palette.accent('▸') : ' '}${palette[tone](glyph)} ${name}${title}`;
    return spread(left, age + (task.unread ? palette.accent('•') : ' '), marked.width);
  }

  function draw(row: ListRow, index: number): string {
    switch (row.type) {
      case 'seat':
        return seatRow(row.seat, providers[index] ?? '');
      case 'heading':
        return ` ${headingRow(row.group, marked.width - 2, palette)}`;
      case 'note':
        return `   ${palette[row.note.tone](label(`${row.note.glyph} ${row.note.word}`, marked.width - 4))}`;
      case 'absentee':
        return spread(
          ` ${palette.bad('✗')} ${label(row.member, marked.width - widthOf(absent) - 4)}`,
          absent,
          marked.width,
        );
      case 'gap':
        return '';
    }
  }

  const nothing = t(listing.filter.query ? 'No seat matches.' : 'All are archived.');
  const above = palette.quiet(seatsAbove ? t('↑ {count} more', { count: seatsAbove }) : '');
  const title = t(listing.grouping === 'workspace' ? 'Seats' : 'By repository');
  const isFiltered = listing.filter.isOpen || listing.filter.query !== '';
  const below = palette.quiet(seatsBelow && !listing.filter.isOpen ? t('↓ {count} more', { count: seatsBelow }) : '');
  const room = captionRoom(area, below);
  const archived = listing.showsArchived ? 0 : listing.archived;
  const foot = archived && !seatsBelow ? palette.quiet(label(t('Z {count} archived', { count: archived }), room)) : '';
  return (
    <>
      <Panel
        area={area}
        palette={palette}
        top={[palette.quiet(label(title, captionRoom(area, above))), above]}
        bottom={[isFiltered ? listing.filter.row(room) : foot, below]}
      />
      <Rows area={marked} rows={rows.length > 0 ? rows.map(draw) : [` ${palette.quiet(nothing)}`]} />
    </>
  );
}

function headingRow(group: Group, columns: number, palette: Palette): string {
  const { name, asides } = headingOf(group);
  const shown = label(name, columns);
  const fitting = asides.map((text) => label(text, columns)).find((text) => widthOf(shown + text) + 2 <= columns);
  return spread(palette.strong(shown), palette.quiet(fitting ?? ''), columns);
}
