import type { CliModel, Image, Pipes, SeatEvent, SeatRequest, SlashCommand, TurnEnd } from '../../provider.ts';
import { Channel } from '../channel.ts';
import { takesNoImages } from '../failure.ts';
import { guardsOff } from '../guard-hooks.ts';
import { parseJson } from '../parsing.ts';
import { refusedCommand, sentAsText } from '../slash-command.ts';
import { WireThread } from '../wire-thread.ts';
import { treatmentOf } from './commands.ts';
import { dismissal, relayOf } from './dialogs.ts';
import { taskCheckTitle } from './asking.ts';
import { compactedSchema, handledSchema, messageSchema, modelsSchema, reportSchema, stateSchema } from './messages.ts';
import type { Dialog, Notice, Report, Response } from './messages.ts';
import { modelsIn } from './models.ts';
import { reportKey } from './setup.ts';
import { failureOf, Turn } from './turn.ts';

/** Node fires a timer at once if its delay is longer than this. */
const longestTimerMs = 2 ** 31 - 1;

interface Command {
  id: string;
  body: object;
  onResponse?: (response: Response) => void;
}

/** Pi's RPC mode. */
export class PiThread extends WireThread<Turn> {
  private readonly channel: Channel;
  /**
   * A queue, of which only the first command has been written.
   * Pi runs commands concurrently, so an `abort` could otherwise overtake its `prompt`, or a `clear_queue` its `steer`.
   */
  private readonly commands: Command[] = [];
  private commandCount = 0;
  private isOpen = false;
  private report?: Report;
  private contextSize?: number;
  /** The model's name, if Pi knows it to take text only. */
  private textOnlyModel?: string;

  constructor(
    pipes: Pipes,
    private readonly request: SeatRequest,
    emit: (event: SeatEvent) => void,
  ) {
    super(emit);
    this.channel = new Channel(pipes, {
      message: (raw) => this.hear(raw),
      broken: (outcome) => this.turns.fail(outcome),
    });
    this.command({ type: 'get_state' }, (response) => this.open(response));
  }

  send(brief?: string, command?: SlashCommand, images?: Image[]): void {
    if (this.turns.begin(new Turn(brief, this.emit, command, images))) this.startTurn();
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
    // Pi answers `compact` only when it is over, so the abort must bypass the queue.
    if (turn.command?.name === 'compact') return this.channel.write({ id: 'abort', type: 'abort' });
    // A queued steer would start a run of its own after the abort.
    this.command({ type: 'clear_queue' });
    this.command({ type: 'abort' });
    // Another extension's dialog may ignore the abort.
    this.turns.withdrawAll();
  }

  models(): Promise<CliModel[]> {
    return new Promise((resolve) =>
      this.command({ type: 'get_available_models' }, ({ data }) => resolve(modelsIn(data))),
    );
  }

  private open({ success, data, error }: Response): void {
    const { resume, forkOf } = this.request;
    const state = stateSchema.safeParse(data).data;
    if (!state) return this.turns.fail(failureOf(success ? 'Pi did not report a thread id.' : error, 'launch_error'));
    const { sessionId, messageCount, model } = state;
    const earlier = resume ?? forkOf?.sessionId;
    if (earlier !== undefined && (sessionId !== (resume ?? sessionId) || messageCount === 0)) {
      const message = `Pi has no thread ${earlier} in this folder.`;
      return this.turns.fail({ status: 'failed', code: 'launch_error', message });
    }
    const modelName = model ? `${model.provider}/${model.id}` : undefined;
    if (this.report?.missingModel) {
      const message = `Pi cannot use ${this.report.missingModel}, and would send the task to ${modelName} instead. To use another model, choose it explicitly.`;
      return this.turns.fail({ status: 'blocked', code: 'authentication_failed', message });
    }
    this.channel.opened();
    this.isOpen = true;
    this.contextSize = model?.contextWindow;
    if (model?.input?.includes('image') === false) this.textOnlyModel = modelName;
    this.startTurn();
    this.emit({ type: 'session', sessionId, model: modelName });
  }

  private startTurn(): void {
    const turn = this.turns.current;
    if (!turn || !this.isOpen) return;
    turn.contextSize = this.contextSize;
    if (turn.brief === undefined) return this.checkLogin();
    // Pi would leave the images out, and the model would answer without them.
    if (turn.images.length > 0 && this.textOnlyModel) return this.turns.finish(takesNoImages(this.textOnlyModel));
    if (this.request.access === 'read' && !this.report?.hooksAreOff) {
      const text =
        "This release of Pi runs the hooks of the person's extensions in a read task too, and they may write.";
      this.emit({ type: 'warning', text });
    }
    if (this.report?.hadGuards) this.emit(guardsOff);
    if (turn.command) this.runCommand(turn, turn.brief, turn.command);
    else this.prompt(turn, asText(turn.brief));
  }

  private runCommand(turn: Turn, brief: string, command: SlashCommand): void {
    const rest = command.line.slice(command.name.length + 1).trim();
    this.command({ type: 'get_commands' }, ({ data }) => {
      if (turn.isStopped) return this.finish(turn, { status: 'cancelled' });
      const treatment = treatmentOf(command.name, data, this.report?.untrustedCommands ?? []);
      switch (treatment) {
        case 'compact':
          return this.compact(turn, rest);
        case 'expand':
          // Only a space ends the name of a skill.
          return this.prompt(turn, `/${command.name} ${rest}`);
        case 'text':
          this.emit(sentAsText(command));
          return this.prompt(turn, asText(brief));
        default:
          return this.finish(turn, refusedCommand(command, treatment.refusal));
      }
    });
  }

  private compact(turn: Turn, instructions: string): void {
    this.command({ type: 'compact', customInstructions: instructions || undefined }, ({ success, data, error }) => {
      turn.count(compactedSchema.safeParse(data).data?.usage);
      if (success) return this.finish(turn, { status: 'succeeded', output: 'Pi ran /compact.' });
      const isNeedless = /^(Nothing to compact|Already compacted)/.test(error);
      this.finish(turn, isNeedless ? { status: 'succeeded', output: `Pi ran /compact: ${error}` } : failureOf(error));
    });
  }

  private prompt(turn: Turn, message: string): void {
    const images = turn.images.map((image) => ({ type: 'image', ...image }));
    this.command({ type: 'prompt', message, ...(images.length > 0 && { images }) }, ({ success, data, error }) => {
      // An extension has just started a run of its own, which the asking extension is ending.
      if (!success && !turn.isStopped && error.startsWith('Agent is already processing')) {
        return this.command({ type: 'abort' }, () =>
          turn.isStopped ? this.finish(turn, { status: 'cancelled' }) : this.prompt(turn, message),
        );
      }
      if (!success) return this.finish(turn, failureOf(error));
      if (handledSchema.safeParse(data).success) {
        const message = ["One of Pi's extensions took the brief, and the model never saw it.", ...turn.notices].join(
          ' ',
        );
        return this.finish(turn, { status: 'blocked', code: 'permission_denied', message });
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

  private finish(turn: Turn, outcome: TurnEnd): void {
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
    else if (message.type === 'extension_ui_request') {
      if ('id' in message) this.onDialog(message);
      else this.onNotice(message);
    } else {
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

  private onNotice({ message, statusKey, statusText }: Notice): void {
    const turn = this.turns.current;
    if (statusKey === reportKey) this.report = reportSchema.safeParse(parseJson(statusText)).data;
    else if (message && this.isOpen && turn && !turn.isUnderWay) turn.notices.push(message);
  }

  private onDialog(dialog: Dialog): void {
    const respond = (fields: object): void =>
      this.channel.write({ type: 'extension_ui_response', id: dialog.id, ...fields });
    if (this.turns.current?.isStopped) return respond(dismissal);
    if (dialog.title === taskCheckTitle) return respond({ confirmed: this.turns.current?.isUnderWay === true });
    const { ask, resultOf } = relayOf(dialog);
    const withdraw = this.turns.ask(ask, (answer) => respond(answer ? resultOf(answer) : dismissal));
    // Pi sends no event when a dialog times out.
    if (dialog.timeout) setTimeout(withdraw, Math.min(dialog.timeout, longestTimerMs)).unref();
  }
}

/** Pi runs a message that begins with a slash as a command, a skill or a template. */
function asText(message: string): string {
  return message.startsWith('/') ? ` ${message}` : message;
}
