import type { CliModel, Pipes, SeatEvent, SlashCommand, TurnEnd } from '../../provider.ts';
import { JsonRpc, type RequestId } from '../json-rpc.ts';
import { refusedCommand, screenCommands, sentAsText } from '../slash-command.ts';
import { WireThread } from '../wire-thread.ts';
import { openSession, type Choices, type Policy } from './handshake.ts';
import { Interactions } from './interactions.ts';
import { notificationSchema, refusedSchema, requestSchema, type SessionEvent } from './messages.ts';
import { Turn } from './turn.ts';

/** How long to wait for a message that should follow another at once. */
export const followUpMs = 3000;

/** ZCode's app-server. It refuses or loses a brief that comes while it is busy, so a brief is sent only when it is idle. */
export class ZCodeThread extends WireThread<Turn> {
  private readonly rpc: JsonRpc;
  private readonly interactions: Interactions;
  private sessionId?: string;
  private commands: string[] = [];
  private offered: string[] = [];
  /** A finished background task starts a turn of its own. */
  private isInBackgroundTurn = false;
  /** A turn has ended, and ZCode has yet to say that it can take the next. */
  private windingDown?: NodeJS.Timeout;

  constructor(pipes: Pipes, choices: Choices, policy: Policy, emit: (event: SeatEvent) => void) {
    super(emit);
    this.rpc = new JsonRpc('ZCode', pipes, {
      notification: (raw) => this.onNotification(raw),
      request: (id, method, raw) => this.onRequest(id, method, raw),
      broken: (outcome) => this.turns.fail(outcome),
    });
    this.interactions = new Interactions(this.turns, this.rpc);
    openSession(this.rpc, choices, policy).then(
      ({ commands, models, ...session }) => {
        this.offered = models;
        this.commands = commands;
        this.rpc.channel.opened();
        this.sessionId = session.sessionId;
        emit({ type: 'session', ...session });
        this.sendIfIdle();
      },
      (error: unknown) => this.failLaunch(error),
    );
  }

  send(brief?: string, command?: SlashCommand): void {
    if (this.turns.begin(new Turn(brief, this.emit, command))) this.sendIfIdle();
  }

  interrupt(): void {
    const turn = this.turns.current;
    if (!turn) return;
    turn.isStopped = true;
    if (turn.stage === 'unsent') this.finish({ status: 'cancelled' });
    else this.stop();
  }

  models(): Promise<CliModel[]> {
    return Promise.resolve(this.offered.map((model) => ({ model })));
  }

  /** `session/stop` must be a request: ZCode ignores it as a notification. */
  private stop(): void {
    this.rpc.call('session/stop', { sessionId: this.sessionId });
  }

  private sendIfIdle(): void {
    const { sessionId } = this;
    const turn = this.turns.current;
    if (turn?.stage !== 'unsent' || sessionId === undefined || this.isInBackgroundTurn || this.windingDown) return;
    if (turn.brief === undefined) return this.finish({ status: 'succeeded' });
    const { command } = turn;
    if (command && (screenCommands.has(command.name) || ['compact', ...this.commands].includes(command.name)))
      return this.finish(refusedCommand(command, "seatmux runs none of ZCode's commands"));
    if (command) this.emit(sentAsText(command));
    turn.stage = 'sent';
    // ZCode has slash commands, and no way to send a message as plain text.
    const content = turn.brief.trimStart().startsWith('/') ? `Your task:\n${turn.brief}` : turn.brief;
    this.rpc.call('session/send', { sessionId, content }, (result, error) => {
      const message = refusedSchema.safeParse(result).success ? 'ZCode did not accept the brief.' : error;
      if (turn !== this.turns.current) return;
      if (message === undefined) return this.emit({ type: 'taken' });
      if (this.isInBackgroundTurn && !turn.isStopped) turn.stage = 'unsent';
      else this.finish(turn.failure({ message }));
    });
  }

  private finish(outcome: TurnEnd): void {
    this.interactions.forget();
    this.turns.finish(this.turns.current?.isStopped ? { status: 'cancelled' } : outcome);
  }

  /** Fails the turn after `followUpMs`, unless its stage has changed by then. */
  private failSoon(turn: Turn, message: string): void {
    const { stage } = turn;
    setTimeout(() => {
      if (turn === this.turns.current && turn.stage === stage) this.finish(turn.failure({ message }));
    }, followUpMs).unref();
  }

  private onRequest(id: RequestId, method: string, raw: object): void {
    const request = requestSchema.safeParse(raw).data;
    if (request) return this.interactions.hear(id, request);
    const turn = this.turns.current;
    if (turn && method === 'interaction/requestProviderRuntimeHeaders') turn.lacksCredentials = true;
    this.rpc.refuseMethod(id, method);
  }

  private onNotification(raw: object): void {
    const notification = notificationSchema.safeParse(raw).data;
    if (!notification || notification.params.sessionId !== this.sessionId) return;
    const { method, params } = notification;
    if (method === 'session/event') return this.onEvent(params);
    if (this.windingDown) return this.becomeIdle();
    const turn = this.turns.current;
    if (!turn || turn.stage === 'unsent' || params.reason !== 'prompt_failed') return;
    this.failSoon(turn, 'ZCode failed the turn and gave no reason.');
  }

  private onEvent(event: SessionEvent): void {
    const turn = this.turns.current;
    if (event.type === 'permission.resolved' || event.type === 'userInput.resolved') {
      return this.interactions.withdraw(event.payload.requestId);
    }
    if (event.type === 'turn.started') {
      this.isInBackgroundTurn = event.payload.inputSource === 'background_task';
      // Stop a turn that starts between tasks: no task would show its work or answer its requests.
      if (this.isInBackgroundTurn && !turn) this.stop();
      if (this.isInBackgroundTurn || turn?.stage !== 'sent') return;
      turn.stage = 'started';
      // A stop that came before this found no turn.
      return turn.isStopped ? this.stop() : undefined;
    }
    if (this.isInBackgroundTurn) {
      if (event.type !== 'turn.completed' && event.type !== 'turn.failed') return;
      this.isInBackgroundTurn = false;
      if (turn?.stage === 'sent')
        this.failSoon(turn, 'ZCode lost the brief, as a background task woke it at the same moment. Send it again.');
      return this.sendIfIdle();
    }
    const outcome = turn?.stage === 'unsent' ? undefined : turn?.hear(event);
    if (!outcome) return;
    this.windingDown = setTimeout(() => this.becomeIdle(), followUpMs).unref();
    this.finish(outcome);
  }

  private becomeIdle(): void {
    clearTimeout(this.windingDown);
    this.windingDown = undefined;
    this.sendIfIdle();
  }
}
