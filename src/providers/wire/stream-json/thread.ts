import { randomUUID } from 'node:crypto';
import type { Answer } from '../../../protocol/prompt.ts';
import type { Pipes, SeatEvent, SeatRequest, Thread } from '../../provider.ts';
import { Channel } from '../channel.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { noTask, Turns } from '../turns.ts';
import { messageSchema, type ControlRequest, type Message, type Result, type SystemMessage } from './messages.ts';
import { askOf, verdictOf } from './tools.ts';
import { errorText, Turn } from './turn.ts';

/** Claude Code's stream-json. It needs no handshake: the first brief opens the thread. */
export class StreamJsonThread implements Thread {
  private readonly channel: Channel;
  private readonly turns: Turns<Turn>;
  private readonly withdrawals = new Map<string, () => void>();
  private sessionId?: string;
  private totalCost?: number;
  private isIdle = false;
  /** Older releases announce neither their state nor when they take up a brief. */
  private announcesState = false;
  private announcesBriefs = false;

  constructor(
    pipes: Pipes,
    private readonly request: SeatRequest,
    private readonly emit: (event: SeatEvent) => void,
  ) {
    this.totalCost = request.resume === undefined ? 0 : undefined;
    this.turns = new Turns(emit);
    this.channel = new Channel(pipes, {
      message: (raw) => {
        const message = messageSchema.safeParse(raw).data;
        if (message) this.hear(message);
        return 'session_id' in raw || message?.type === 'control_response';
      },
      broken: (outcome) => this.turns.fail(outcome),
    });
  }

  send(brief: string): void {
    const turn = new Turn(this.emit);
    if (!this.turns.begin(turn)) return;
    this.channel.write({ type: 'user', uuid: turn.uuid, message: { role: 'user', content: brief } });
  }

  steer(message: string): void {
    const turn = this.turns.current;
    // Without lifecycle events, nothing would tell when Claude Code has dealt with the message.
    if (!turn || turn.interrupted || !this.announcesBriefs) return;
    turn.waitingSteer = randomUUID();
    this.channel.write({ type: 'user', uuid: turn.waitingSteer, message: { role: 'user', content: message } });
  }

  probe(): void {
    const turn = new Turn(this.emit);
    if (!this.turns.begin(turn)) return;
    this.channel.write({ type: 'control_request', request_id: turn.uuid, request: { subtype: 'initialize' } });
  }

  answer(key: string, answer: Answer): void {
    this.turns.answer(key, answer);
  }

  interrupt(): void {
    const turn = this.turns.current;
    if (!turn) return;
    turn.interrupted = true;
    this.stopWork();
  }

  /** Stops background subagents too, and leaves background commands running. */
  private stopWork(): void {
    this.channel.write({
      type: 'control_request',
      request_id: randomUUID(),
      request: { subtype: 'interrupt', cancel_queued: true },
    });
  }

  private get startedTurn(): Turn | undefined {
    return this.turns.current?.started ? this.turns.current : undefined;
  }

  private hear(message: Message): void {
    switch (message.type) {
      case 'command_lifecycle':
        return this.onLifecycle(message.command_uuid, message.state);
      case 'system':
        return this.onSystem(message);
      case 'result':
        return this.onResult(message);
      case 'control_request':
        return this.onRequest(message);
      case 'control_response':
        return this.onResponse(message.response);
      case 'control_cancel_request':
        return this.withdrawals.get(message.request_id)?.();
      default:
        return this.startedTurn?.show(message);
    }
  }

  private onResponse({ request_id, error }: { request_id: string; error?: string }): void {
    if (request_id !== this.turns.current?.uuid) return;
    this.channel.opened();
    this.turns.finish(error ? failure(error, blockCodeOf(error), 'launch_error') : { status: 'succeeded' });
  }

  private onLifecycle(uuid: string, state: string): void {
    this.announcesBriefs = true;
    const turn = this.turns.current;
    if (turn?.waitingSteer === uuid && state !== 'queued') {
      turn.waitingSteer = undefined;
      if (state === 'started') this.emit({ type: 'steered' });
      else if (this.isIdle) this.finish(turn);
    }
    if (turn?.uuid !== uuid) return;
    if (state === 'started') turn.start();
    // A brief that is interrupted while it waits gets no result.
    if (state === 'cancelled' && !turn.started) this.turns.finish({ status: 'cancelled' });
  }

  private onSystem(message: SystemMessage): void {
    switch (message.subtype) {
      case 'init':
        return this.onInit(message.session_id, message.model);
      case 'session_state_changed': {
        this.announcesState = true;
        // `idle` waits for background subagents and the answers that they prompt, but not for background commands.
        const turn = this.startedTurn;
        this.isIdle = message.state === 'idle';
        // A steer that crossed with `idle` is about to start.
        if (this.isIdle && (turn?.result || turn?.interrupted) && !turn.waitingSteer) this.finish(turn);
        return;
      }
      case 'api_retry': {
        if (!this.startedTurn) return;
        const { error, error_status, attempt, max_retries } = message;
        const cause = error_status ? `${error} (HTTP ${error_status})` : `No reply from the model (${error})`;
        const code = blockCodeOf(error, error_status) ?? 'provider_error';
        return this.emit({ type: 'blocked', code, message: `${cause}: retry ${attempt} of ${max_retries}.` });
      }
    }
  }

  private onInit(sessionId: string, model: string | undefined): void {
    this.channel.opened();
    const { resume } = this.request;
    if (this.sessionId === undefined && resume !== undefined && resume.toLowerCase() !== sessionId) {
      this.turns.fail(failure(`Claude Code opened another thread instead of ${resume}.`, undefined, 'launch_error'));
    }
    const turn = this.turns.current;
    // A background command that ends, or a timer, wakes the model. Nobody would see what it then did.
    if (!turn) return this.stopWork();
    if (!this.announcesBriefs) turn.start();
    if (sessionId === this.sessionId) return;
    this.sessionId = sessionId;
    this.emit({ type: 'session', sessionId, model });
  }

  private onResult(result: Result): void {
    if (this.sessionId === undefined && result.is_error) {
      const message = errorText(result);
      return this.turns.fail(failure(message, blockCodeOf(message), 'launch_error'));
    }
    const turn = this.startedTurn;
    turn?.record(result, this.totalCost);
    this.totalCost = result.total_cost_usd;
    if (turn && !this.announcesState && !turn.waitingSteer) this.finish(turn);
  }

  private finish(turn: Turn): void {
    this.withdrawals.clear();
    this.turns.finish(turn.outcome(), turn.deniedTools);
  }

  private onRequest({ request_id, request }: ControlRequest): void {
    const respond = (response: object): void =>
      this.channel.write({ type: 'control_response', response: { request_id, ...response } });
    if (!request) return respond({ subtype: 'error', error: 'seatmux does not know this request.' });
    const reply = (answer: Answer | undefined): void => {
      if (answer) respond({ subtype: 'success', response: verdictOf(answer, request.input) });
    };
    const turn = this.startedTurn;
    if (!turn) return reply(noTask);
    turn.asked.add(request.tool_use_id);
    this.withdrawals.set(request_id, this.turns.ask(askOf(request.tool_name, request.input), reply));
  }
}
