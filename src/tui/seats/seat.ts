import type { OpenPrompt } from '../../protocol/prompt.ts';
import type { MeetingCard, TaskCard } from '../../protocol/room.ts';
import { hasEnded } from '../../protocol/status.ts';
import { outcomeSchema, type Candidate } from '../../protocol/task.ts';
import { linesChanged } from '../../text/pipeline-text.ts';
import { holdsWork, type RoomState } from '../room-state.ts';

/** A seat as the room shows it: by its latest task. A pipeline is shown as one too, by its head. */
export interface Seat {
  id: string;
  task: TaskCard;
  /** The task in its pane. That is `task`, the part that does a pipeline's work, or a landing that runs. */
  shown: TaskCard;
  /** The pipeline under which a candidate or a reviewer is listed. */
  head?: TaskCard;
  candidate?: Candidate;
  /** The latest landing of its work, unless it has worked since. */
  landing?: TaskCard;
  meeting?: MeetingCard;
  /** Its candidates and reviewers. */
  steps: Seat[];
  /** The tasks that it was started `after`. */
  after: TaskCard[];
  /** The seat's own prompts, without those of its steps. */
  prompts: OpenPrompt[];
  /** The ids of the unread tasks that this seat's row represents. */
  unread: string[];
  /** The person has its thread open in the CLI's own screen. */
  isTakenOver: boolean;
}

/** Oldest first. Candidates and reviewers are the steps of their pipeline's seat. */
export function seatsOf(state: RoomState): Seat[] {
  const { lineup, tasks, latest } = state;
  const rowOf = (taskId: string): TaskCard | undefined => lineup.rowOf(tasks.get(taskId)?.seat_id ?? '');
  const prompts = groupBy(state.prompts.values(), ({ invocation_id }) => rowOf(invocation_id));
  const unread = groupBy(tasks.values(), (task) => (task.unread ? rowOf(task.invocation_id) : undefined));
  const under = (head: TaskCard): TaskCard[] => lineup.seatsUnder(head).flatMap((id) => lineup.rowOf(id) ?? []);

  function seatOf(task: TaskCard, head?: TaskCard): Seat {
    const shown = lineup.shownFor(task);
    return {
      id: task.seat_id,
      task,
      shown,
      head,
      candidate: head && lineup.candidateIn(head, task),
      landing: lineup.landingOf(task),
      meeting: task.meeting && state.meetings.get(task.meeting.group_id),
      steps: under(task).map((step) => seatOf(step, task)),
      after: task.pipeline?.after?.flatMap((prefix) => state.tasksNamed(prefix)) ?? [],
      prompts: prompts.get(task) ?? [],
      unread: unread.get(task)?.map(({ invocation_id }) => invocation_id) ?? [],
      isTakenOver: state.screenOn(shown.seat_id, 'held') !== undefined,
    };
  }

  const nested = new Set(latest.flatMap(under));
  return latest.filter((task) => !nested.has(task)).map((task) => seatOf(task));
}

/** Items with no key are left out. Node 20 has no `Map.groupBy`. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key | undefined): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export const withSteps = (seat: Seat): Seat[] => [seat, ...seat.steps.flatMap(withSteps)];

/** Its own prompts, and then those of its steps. */
export const promptsOf = (seat: Seat): OpenPrompt[] => withSteps(seat).flatMap(({ prompts }) => prompts);

export function hasUnread(seat: Seat): boolean {
  return !liveTaskOf(seat) && withSteps(seat).some(({ unread }) => unread.length > 0);
}

/**
 * A candidate is archived with its pipeline, unless it has had a follow-up. A seat that has a prompt or is working is
 * never archived.
 */
export function isArchived({ task, head, prompts }: Seat): boolean {
  return prompts.length === 0 && (task.archived ?? (task.part_of && head?.archived)) === true;
}

/** The seat has a running process and no open prompt, so it gets a tile. */
export function isRunning({ shown, prompts }: Seat): boolean {
  return shown.status === 'running' && !shown.pipeline && prompts.length === 0;
}

export function branchOf({ worktree, checkout }: TaskCard): string | undefined {
  return worktree?.branch ?? checkout?.branch;
}

/** Its worktree holds work that has not landed, or git has not yet said otherwise. */
export function hasWork({ task, landing }: Seat): boolean {
  const { status, work, worktree, access, pipeline } = task;
  if (!hasEnded(status) || task.landing || pipeline?.candidates) return false;
  if (work) return holdsWork(work);
  return worktree !== undefined && access === 'write' && !pipeline?.landed && landing?.status !== 'succeeded';
}

/** The candidates of an ended best-of that can still be kept. */
export function contendersOf({ task, steps }: Seat): Seat[] {
  return hasEnded(task.status) ? steps.filter((step) => step.candidate && hasWork(step) && !isArchived(step)) : [];
}

/** The contender with the best outcome. In a tie, the first. */
export function favouriteOf(seat: Seat): Seat | undefined {
  const rank = ({ candidate }: Seat): number => outcomeSchema.options.indexOf(candidate?.outcome ?? 'interrupted');
  return contendersOf(seat).sort((one, other) => rank(one) - rank(other))[0];
}

/** Such as `+54 -50`. Undefined where no line is known to have changed. */
export function linesOf({ task, candidate }: Seat): string | undefined {
  const counts = task.work ?? candidate;
  return task.work?.state !== 'clean' && (counts?.lines_added || counts?.lines_removed)
    ? linesChanged(counts)
    : undefined;
}

/** A candidate's outcome includes its review. */
export function outcomeOf({ task, candidate }: Seat): TaskCard['outcome'] {
  return candidate?.invocation_id === task.invocation_id ? candidate.outcome : task.outcome;
}

/** The kind of failure that can be sent back to the seat to fix, if any. */
export function failureOf(seat: Seat): 'conflict' | 'check' | 'review' | undefined {
  const { task, landing } = seat;
  if (!hasEnded(task.status) || task.meeting || task.landing || task.pipeline?.candidates) return undefined;
  if (task.work && !hasWork(seat) && task.work.state !== 'clean') return undefined;
  if (landing && !hasEnded(landing.status)) return undefined;
  const code = (landing ?? task).error?.code;
  if (task.work ? task.work.state === 'conflict' : code === 'merge_conflict') return 'conflict';
  // A check that was denied never ran, so there is nothing to fix.
  if (code === 'check_failed' || (task.outcome === 'check_failed' && task.check)) return 'check';
  return outcomeOf(seat) === 'review_failed' ? 'review' : undefined;
}

/** Whether the seat can have a diff: it edits files, or is a pipeline with one worker that does. */
export function hasChanges({ task }: Seat): boolean {
  return !task.meeting && !task.landing && !task.pipeline?.candidates && task.part_of?.step !== 'review';
}

export function takesMessages({ task, shown }: Seat): boolean {
  return !task.landing && (!hasEnded(task.status) || !(task.meeting ?? task.pipeline?.candidates ?? shown.pipeline));
}

/** A step of a chain that never started, because one before it ended badly. Continue puts a new step in its place. */
export const isStranded = ({ error, archived }: TaskCard): boolean => error?.code === 'dependency_failed' && !archived;

export function canContinue({ task }: Seat): boolean {
  const { status, meeting, landing, pipeline, part_of } = task;
  const isOwnWork = !meeting && !landing && !part_of && !pipeline?.candidates && pipeline?.attempts_used !== 0;
  return hasEnded(status) && status !== 'succeeded' && (isOwnWork || isStranded(task));
}

/** The task that `cancel` would end. */
export function liveTaskOf({ task, landing }: Seat): TaskCard | undefined {
  return [task, landing].find((each) => each && !hasEnded(each.status));
}
