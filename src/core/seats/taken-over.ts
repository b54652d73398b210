import { Refusal } from '../../protocol/refusal.ts';
import type { Invocation } from '../../protocol/task.ts';
import type { TaskRecord } from '../../store/tasks.ts';

/** The threads that the person has taken over. Not stored, because their programs end with the supervisor. */
export class TakenOver {
  /** Keyed by seat id. */
  private readonly lastTasks = new Map<string, TaskRecord>();
  private readonly handedBack = new Set<string>();

  get taskIds(): string[] {
    return [...this.lastTasks.values()].map(({ id }) => id);
  }

  get seatIds(): string[] {
    return [...this.lastTasks.keys()];
  }

  /** Call the result to hand the seat back. */
  take(task: TaskRecord): (wasOpened: boolean) => void {
    this.lastTasks.set(task.seat_id, task);
    return (wasOpened) => {
      this.lastTasks.delete(task.seat_id);
      if (wasOpened) this.handedBack.add(task.id);
    };
  }

  stateOf({ id, seat_id, work_id = id }: TaskRecord): Invocation['taken_over'] {
    if (this.lastTasks.has(seat_id) || this.taskIds.includes(work_id)) return 'held';
    return this.handedBack.has(work_id) ? 'handed_back' : undefined;
  }

  checkThread(sessionId: string | undefined): void {
    this.check(({ session_id }) => session_id === sessionId);
  }

  /** Refuses if the last task on any taken-over seat matches. */
  check(matches: (task: TaskRecord) => boolean): void {
    const task = [...this.lastTasks.values()].find(matches);
    if (!task) return;
    throw new Refusal('seat_held', `The person holds session ${task.session_id} in ${task.provider}'s own screen.`, {
      next: 'Leave the session to the person. The session is free again once they hand it back in the control room, or quit that screen.',
    });
  }
}
