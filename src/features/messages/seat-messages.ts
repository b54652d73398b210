import * as z from 'zod';
import type { Caller } from '../../core/caller.ts';
import type { Flow, FlowEvent, FlowKind, Step } from '../../core/flows/flow.ts';
import type { Flows } from '../../core/flows/flows.ts';
import { logFailure } from '../../core/log.ts';
import { memberNamed } from '../../core/roster/members.ts';
import type { Dispatcher } from '../../core/tasks/dispatcher.ts';
import type { Forwards } from '../../core/tasks/forwards.ts';
import type { Draft } from '../../core/tasks/lifecycle.ts';
import { briefId, type Messages } from '../../core/tasks/messages.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import { steer } from '../../core/tasks/steer.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params, Result } from '../../protocol/requests.ts';
import { heldMessageSchema, type HeldMessage } from '../../protocol/seat.ts';
import { hasEnded } from '../../protocol/status.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { checkTakesMessages, continuationOf, finishedTurnOf, followUpOn } from './next-task.ts';

/** `head_id` is the pipeline that was using the seat. The message waits for that pipeline to end. */
const stateSchema = heldMessageSchema.extend({ seat_id: z.string(), head_id: z.string().optional() }).optional();
type State = z.infer<typeof stateSchema>;

const flowIdOf = (seatId: string): string => `held-${seatId}`;

/**
 * The person's messages to seats. A held message is a flow, which sends it once the seat's task has succeeded. If the
 * task does not succeed or the follow-up is refused, the message is marked as unsent, and stays until the person sends
 * or withdraws it.
 */
export class SeatMessages implements FlowKind<State> {
  readonly name = 'message';
  readonly state = stateSchema;

  constructor(
    private readonly settings: SettingsFile,
    private readonly messages: Messages,
    private readonly forwards: Forwards,
    private readonly tasks: Tasks,
    private readonly dispatcher: Dispatcher,
    private readonly flows: Flows,
  ) {}

  heldFor(seatId: string): HeldMessage | undefined {
    const state = this.flows.get(this, flowIdOf(seatId))?.state;
    return state && heldMessageSchema.parse(state);
  }

  /** If the flow is a held message, returns the id of its seat. */
  seatOf({ id, kind }: Pick<Flow<unknown>, 'id' | 'kind'>): string | undefined {
    return kind === this.name ? id.slice(flowIdOf('').length) : undefined;
  }

  get seatsWithMessages(): string[] {
    return this.flows.open.flatMap((flow) => this.seatOf(flow) ?? []);
  }

  send(caller: Caller, request: Params<'message_seat'>): Promise<Result<'message_seat'>['outcome']> {
    const { request_id, message, forward, replaces } = request;
    return this.onSeat(request, 'started', async (task, commit) => {
      const held = this.heldFor(task.seat_id);
      if (held?.request_id === request_id) return 'held';
      if (task.steers?.some((each) => each.request_id === request_id)) return 'steered';
      checkWanted(held, request);

      const live = this.tasks.live.get(task.id);
      const kept = replaces === undefined ? held : undefined;
      const said = { request_id, message, forward };
      if (message.trim() === '') return commit(this.keeping(task, undefined)).then(() => 'withdrawn');
      if (!live && !this.tasks.headHolding(task.seat_id)) {
        const draft = await this.followUp(caller, task, said);
        return commit(this.keeping(task, kept, [draft])).then(() => 'started');
      }
      if (request.when === 'now' && !forward?.length && live && !live.steering.isClosed && !live.stop) {
        steer(task, live, caller, { message, request_id }, this.settings.current());
        if (replaces !== undefined) await commit(this.keeping(task, undefined));
        return 'steered';
      }
      const whole = joined(kept, said);
      await this.checkMayHold(caller, task, whole);
      return commit({ ...this.keeping(task, whole), caller }).then(() => 'held');
    });
  }

  /** Starts a follow-up, which runs the same check as the task `checked`. */
  sendWork(caller: Caller, asked: Params<'continue_seat'>, message: string, checked?: TaskRecord): Promise<void> {
    return this.onSeat(asked, undefined, async (last, commit) => {
      const request = { ...followUpOn(last, message, this.settings.strict()), request_id: asked.request_id };
      const task = await this.dispatcher.complete(
        caller,
        { ...request, title: last.title, check: checked?.spec.check },
        last,
      );
      const draft = await this.dispatcher.draft(caller, checked ? { ...task, ...consentOf(checked, task.spec) } : task);
      await commit(this.keeping(last, this.heldFor(last.seat_id), [draft]));
    });
  }

  /** Retries the request that a seat's last task did not finish. No finished stage runs again. */
  continue(caller: Caller, asked: Params<'continue_seat'>): Promise<void> {
    return this.onSeat(asked, undefined, async (last, commit) => {
      checkTakesMessages(last);
      const whole = this.tasks.headHolding(last.seat_id);
      if (whole)
        throw new Refusal('seat_busy', `Task ${whole.id} goes on by itself.`, { next: 'Wait for it, or cancel it.' });
      if (!hasEnded(last.status) || last.status === 'succeeded') {
        const message = `This seat's last task, ${last.id}, cannot be continued, because its state is: ${outcomeOf(last) ?? last.status}.`;
        throw new Refusal('seat_busy', message, { next: 'Send it a message instead.' });
      }
      const { output: brief } = await this.messages.page(briefId(last.id));
      const request = { ...continuationOf(last, brief, this.settings.strict()), request_id: asked.request_id };
      const task = await this.dispatcher.complete(caller, request, last);
      const finished = finishedTurnOf(last);
      const draft = await this.dispatcher.draft(caller, {
        ...task,
        ...consentOf(last, task.spec),
        result_from: finished && (await this.tasks.find(finished).catch(() => undefined))?.id,
      });
      await commit(this.keeping(last, this.heldFor(last.seat_id), [draft]));
    });
  }

  async next({ state: held, caller }: Flow<State>, { type }: FlowEvent): Promise<Step<State> | undefined> {
    if (!held || held.unsent) return undefined;
    const task = await this.tasks.lastOnSeat(held.seat_id);
    // Another task may have started first. The message then waits for that task.
    if (!hasEnded(task.status)) return undefined;
    if (this.tasks.headHolding(task.seat_id)) return this.keeping(task, held);
    let refusal: string | undefined;
    try {
      const whole = held.head_id === undefined ? task : await this.tasks.find(held.head_id);
      if (type === 'seat_free' && caller && task.status === 'succeeded' && whole.status === 'succeeded') {
        // Wait for the flow's other tasks: a team counts every change in its checkout as the work of the department
        // whose task is running.
        const sibling = this.tasks.liveRecords.find(({ owner }) => owner && owner.flow === task.owner?.flow);
        if (sibling) return { ...this.keeping(task, held), awaits_seat: sibling.seat_id };
        return this.keeping(task, undefined, [await this.followUp(caller, task, held)]);
      }
    } catch (error) {
      refusal = Refusal.from(error).message;
    }
    const onStored = (): Promise<void> => this.tasks.amend(task.id, { unread: true }).catch(logFailure);
    return { ...this.keeping(task, { ...held, unsent: true, refusal }), onStored };
  }

  async uses({ state }: Flow<State>): Promise<string[]> {
    return state ? [(await this.tasks.lastOnSeat(state.seat_id)).id, ...(state.forward ?? [])] : [];
  }

  /** The step that sets the seat's held message, or clears it. */
  private keeping(task: TaskRecord, held: HeldMessage | undefined, start?: Draft[]): Step<State> {
    const { seat_id, workspace_id } = task;
    const head = this.tasks.headHolding(seat_id);
    const awaits_seat = held?.unsent ? undefined : (head?.seat_id ?? seat_id);
    return { workspace_id, state: held && { ...held, seat_id, head_id: head?.id }, awaits_seat, start, isOver: !held };
  }

  /**
   * Runs `act` under the lock of the seat's flow. Returns `again` instead if this request has already started its task.
   */
  private async onSeat<Result>(
    { invocation_id, request_id }: Params<'continue_seat'>,
    again: Result,
    act: (last: TaskRecord, commit: (step: Step<State>) => Promise<void>) => Promise<Result>,
  ): Promise<Result> {
    const { tasks, flows } = this;
    const { seat_id } = await tasks.findWorking(invocation_id);
    return flows.serve(this, flowIdOf(seat_id), async (_, commit) =>
      (await tasks.byRequest(request_id)) ? again : act(await tasks.lastOnSeat(seat_id), commit),
    );
  }

  private async followUp(
    caller: Caller,
    last: TaskRecord,
    { request_id, message, forward }: HeldMessage,
  ): Promise<Draft> {
    const request = { ...followUpOn(last, message, this.settings.strict()), request_id, forward };
    return this.dispatcher.draft(caller, await this.dispatcher.complete(caller, request, last));
  }

  private async checkMayHold(caller: Caller, task: TaskRecord, { message, forward }: HeldMessage): Promise<void> {
    checkTakesMessages(task);
    if (!memberNamed(this.settings.current(), task.provider).provider.abilities.resume) {
      throw new Refusal('unsupported', `${task.provider} cannot continue a thread, so it takes no further message.`, {
        next: 'Start a new task with the whole brief.',
      });
    }
    if (Buffer.byteLength(message) > limits.heldBytes || (forward?.length ?? 0) > limits.forwards) {
      const most = `${limits.heldBytes / 1024} KiB and ${limits.forwards} forwarded answers`;
      throw new Refusal('too_large', `At most ${most} can wait for a seat.`, {
        next: 'Send it when the task has ended, or put the long part in a file.',
      });
    }
    await this.forwards.check(caller, message, forward);
  }
}

/** A check that runs again keeps its original author, and the person's permission for it. */
function consentOf(earlier: TaskRecord, spec: TaskRecord['spec']): Pick<TaskRecord, 'spec' | 'granted'> {
  return {
    spec: { ...spec, author: earlier.spec.author },
    granted: earlier.granted?.filter((source) => source === 'check'),
  };
}

function checkWanted(held: HeldMessage | undefined, { message, replaces }: Params<'message_seat'>): void {
  if (replaces !== undefined && replaces !== held?.request_id) {
    throw new Refusal('not_found', 'The held message was sent or changed meanwhile.', {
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
