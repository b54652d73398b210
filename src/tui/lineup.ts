import type { TaskCard } from '../protocol/room.ts';
import { hasEnded } from '../protocol/status.ts';
import type { Candidate } from '../protocol/task.ts';

/**
 * Decides which task represents each row in the list of seats. A seat is shown by its latest task, and a pipeline by
 * its head. The seat that does a pipeline's work shares the head's row. Candidates and reviewers have rows under that
 * row. A landing shares the row of the work that it lands.
 */
export class Lineup {
  private readonly lastOnSeat = new Map<string, TaskCard>();
  private readonly parts = new Map<string, TaskCard[]>();

  /** The latest landings, keyed by the seat whose work they land. */
  private readonly landings = new Map<string, TaskCard>();

  constructor(private readonly tasks: ReadonlyMap<string, TaskCard>) {
    for (const task of [...tasks.values()].sort((one, other) => one.created_at - other.created_at)) {
      this.lastOnSeat.set(task.seat_id, task);
      const head = this.headOf(task);
      if (!head && task.landing?.seat_id) this.landings.set(task.landing.seat_id, task);
      if (head) this.parts.set(head.invocation_id, [...this.partsOf(head), task]);
    }
  }

  /** The task of each row, the oldest seat first. */
  get rows(): TaskCard[] {
    return [...new Set([...this.lastOnSeat.keys()].flatMap((seatId) => this.rowOf(seatId) ?? []))];
  }

  /** The task of the row in which this seat is shown. */
  rowOf(seatId: string): TaskCard | undefined {
    const last = this.lastOnSeat.get(seatId);
    if (!last) return undefined;
    const head = this.headOf(last);
    if (head) return this.seatsUnder(head).includes(seatId) ? last : this.rowOf(head.seat_id);
    if (last.landing?.seat_id) return this.rowOf(last.landing.seat_id) ?? last;
    // A follow-up on the thread of an ended pipeline takes over the pipeline's row, as it would any task's row.
    const work = hasEnded(last.status) ? this.workOf(last) : undefined;
    const next = work && this.lastOnSeat.get(work.seat_id);
    return next && next.part_of?.id !== last.invocation_id ? this.rowOf(next.seat_id) : last;
  }

  /** The head of the task's pipeline. Undefined if the room lacks the head: the part is then shown as a plain task. */
  headOf({ part_of }: TaskCard): TaskCard | undefined {
    return part_of && this.tasks.get(part_of.id);
  }

  /** Oldest first. */
  partsOf({ invocation_id }: TaskCard): TaskCard[] {
    return this.parts.get(invocation_id) ?? [];
  }

  /** A pipeline's latest work part. Undefined for a pipeline with candidates, which has several workers. */
  workOf(head: TaskCard): TaskCard | undefined {
    return head.pipeline?.candidates ? undefined : this.partsOf(head).findLast(isStep('work'));
  }

  /** The latest landing of the work in this task's row, unless its seat has worked since. */
  landingOf(task: TaskCard): TaskCard | undefined {
    const work = this.workOf(task) ?? task;
    const landing = this.landings.get(work.seat_id);
    return landing && landing.created_at >= work.created_at ? landing : undefined;
  }

  /** The task whose transcript and terminal belong in this task's pane. */
  shownFor(task: TaskCard): TaskCard {
    const landing = [this.partsOf(task).findLast(isStep('land')), this.landingOf(task)].find(
      (each) => each && !hasEnded(each.status),
    );
    return landing ?? this.workOf(task) ?? task;
  }

  /**
   * The seats listed under a pipeline's row: each candidate and, until the pipeline ends, the latest reviewer in each
   * folder. A reviewer follows the candidate that works in its folder.
   */
  seatsUnder(head: TaskCard): string[] {
    const reviews = hasEnded(head.status) ? [] : this.partsOf(head).filter(isStep('review'));
    const reviewers = new Map(reviews.map((review) => [review.cwd, review]));
    const candidates = head.pipeline?.candidates?.flatMap(({ invocation_id }) => this.tasks.get(invocation_id) ?? []);
    const paired = candidates?.flatMap((candidate) => [candidate, reviewers.get(candidate.cwd) ?? candidate]) ?? [];
    return [...new Set([...paired, ...reviewers.values()].map(({ seat_id }) => seat_id))];
  }

  /** The candidate of `head` that this row shows. */
  candidateIn(head: TaskCard, row: TaskCard): Candidate | undefined {
    return head.pipeline?.candidates?.find(
      ({ invocation_id }) => this.rowOf(this.tasks.get(invocation_id)?.seat_id ?? '') === row,
    );
  }
}

function isStep(step: NonNullable<TaskCard['part_of']>['step']): (task: TaskCard) => boolean {
  return ({ part_of }) => part_of?.step === step;
}
