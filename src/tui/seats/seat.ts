import type { TaskCard } from '../../protocol/room.ts';
import { fellShort, hasEnded, stateOf } from '../../protocol/status.ts';
import { look, statusLooks, type Look } from '../../render/wording.ts';
import type { Since } from '../ages.ts';
import type { Rect } from '../layout.ts';
import { turnIn } from '../meetings/turns.ts';
import type { RoomState } from '../room-state.ts';
import { absentIn, groupOf, type Group, type Grouping } from './groups.ts';

/** A seat as the room shows it: by its latest task. */
export interface Seat {
  id: string;
  task: TaskCard;
  group: Group;
  asking: boolean;
  /** The person has its thread open in the CLI's own screen. */
  isTakenOver?: boolean;
}

export interface Tile {
  seat: Seat;
  area: Rect;
}

/** In groups, and oldest first, so that no row moves when a seat's state changes. */
export function seatsOf(state: RoomState, grouping: Grouping): Seat[] {
  const groups = new Map<string, Seat[]>();
  for (const task of state.latest) {
    const group = groupOf(task, grouping, state.meetings);
    const seats = groups.get(group.key) ?? [];
    const isTakenOver = state.screenOn(task.seat_id, 'held') !== undefined;
    seats.push({ id: task.seat_id, task, group, asking: state.isAsking(task.invocation_id), isTakenOver });
    groups.set(group.key, seats);
  }
  return [...groups.values()].flat();
}

export function branchOf({ worktree, checkout }: TaskCard): string | undefined {
  return worktree?.branch ?? checkout?.branch;
}

/** Why its meeting's last round went on without it. */
export function absenceOf({ task, group }: Seat): string | undefined {
  return hasEnded(task.status) ? absentIn(group).find(({ seat }) => seat === task.meeting?.member)?.cause : undefined;
}

export function heldLook({ held }: TaskCard): Look | undefined {
  if (!held) return undefined;
  if (held.unsent) return look('!', 'message not sent', 'attention');
  return look('»', 'message waits', 'accent');
}

/** What stands under it in the list. The trunk goes without saying there. */
export function notesOf(seat: Seat): Look[] {
  const [branch = 'main', absence] = [branchOf(seat.task), absenceOf(seat)];
  const notes: (Look | undefined)[] = [
    ['main', 'master'].includes(branch) ? undefined : { glyph: '└', word: branch, tone: 'quiet' },
    absence === undefined ? undefined : { glyph: '└', word: absence, tone: 'quiet' },
    seat.isTakenOver ? look('└', 'O hands it back', 'attention') : undefined,
    heldLook(seat.task),
  ];
  return notes.filter((note) => note !== undefined);
}

export function lookOf({ task, group, asking, isTakenOver }: Seat): Look {
  const turn = turnIn(group.type === 'meeting' ? group.meeting?.last_round : undefined, task.meeting?.member);
  if (turn?.status === 'pending_review' && !isTakenOver) return look('◆', 'to review', 'urgent');
  if (task.landing?.landed)
    return task.outcome === 'passed' ? look('✓', 'landed', 'good') : look('✓', 'landed unchecked', 'plain');
  return statusLooks[isTakenOver ? 'takenOver' : asking ? 'asking' : stateOf(task)];
}

export function wantsPane({ task, isTakenOver }: Seat): boolean {
  return task.status === 'running' || task.unread || isTakenOver === true;
}

/** Prompts, then blocked, then what failed or fell short, then the rest of what is unread. */
export function thoseThatNeedYou(seats: Seat[]): Seat[] {
  const rank = ({ asking, task }: Seat): number =>
    asking ? 0 : task.status === 'blocked' ? 1 : task.status === 'failed' || fellShort(task.outcome) ? 2 : 3;
  return seats.filter((seat) => seat.asking || seat.task.unread).sort((one, other) => rank(one) - rank(other));
}

/** The moment that a task's age counts from. */
export function sinceOf(task: TaskCard): Since {
  const at = (hasEnded(task.status) ? task.ended_at : task.started_at) ?? task.created_at;
  return { at, isAtWork: task.status === 'running' };
}
