import { join } from 'node:path/posix';
import type { Answer, Ask } from '../../../protocol/prompt.ts';
import type { CliModel, Image, Pipes, SeatEvent, SeatRequest, SlashCommand, TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { JsonRpc, type RequestId } from '../json-rpc.ts';
import { RecentCalls } from '../recent-calls.ts';
import { stepsOf } from '../plan.ts';
import { refusedCommand, sentAsText } from '../slash-command.ts';
import { noTask } from '../turns.ts';
import { WireThread } from '../wire-thread.ts';
import { Leftovers } from './leftovers.ts';
import { metersOf } from './meters.ts';
import { notificationSchema, requestSchema, turnReplySchema } from './messages.ts';
import type { AsyncQuestion, Change, ServerRequest, Tokens } from './messages.ts';
import { listModels } from './models.ts';
import { openThread, type OpenThread, type Policy } from './opening.ts';
import { asyncRelayOf, isPlainCommand, relayOf, type Setting } from './requests.ts';
import { placementOf } from './sandbox-exit.ts';
import { isScreenCommand } from './screen-commands.ts';
import { Turn } from './turn.ts';

/** Codex's app-server. */
export class AppServerThread extends WireThread<Turn> {
  private readonly rpc: JsonRpc;
  private readonly leftovers: Leftovers;
  private readonly withdrawals = new Map<RequestId, () => void>();
  private readonly patches = new RecentCalls<Change[]>();
  private opened?: OpenThread;
  /** The running token total of this thread, and of each subagent's thread. */
  private readonly tokens = new RecentCalls<Tokens>();

  constructor(
    pipes: Pipes,
    private readonly request: SeatRequest,
    private readonly policy: Policy,
    emit: (event: SeatEvent) => void,
  ) {
    super(emit);
    this.rpc = new JsonRpc('Codex', pipes, {
      notification: (raw) => this.onNotification(raw),
      request: (id, method, raw) => this.onRequest(id, method, raw),
      broken: (outcome) => this.turns.fail(outcome),
    });
    this.leftovers = new Leftovers(this.rpc);
    this.open().catch((error: unknown) => this.failLaunch(error));
  }

  private get threadId(): string | undefined {
    return this.opened?.thread.id;
  }

  send(brief?: string, command?: SlashCommand, images?: Image[]): void {
    if (this.turns.begin(new Turn(brief, this.emit, command, images))) this.giveBrief();
  }

  steer(message: string): void {
    const turn = this.turns.current;
    if (!turn || turn.stoppedAs) return;
    turn.waitingSteer = message;
    if (turn.stage === 'running') this.addMessage(turn, message);
    if (turn.stage === 'waiting') this.goOn(turn);
  }

  interrupt(): void {
    if (!this.opened || this.turns.current?.stage === 'waiting') this.finish({ status: 'cancelled' });
    else this.stop({ status: 'cancelled' });
  }

  models(): Promise<CliModel[]> {
    return listModels(this.rpc);
  }

  private async open(): Promise<void> {
    const { warning, ...opened } = await openThread(this.rpc, this.request, this.policy);
    this.rpc.channel.opened();
    this.opened = opened;
    this.emit({ type: 'session', sessionId: opened.thread.id, model: opened.model });
    if (warning) this.emit({ type: 'warning', text: warning });
    this.giveBrief();
  }

  private giveBrief(): void {
    const { opened } = this;
    const turn = this.turns.current;
    if (!turn || !opened) return;
    const { brief, command } = turn;
    if (brief === undefined) return this.finish({ status: 'succeeded' });
    if (command?.line === '/compact') {
      return this.rpc.call('thread/compact/start', { threadId: this.threadId }, (_, error) => {
        if (error !== undefined && turn === this.turns.current) this.finish(failure(error, blockCodeOf(error)));
      });
    }
    if (command && isScreenCommand(command.name)) {
      return this.finish(refusedCommand(command, 'Codex offers it only in its own screen'));
    }
    if (command) this.emit(sentAsText(command));
    const asksFirst = this.policy.approvalPolicy === 'untrusted';
    const unusedPath = join(this.request.filesFolder, 'seatmux-task');
    this.startTurn(turn, brief, turn.images, asksFirst ? this.leftovers.renewedSandbox(opened, unusedPath) : undefined);
  }

  private startTurn(turn: Turn, text: string, images: Image[] = [], sandboxPolicy?: object): void {
    turn.restart(text);
    const blocks = images.map(({ mimeType, data }) => ({ type: 'image', url: `data:${mimeType};base64,${data}` }));
    const input = [{ type: 'text', text }, ...blocks];
    const params = { threadId: this.threadId, input, sandboxPolicy, outputSchema: this.request.outputSchema };
    this.rpc.call('turn/start', params, (result, error) => {
      if (turn !== this.turns.current) return;
      turn.id ??= turnReplySchema.safeParse(result).data?.turn.id;
      const message = error ?? 'Codex did not start the turn.';
      if (turn.id === undefined) this.finish(failure(message, blockCodeOf(message)));
    });
  }

  /** Codex rejects a message that arrives too late, and the message then never appears as an item of the turn. */
  private addMessage({ id }: Turn, text: string): void {
    this.rpc.call('turn/steer', { threadId: this.threadId, expectedTurnId: id, input: [{ type: 'text', text }] });
  }

  /** Runs after Codex's turn succeeded. The task continues until the model has received the answer to each question. */
  private goOn(turn: Turn): void {
    const isAsking = turn.openQuestions > 0;
    const text = turn.unheardAnswers.splice(0).join('\n\n') || (isAsking && turn.waitingSteer);
    if (text) this.startTurn(turn, text);
    else if (isAsking) turn.stage = 'waiting';
    else this.finish({ status: 'succeeded', output: turn.output });
  }

  private stop(outcome: TurnEnd): void {
    const turn = this.turns.current;
    if (!turn) return;
    turn.stoppedAs = outcome;
    if (turn.id !== undefined) this.rpc.call('turn/interrupt', { threadId: this.threadId, turnId: turn.id });
  }

  private finish(outcome: TurnEnd): void {
    const stopped = this.leftovers.stopTurns();
    if (stopped > 0 && outcome.status === 'succeeded') {
      const text = `Codex answered while ${stopped} of its subagents were still working. seatmux stopped them before they had finished.`;
      this.emit({ type: 'warning', text });
    }
    this.turns.finish(outcome);
    this.withdrawals.clear();
  }

  private onNotification(raw: object): void {
    const notification = notificationSchema.safeParse(raw).data;
    if (!notification) return;
    const { method, params } = notification;
    const turn = this.turns.current;
    if (method === 'account/rateLimits/updated')
      return this.emit({ type: 'quota', meters: metersOf(params.rateLimits) });
    if (method === 'serverRequest/resolved') return this.withdrawals.get(params.requestId)?.();
    if (method === 'item/commandExecution/terminalInteraction') return turn?.showTyped(params.stdin);
    // A subagent's patches are kept too, as its requests are relayed.
    if (method === 'item/fileChange/patchUpdated') return void this.patches.set(params.itemId, params.changes);
    if (method === 'item/started' && params.item.type === 'fileChange')
      this.patches.set(params.item.id, params.item.changes);
    if (method === 'item/completed') this.patches.delete(params.item.id);
    this.leftovers.hear(notification);
    // Nobody would see or answer a turn that starts between two tasks.
    if (method === 'turn/started' && !turn) this.leftovers.stopTurns();
    if (method === 'thread/tokenUsage/updated') {
      const { threadId, turnId, tokenUsage } = params;
      // A thread that is resumed or forked first repeats its old total, under the id of an old turn.
      const isNew = threadId === this.threadId ? turn?.id === turnId : this.leftovers.isRunning(threadId, turnId);
      if (isNew) turn?.count(tokenUsage, this.tokens.get(threadId));
      const { last, modelContextWindow: size } = tokenUsage;
      if (isNew && threadId === this.threadId && last.totalTokens)
        this.emit({ type: 'context', used: last.totalTokens, size });
      return void this.tokens.set(threadId, tokenUsage.total);
    }
    if (params.threadId !== this.threadId) return;

    if (method === 'hook/completed') return turn?.noteHook(params.run);
    if (turn && method === 'turn/started') turn.id ??= params.turnId;
    if (turn?.id !== params.turnId) return;

    switch (method) {
      case 'turn/started':
        turn.stage = 'running';
        // An interrupt or a steer that came before this found no turn.
        if (turn.stoppedAs) return this.stop(turn.stoppedAs);
        if (turn.waitingSteer !== undefined && turn.waitingSteer !== turn.openedWith)
          this.addMessage(turn, turn.waitingSteer);
        return;
      case 'item/agentMessage/delta':
        return turn.stream('text', params.itemId, params.delta);
      case 'item/reasoning/summaryTextDelta':
      case 'item/reasoning/textDelta':
        return turn.stream('thinking', `${params.itemId} ${params.summaryIndex}`, params.delta);
      case 'turn/plan/updated':
        return this.emit({
          type: 'plan',
          steps: stepsOf(params.plan.map(({ step, status }) => ({ content: step, status }))),
        });
      case 'item/started':
        return turn.show(params.item, false);
      case 'item/completed':
        turn.show(params.item, true);
        if (params.item.type === 'agentMessage' && params.item.questions?.length) this.ask(turn, params.item.questions);
        return;
      case 'error': {
        const outcome = params.willRetry && !turn.stoppedAs ? turn.retrying(params.error) : undefined;
        return outcome && this.stop(outcome);
      }
      case 'turn/completed': {
        // An interrupt leaves the turn's commands running.
        if (turn.stoppedAs) this.leftovers.endCommands(params.threadId);
        const outcome = turn.badEnd(params.turn.status, params.turn.error);
        return outcome ? this.finish(outcome) : this.goOn(turn);
      }
    }
  }

  /**
   * The model does not wait for an async question.
   * The answer is sent as an ordinary message, in this turn or a new one.
   */
  private ask(turn: Turn, questions: AsyncQuestion[]): void {
    const { ask, textOf } = asyncRelayOf(questions);
    turn.openQuestions++;
    this.turns.ask(ask, (answer) => {
      turn.openQuestions--;
      if (!answer || turn.stoppedAs) return;
      const message = textOf(answer);
      turn.unheardAnswers.push(message);
      if (turn.stage === 'running') this.addMessage(turn, message);
      if (turn.stage === 'waiting') this.goOn(turn);
    });
  }

  private onRequest(id: RequestId, method: string, raw: object): void {
    const request = requestSchema.safeParse(raw).data;
    if (!request) return this.rpc.refuseMethod(id, method);
    const { threadId, turnId } = request.params;
    const turn = this.turns.current;
    if (!turn || (threadId === this.threadId && turnId && turnId !== turn.id)) return this.refuse(id, request);
    if (!isPlainCommand(request)) return this.relay(id, request);

    this.withdrawals.set(id, () => this.withdrawals.delete(id));
    void placementOf(this.rpc, request.params).then((placement) => {
      const setting = { placement, shell: this.request.sandbox?.shell, isLocked: this.opened?.isLocked };
      if (this.withdrawals.has(id)) this.relay(id, request, setting);
      else this.refuse(id, request);
    });
  }

  private refuse(id: RequestId, request: ServerRequest): void {
    this.rpc.respond(id, relayOf(request, this.patches).resultOf(noTask));
  }

  private relay(id: RequestId, request: ServerRequest, setting?: Setting): void {
    const { threadId, turnId } = request.params;
    const { ask, resultOf } = relayOf(request, this.patches, setting);
    const respond = (answer: Answer): void => this.rpc.respond(id, resultOf(answer));
    if (this.request.access === 'read' && mayWrite(ask)) return respond({ decision: 'deny' });
    const withdraw = this.turns.ask(ask, (answer) => {
      // Deny a subagent's withdrawn request, or a subagent that outlives the turn would wait for ever.
      if (!answer) return threadId === this.threadId ? undefined : respond(noTask);
      if (answer.decision !== 'deny' || !answer.reason || !turnId) return respond(answer);
      // A denial has no field for a reason. A steer sent just before it reaches the model together with the denial.
      const input = [{ type: 'text', text: `Your request was denied. The reason: ${answer.reason}` }];
      this.rpc.call('turn/steer', { threadId, expectedTurnId: turnId, input }, () => respond(answer));
    });
    this.withdrawals.set(id, withdraw);
  }
}

function mayWrite(ask: Ask): boolean {
  return ask.kind === 'permission' && !(ask.action.type === 'command' && ask.action.isConfined);
}
