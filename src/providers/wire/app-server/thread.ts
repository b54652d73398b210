import type { Answer } from '../../../protocol/prompt.ts';
import type { Outcome, Pipes, SeatEvent, SeatRequest, Thread } from '../../provider.ts';
import { Channel } from '../channel.ts';
import { clientInfo } from '../client-info.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { RecentCalls } from '../recent-calls.ts';
import { noTask, Turns } from '../turns.ts';
import { envelopeSchema, notificationSchema, requestSchema, threadReplySchema, turnReplySchema } from './messages.ts';
import type { Change, Notification, RequestId, ServerRequest, Tokens } from './messages.ts';
import { relayOf } from './requests.ts';
import { Turn } from './turn.ts';

export interface Policy {
  approvalPolicy: 'untrusted' | 'on-request' | 'never';
  approvalsReviewer: 'user' | 'auto_review';
  sandbox: 'read-only' | 'workspace-write' | 'danger-full-access';
}

/** A callback, not a promise: a reply has to take effect before the notifications that share its chunk. */
type OnReply = (result: unknown, error: string | undefined) => void;

/** Codex's app-server. */
export class AppServerThread implements Thread {
  private readonly channel: Channel;
  private readonly turns: Turns<Turn>;
  private readonly calls = new Map<RequestId, OnReply | undefined>();
  private readonly withdrawals = new Map<RequestId, () => void>();
  private readonly patches = new RecentCalls<Change[]>();
  private callCount = 0;
  private threadId?: string;
  private tokens?: Tokens;

  constructor(
    pipes: Pipes,
    request: SeatRequest,
    policy: Policy,
    private readonly emit: (event: SeatEvent) => void,
  ) {
    this.turns = new Turns(emit);
    this.channel = new Channel(pipes, {
      message: (raw) => this.hear(raw),
      broken: (outcome) => this.turns.fail(outcome),
    });
    this.call('initialize', { clientInfo, capabilities: { experimentalApi: true } }, (_, error) => {
      if (error !== undefined) return this.failLaunch(error);
      this.channel.write({ method: 'initialized' });
      this.open(request, policy);
    });
  }

  send(brief: string): void {
    if (this.turns.begin(new Turn(brief, this.emit))) this.startTurn();
  }

  steer(message: string): void {
    const turn = this.turns.current;
    if (!turn || turn.stoppedAs) return;
    turn.waitingSteer = message;
    if (turn.isUnderWay) this.sendSteer(turn);
  }

  probe(): void {
    if (this.turns.begin(new Turn(undefined, this.emit))) this.startTurn();
  }

  answer(key: string, answer: Answer): void {
    this.turns.answer(key, answer);
  }

  interrupt(): void {
    if (this.threadId === undefined) this.turns.finish({ status: 'cancelled' });
    else this.stop({ status: 'cancelled' });
  }

  private open({ model, effort, resume }: SeatRequest, policy: Policy): void {
    // No `cwd`: given one, Codex marks the project as trusted in the person's own config.toml.
    const settings = { ...policy, model, config: { model_reasoning_effort: effort } };
    const onOpen: OnReply = (result, error) => {
      const opened = threadReplySchema.safeParse(result).data;
      if (!opened) return this.failLaunch(error ?? 'Codex did not name its thread.');
      if (resume !== undefined && resume.toLowerCase() !== opened.thread.id) {
        return this.failLaunch(`Codex opened another thread instead of ${resume}.`);
      }
      this.channel.opened();
      this.threadId = opened.thread.id;
      this.startTurn();
      this.emit({ type: 'session', sessionId: opened.thread.id, model: opened.model });
    };
    if (resume === undefined) this.call('thread/start', settings, onOpen);
    else this.call('thread/resume', { ...settings, threadId: resume, excludeTurns: true }, onOpen);
  }

  private failLaunch(message: string): void {
    this.turns.fail(failure(message, blockCodeOf(message), 'launch_error'));
  }

  private startTurn(): void {
    const { threadId } = this;
    const turn = this.turns.current;
    if (!turn || threadId === undefined) return;
    if (turn.brief === undefined) return this.turns.finish({ status: 'succeeded' });
    this.call('turn/start', { threadId, input: [{ type: 'text', text: turn.brief }] }, (result, error) => {
      if (turn !== this.turns.current) return;
      turn.id ??= turnReplySchema.safeParse(result).data?.turn.id;
      const message = error ?? 'Codex did not start the turn.';
      if (turn.id === undefined) this.turns.finish(failure(message, blockCodeOf(message)));
    });
  }

  /** One that comes too late is refused, and the turn then ends without `steered`. */
  private sendSteer({ id, waitingSteer: text }: Turn): void {
    if (text === undefined) return;
    this.call('turn/steer', { threadId: this.threadId, expectedTurnId: id, input: [{ type: 'text', text }] });
  }

  private stop(outcome: Outcome): void {
    const turn = this.turns.current;
    if (!turn) return;
    turn.stoppedAs = outcome;
    if (turn.id !== undefined) this.call('turn/interrupt', { threadId: this.threadId, turnId: turn.id });
  }

  private call(method: string, params: object, onReply?: OnReply): void {
    const id = ++this.callCount;
    this.calls.set(id, onReply);
    this.channel.write({ id, method, params });
  }

  private hear(raw: object): boolean {
    const { id, method, result, error } = envelopeSchema.safeParse(raw).data ?? {};
    if (id === undefined) {
      const notification = notificationSchema.safeParse(raw).data;
      if (notification) this.onNotification(notification);
    } else if (method !== undefined) {
      const request = requestSchema.safeParse(raw).data;
      if (request) this.onRequest(id, request);
      else this.channel.write({ id, error: { code: -32601, message: `seatmux does not serve ${method}.` } });
    } else {
      this.calls.get(id)?.(result, error?.message);
      return this.calls.delete(id);
    }
    return false;
  }

  private onNotification({ method, params }: Notification): void {
    if (method === 'serverRequest/resolved') return this.withdrawals.get(params.requestId)?.();
    // A subagent's patches are kept too, as its requests are relayed.
    if (method === 'item/fileChange/patchUpdated') this.patches.set(params.itemId, params.changes);
    if (method === 'item/started' && params.item.type === 'fileChange')
      this.patches.set(params.item.id, params.item.changes);
    if (method === 'item/completed') this.patches.delete(params.item.id);
    if (params.threadId !== this.threadId) return;

    const knownTokens = this.tokens;
    if (method === 'thread/tokenUsage/updated') this.tokens = params.tokenUsage.total;
    const turn = this.turns.current;
    if (turn && method === 'turn/started') turn.id ??= params.turnId;
    if (turn?.id !== params.turnId) return;

    switch (method) {
      case 'turn/started':
        turn.isUnderWay = true;
        // An interrupt or a steer that came before this found no turn.
        return turn.stoppedAs ? this.stop(turn.stoppedAs) : this.sendSteer(turn);
      case 'item/agentMessage/delta':
        return turn.stream('text', params.itemId, params.delta);
      case 'item/reasoning/summaryTextDelta':
      case 'item/reasoning/textDelta':
        return turn.stream('thinking', `${params.itemId} ${params.summaryIndex}`, params.delta);
      case 'item/started':
      case 'item/completed':
        return turn.show(params.item, method === 'item/completed');
      case 'item/fileChange/patchUpdated':
        return;
      case 'thread/tokenUsage/updated':
        return turn.count(params.tokenUsage, knownTokens);
      case 'error': {
        const outcome = params.willRetry && !turn.stoppedAs ? turn.retrying(params.error) : undefined;
        return outcome && this.stop(outcome);
      }
      case 'turn/completed':
        // An interrupt leaves the turn's commands running.
        if (turn.stoppedAs) this.call('thread/backgroundTerminals/clean', { threadId: this.threadId });
        this.withdrawals.clear();
        return this.turns.finish(turn.outcome(params.turn.status, params.turn.error));
    }
  }

  private onRequest(id: RequestId, request: ServerRequest): void {
    const { threadId, turnId } = request.params;
    const { ask, resultOf } = relayOf(request, this.patches);
    const respond = (answer: Answer): void => this.channel.write({ id, result: resultOf(answer) });
    const turn = this.turns.current;
    if (!turn || (threadId === this.threadId && turnId && turnId !== turn.id)) return respond(noTask);

    const withdraw = this.turns.ask(ask, (answer) => {
      // A subagent that outlives the turn would wait for ever.
      if (!answer) return threadId === this.threadId ? undefined : respond(noTask);
      if (answer.decision !== 'deny' || !answer.reason || !turnId) return respond(answer);
      // A denial has no field for a reason. Steered in first, it reaches the model together with the denial.
      const input = [{ type: 'text', text: `Your request was denied. The reason: ${answer.reason}` }];
      this.call('turn/steer', { threadId, expectedTurnId: turnId, input }, () => respond(answer));
    });
    this.withdrawals.set(id, withdraw);
  }
}
