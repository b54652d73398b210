import type { Look } from '../../render/wording.ts';
import { absentIn, type Group } from './groups.ts';
import { notesOf, type Seat } from './seat.ts';

export type ListRow =
  | { type: 'heading'; group: Group }
  | { type: 'seat'; seat: Seat }
  | { type: 'note'; seat: Seat; note: Look }
  /** A member that was lost before it had a task to show. */
  | { type: 'absentee'; member: string }
  | { type: 'gap' };

export interface ListWindow {
  rows: ListRow[];
  /** The first row's number, or infinity when the window is at the end, where new seats appear. */
  top: number;
  seatsAbove: number;
  seatsBelow: number;
}

/** The rows of the list that fit, scrolled from `previousTop` no further than it takes to show the selected seat. */
export function listWindow(seats: Seat[], selected: Seat | undefined, height: number, previousTop: number): ListWindow {
  const all = rowsOf(seats);
  const at = all.findIndex((row) => row.type === 'seat' && row.seat === selected);
  const notes = selected ? Math.min(notesOf(selected).length, height - 1) : 0;
  const lastTop = Math.max(0, all.length - height);
  // One row of margin above, which is where the group's name goes.
  const top = Math.max(0, at + notes - height + 1, Math.min(previousTop, lastTop, at - 1));
  const rows = all.slice(top, top + height);
  const [first, second] = rows;
  if (first && 'seat' in first && first.seat !== selected) {
    const goesOn = second && 'seat' in second;
    rows[0] = goesOn ? { type: 'heading', group: first.seat.group } : first.type === 'note' ? { type: 'gap' } : first;
    // Under a heading, a note without its seat would seem to be the group's.
    for (let index = 1; goesOn && rows[index]?.type === 'note'; index++) rows[index] = { type: 'gap' };
  }

  const shown = rows.filter((row) => row.type === 'seat');
  const seatsAbove = shown[0] ? seats.indexOf(shown[0].seat) : 0;
  return {
    rows,
    top: top === lastTop ? Infinity : top,
    seatsAbove,
    seatsBelow: seats.length - seatsAbove - shown.length,
  };
}

function rowsOf(seats: Seat[]): ListRow[] {
  const rows: ListRow[] = [];
  for (const [index, seat] of seats.entries()) {
    const { group } = seat;
    if (seats[index - 1]?.group.key !== group.key) {
      if (index > 0) rows.push({ type: 'gap' });
      rows.push({ type: 'heading', group });
    }
    rows.push({ type: 'seat', seat }, ...notesOf(seat).map((note) => ({ type: 'note', seat, note }) as const));
    if (seats[index + 1]?.group.key === group.key) continue;
    for (const { seat: member } of absentIn(group)) {
      const isListed = seats.some((each) => each.group.key === group.key && each.task.meeting?.member === member);
      if (!isListed) rows.push({ type: 'absentee', member });
    }
  }
  return rows;
}
