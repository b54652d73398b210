import type { Answer } from '../../../protocol/prompt.ts';
import type { Outcome, Pipes, SeatEvent, SeatRequest, Thread } from '../../provider.ts';
import { Channel } from '../channel.ts';
import { Turns } from '../turns.ts';
import { dismissal, relayOf } from './dialogs.ts';
import { handledSchema, messageSchema, modelsSchema, stateSchema, type Dialog, type Response } from './messages.ts';
import { failureOf, Turn } from './turn.ts';

/** Node runs a longer timer at once. */
const longestTimerMs = 2 ** 31 - 1;

interface Command {
  id: string;
  body: object;
  onResponse?: (response: Response) => void;
}

/** Pi's RPC mode. */
export class PiThread implements Thread {
  private readonly channel: Channel;
  private readonly turns: Turns<Turn>;
  /**
   * Pi runs commands side by side, so an abort could overtake its prompt, or a clearing its steer.
   * Only the first of these has been written.
   */
  private readonly commands: Command[] = [];
  private commandCount = 0;
  private isOpen = false;

  constructor(
    pipes: Pipes,
    { resume }: Pick<SeatRequest, 'resume'>,
    private readonly emit: (event: SeatEvent) => void,
  ) {
    this.turns = new Turns(emit);
    this.channel = new Channel(pipes, {
      message: (raw) => this.hear(raw),
      broken: (outcome) => this.turns.fail(outcome),
    });
    this.command({ type: 'get_state' }, (response) => this.open(response, resume));
  }

  send(brief: string): void {
    if (this.turns.begin(new Turn(brief, this.emit))) this.startTurn();
  }

  probe(): void {
    if (this.turns.begin(new Turn(undefined, this.emit))) this.startTurn();
  }

  answer(key: string, answer: Answer): void {
    this.turns.answer(key, answer);
  }

  steer(message: string): void {
    const turn = this.turns.current;
    if (!turn || turn.isStopped) return;
    turn.waitingSteer = message;
    if (turn.isUnderWay) this.sendSteer(turn);
  }

  interrupt(): void {
    const turn = this.turns.current;
    if (!turn || turn.isStopped) return;
    turn.isStopped = true;
    if (!this.isOpen) return this.turns.finish({ status: 'cancelled' });
    // A queued steer would start a run of its own after the abort.
    this.command({ type: 'clear_queue' });
    this.command({ type: 'abort' });
    // The dialog of another extension may not heed the abort.
    this.turns.withdrawAll();
  }

  private open({ success, data, error }: Response, resume: string | undefined): void {
    const state = stateSchema.safeParse(data).data;
    if (!state) return this.turns.fail(failureOf(success ? 'Pi did not name its thread.' : error, 'launch_error'));
    const { sessionId, messageCount, model } = state;
    if (resume !== undefined && (sessionId !== resume || messageCount === 0)) {
      const message = `Pi has no thread ${resume} in this folder.`;
      return this.turns.fail({ status: 'failed', code: 'launch_error', message });
    }
    this.channel.opened();
    this.isOpen = true;
    this.startTurn();
    this.emit({ type: 'session', sessionId, model: model ? `${model.provider}/${model.id}` : undefined });
  }

  private startTurn(): void {
    const turn = this.turns.current;
    if (!turn || !this.isOpen) return;
    if (turn.brief === undefined) return this.checkLogin();
    this.command({ type: 'prompt', message: asText(turn.brief) }, ({ success, data, error }) => {
      if (!success) return this.finish(turn, failureOf(error));
      if (handledSchema.safeParse(data).success) {
        return this.finish(turn, failureOf("One of Pi's extensions took the brief, and the model never saw it."));
      }
      turn.isUnderWay = true;
      this.emit({ type: 'taken' });
      if (!turn.isStopped) this.sendSteer(turn);
    });
  }

  /** Pi lists only the models that it has credentials for. */
  private checkLogin(): void {
    this.command({ type: 'get_available_models' }, ({ data }) => {
      const hasNone = modelsSchema.safeParse(data).data?.models.length === 0;
      const message = 'Pi has credentials for no model.';
      this.turns.finish(
        hasNone ? { status: 'blocked', code: 'authentication_failed', message } : { status: 'succeeded' },
      );
    });
  }

  private sendSteer({ waitingSteer }: Turn): void {
    if (waitingSteer !== undefined) this.command({ type: 'steer', message: asText(waitingSteer) });
  }

  private finish(turn: Turn, outcome: Outcome): void {
    // Pi keeps a steer that came too late, and would give it to the next turn.
    if (turn.waitingSteer !== undefined) this.command({ type: 'clear_queue' });
    this.turns.finish(turn.isStopped ? { status: 'cancelled' } : outcome);
  }

  private command(body: object, onResponse?: Command['onResponse']): void {
    const id = String(++this.commandCount);
    if (this.commands.push({ id, body, onResponse }) === 1) this.channel.write({ id, ...body });
  }

  private hear(raw: object): boolean {
    const message = messageSchema.safeParse(raw).data;
    if (!message) return false;
    if (message.type === 'response') this.onResponse(message);
    else if (message.type === 'extension_ui_request') this.onDialog(message);
    else {
      const turn = this.turns.current;
      const outcome = turn?.isUnderWay && turn.hear(message);
      if (turn && outcome) this.finish(turn, outcome);
    }
    return true;
  }

  private onResponse(response: Response): void {
    const [answered] = this.commands;
    if (answered?.id !== response.id) return;
    answered.onResponse?.(response);
    this.commands.shift();
    const [next] = this.commands;
    if (next) this.channel.write({ id: next.id, ...next.body });
  }

  private onDialog(dialog: Dialog): void {
    const respond = (fields: object): void =>
      this.channel.write({ type: 'extension_ui_response', id: dialog.id, ...fields });
    if (this.turns.current?.isStopped) return respond(dismissal);
    const { ask, replyTo } = relayOf(dialog);
    const withdraw = this.turns.ask(ask, (answer) => respond(answer ? replyTo(answer) : dismissal));
    // No event tells that a dialog has timed out.
    if (dialog.timeout) setTimeout(withdraw, Math.min(dialog.timeout, longestTimerMs)).unref();
  }
}

/** Pi runs a message that begins with a slash as a command, a skill or a template. */
function asText(message: string): string {
  return message.startsWith('/') ? ` ${message}` : message;
}
