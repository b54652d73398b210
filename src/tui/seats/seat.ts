import type { TaskCard } from '../../protocol/room.ts';
import { endingOf, fellShort, hasEnded } from '../../protocol/status.ts';
import type { Candidate } from '../../protocol/task.ts';
import { look, statusLooks, taskLook, type Look } from '../../render/wording.ts';
import { waitingWords } from '../../text/pipeline-text.ts';
import { t } from '../../text/words.ts';
import type { Since } from '../ages.ts';
import type { Rect } from '../layout.ts';
import { turnIn } from '../meetings/turns.ts';
import type { RoomState } from '../room-state.ts';
import { absentIn, groupOf, type Group, type Grouping } from './groups.ts';

/** A seat as the room shows it: by its latest task. A pipeline is shown as one too, by its head. */
export interface Seat {
  id: string;
  task: TaskCard;
  /** The task in its pane. That is `task`, or the part that does a pipeline's work. */
  shown: TaskCard;
  /** The pipeline under which a candidate or a reviewer is listed. */
  head?: TaskCard;
  candidate?: Candidate;
  /** The titles of the unfinished tasks that it waits for. */
  awaited?: string[];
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
  const { lineup, tasks, latest } = state;
  const askers = [...state.prompts.values()].flatMap(({ invocation_id }) => tasks.get(invocation_id) ?? []);
  const asking = new Set(askers.map(({ seat_id }) => lineup.rowOf(seat_id)));
  const under = (head: TaskCard): TaskCard[] => lineup.seatsUnder(head).flatMap((id) => lineup.rowOf(id) ?? []);

  function withThoseUnder(task: TaskCard, group: Group, head?: TaskCard): Seat[] {
    const shown = lineup.shownFor(task);
    const after = task.pipeline?.after?.flatMap((prefix) => (task.waiting ? state.tasksNamed(prefix) : []));
    const seat = {
      id: task.seat_id,
      task,
      shown,
      head,
      candidate: head && lineup.candidateIn(head, task),
      awaited: after?.filter(({ status }) => !hasEnded(status)).map(({ title }) => title),
      group,
      asking: asking.has(task),
      isTakenOver: state.screenOn(shown.seat_id, 'held') !== undefined,
    };
    return [seat, ...under(task).flatMap((each) => withThoseUnder(each, group, task))];
  }

  const groups = new Map<string, Seat[]>();
  const nested = new Set(latest.flatMap(under));
  for (const task of latest.filter((each) => !nested.has(each))) {
    const group = groupOf(task, grouping, state.meetings);
    groups.set(group.key, [...(groups.get(group.key) ?? []), ...withThoseUnder(task, group)]);
  }
  return [...groups.values()].flat();
}

/** A candidate goes with its pipeline, unless it has been given more to do. */
export function isArchived({ task, head }: Seat): boolean {
  return (task.archived ?? (task.part_of && head?.archived)) === true;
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
  const [branch = 'main', absence] = [seat.head ? undefined : branchOf(seat.task), absenceOf(seat)];
  const steps = pipelineNotes(seat);
  const notes: (Look | undefined)[] = [
    ...steps,
    ['main', 'master'].includes(branch) || steps.length > 0 ? undefined : { glyph: '└', word: branch, tone: 'quiet' },
    absence === undefined ? undefined : { glyph: '└', word: absence, tone: 'quiet' },
    seat.isTakenOver ? look('└', 'O hands it back', 'attention') : undefined,
    heldLook(seat.shown),
  ];
  return notes.filter((note) => note !== undefined);
}

const toldEndings = ['review_failed', 'landed', 'landed_unchecked', 'dependency_failed', 'limit_reached'];

/** What a pipeline waits for, which attempt it is at, or an end that its mark alone does not tell. */
function pipelineNotes({ task, awaited = [] }: Seat): Look[] {
  const { pipeline, waiting, status } = task;
  if (!pipeline) return [];
  if (hasEnded(status)) return toldEndings.includes(endingOf(task)) ? [{ ...taskLook(task), glyph: '└' }] : [];
  const note = (word: string): Look => ({ glyph: '└', word, tone: 'quiet' });
  if (waiting?.on === 'dependency' && awaited.length > 0)
    return awaited.map((title) => note(t('after {title}', { title })));
  if (waiting) return waitingWords(waiting).map(note);
  const count = pipeline.attempts_used ?? 1;
  return count > 1 ? [note(t('attempt {count}', { count }))] : [];
}

export function lookOf({ task, shown, candidate, group, asking, isTakenOver }: Seat): Look {
  const turn = turnIn(group.type === 'meeting' ? group.meeting?.last_round : undefined, task.meeting?.member);
  if (turn?.status === 'pending_review' && !isTakenOver) return look('◆', 'to review', 'urgent');
  if (isTakenOver || asking) return statusLooks[isTakenOver ? 'takenOver' : 'asking'];
  if (candidate?.invocation_id === task.invocation_id && hasEnded(task.status)) {
    if (candidate.outcome) return statusLooks[candidate.outcome];
    return task.status === 'succeeded' ? look('●', 'in review', 'accent') : statusLooks.queued;
  }
  return task.status === 'running' && shown.status === 'queued' ? statusLooks.queued : taskLook(task);
}

export function wantsPane({ task, isTakenOver }: Seat): boolean {
  return task.status === 'running' || task.unread || isTakenOver === true;
}

/** Prompts, then blocked, then what failed or fell short, then the rest of what is unread. */
export function thoseThatNeedYou(seats: Seat[]): Seat[] {
  const wentBadly = (task: TaskCard): boolean =>
    ['failed', 'dependency_failed', 'limit_reached'].includes(endingOf(task)) || fellShort(task.outcome);
  const rank = ({ asking, task }: Seat): number =>
    asking ? 0 : task.status === 'blocked' ? 1 : wentBadly(task) ? 2 : 3;
  return seats.filter((seat) => seat.asking || seat.task.unread).sort((one, other) => rank(one) - rank(other));
}

/** The moment that a task's age counts from. */
export function sinceOf(task: TaskCard): Since {
  const at = (hasEnded(task.status) ? task.ended_at : task.started_at) ?? task.created_at;
  return { at, isAtWork: task.status === 'running' };
}
