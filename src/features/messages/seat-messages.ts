import pLimit from 'p-limit';
import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { HeldMessage, SeatResults } from '../../protocol/seat-requests.ts';
import { hasEnded } from '../../protocol/status.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Caller } from '../../core/caller.ts';
import type { Events } from '../../core/tasks/events.ts';
import { logFailure } from '../../core/log.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import { checkNotMember, continueSeat, followUp, type FollowUpParts } from './follow-ups.ts';
import type { Forwards } from '../../core/tasks/forwards.ts';
import { steer } from '../../core/tasks/steer.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';

interface Parts extends FollowUpParts {
  workspaces: Workspaces;
  forwards: Forwards;
  tasks: Tasks;
  events: Events;
}

type Request = Params<'message_seat'>;
type Outcome = SeatResults['message_seat']['outcome'];

/**
 * What the person says to a seat. A message for later is stored with the seat's latest task, and goes out when that
 * has succeeded. Otherwise it stays there, marked as unsent, until the person sends it or takes it back.
 */
export class SeatMessages {
  /** By seat: whose environment its held message is to run in. Environments are never stored. */
  private readonly senders = new Map<string, Caller>();
  private readonly oneAtATime = pLimit(1);

  constructor(private readonly parts: Parts) {
    parts.events.on('task', ({ id, status, held }) => {
      if (hasEnded(status) && held && !held.unsent) this.oneAtATime(() => this.release(id)).catch(logFailure);
    });
  }

  send(caller: Caller, request: Request): Promise<Outcome> {
    return this.oneAtATime(async () =>
      this.deliver(caller, await this.parts.tasks.lastOnSeat(request.invocation_id), request),
    );
  }

  continue(caller: Caller, { invocation_id, request_id }: Params<'continue_seat'>): Promise<void> {
    const { parts } = this;
    return this.oneAtATime(async () =>
      continueSeat(parts, caller, await parts.tasks.lastOnSeat(invocation_id), request_id),
    );
  }

  private async deliver(caller: Caller, task: TaskRecord, request: Request): Promise<Outcome> {
    const { tasks, settings } = this.parts;
    const { request_id, message, forward, replaces } = request;
    if (task.request_id === request_id) return 'started';
    if (task.held?.request_id === request_id) return 'held';
    if (task.steers?.some((each) => each.request_id === request_id)) return 'steered';
    checkWanted(task, request);

    const kept = replaces === undefined ? task.held : undefined;
    const live = tasks.live.get(task.id);
    let outcome: Outcome;
    if (message.trim() === '') outcome = 'withdrawn';
    else if (!live) {
      await followUp(this.parts, caller, { ...task, held: kept }, { request_id, prompt: message, forward });
      outcome = 'started';
    } else if (request.when === 'now' && !forward?.length && !live.steering.isClosed && !live.stop) {
      await steer(this.parts, caller, { invocation_id: task.id, message, request_id }, settings.current());
      outcome = 'steered';
    } else {
      await this.hold(caller, task, joined(kept, { request_id, message, forward }));
      return 'held';
    }
    if (replaces !== undefined) {
      this.senders.delete(task.seat_id);
      await tasks.amend(task.id, { held: undefined });
    }
    return outcome;
  }

  private async hold(caller: Caller, task: TaskRecord, held: HeldMessage): Promise<void> {
    const { tasks, forwards } = this.parts;
    checkNotMember(task);
    if (tasks.live.get(task.id)?.steering.isPossible === false) {
      throw new Refusal('unsupported', `${task.provider} cannot continue a thread, so it takes no further message.`, {
        next: 'Start a new task with the whole brief.',
      });
    }
    if (Buffer.byteLength(held.message) > limits.heldBytes || (held.forward?.length ?? 0) > limits.forwards) {
      const most = `${limits.heldBytes / 1024} KiB and ${limits.forwards} forwarded answers`;
      throw new Refusal('too_large', `At most ${most} can wait for a seat.`, {
        next: 'Send it when the task has ended, or put the long part in a file.',
      });
    }
    await forwards.check(caller, held.message, held.forward);
    this.senders.set(task.seat_id, caller);
    await tasks.amend(task.id, { held });
  }

  private async release(id: string): Promise<void> {
    const { tasks } = this.parts;
    const task = await tasks.lastOnSeat(id);
    const { held, seat_id, status } = task;
    // A boss's follow-up may have come first. The message then waits for that one.
    if (!hasEnded(status) || !held || held.unsent) return;
    const caller = this.senders.get(seat_id);
    let refusal: Refusal | undefined;
    if (caller && status === 'succeeded') {
      const brief = { request_id: held.request_id, prompt: held.message, forward: held.forward };
      refusal = await followUp(this.parts, caller, { ...task, held: undefined }, brief).then(
        () => undefined,
        (error: unknown) => Refusal.from(error),
      );
      if (refusal && (await tasks.lastOnSeat(id)).id !== task.id) return;
      if (!refusal) return void this.senders.delete(seat_id);
    }
    this.senders.delete(seat_id);
    await tasks.amend(task.id, { held: { ...held, unsent: true, refusal: refusal?.message }, unread: true });
  }
}

function checkWanted({ held }: TaskRecord, { message, replaces }: Request): void {
  if (replaces !== undefined && replaces !== held?.request_id) {
    throw new Refusal('not_found', 'The message that waited was sent or changed meanwhile.', {
      next: 'Send again, and this goes as a new message.',
    });
  }
  if (replaces === undefined && message.trim() === '')
    throw new Refusal('invalid_argument', 'The message is empty.', { next: 'Write it first.' });
}

function joined(earlier: HeldMessage | undefined, later: HeldMessage): HeldMessage {
  if (!earlier) return later;
  if (earlier.unsent) {
    throw new Refusal('steer_pending', 'This seat holds a message that was not sent.', {
      next: 'Open its message, then send or erase that first.',
    });
  }
  const forward = [...new Set([earlier, later].flatMap((each) => each.forward ?? []))];
  return { ...later, message: `${earlier.message}\n\n${later.message}`, forward: forward[0] ? forward : undefined };
}
