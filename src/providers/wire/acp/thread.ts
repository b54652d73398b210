import { setTimeout as delay } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { Answer, Ask } from '../../../protocol/prompt.ts';
import type { CliModel, Image, Pipes, SeatEvent, SeatRequest, SlashCommand, TurnEnd } from '../../provider.ts';
import { failure, takesNoImages } from '../failure.ts';
import { sentAsText } from '../slash-command.ts';
import { WireThread } from '../wire-thread.ts';
import { Commands } from './commands.ts';
import type { Dialect, Link, News } from './dialect.ts';
import { outcomeOf } from './errors.ts';
import { CannotFork, openSession, type Session } from './handshake.ts';
import { notificationSchema, replySchema, type Reply } from './messages.ts';
import { modelsIn } from './models.ts';
import { answerForm, answerPermission, askingLink, type Desk } from './requests.ts';
import { openStream, updateMethod } from './stream.ts';
import { Turn } from './turn.ts';

const cancelAgainMs = 500;

/** The Agent Client Protocol. Its client-side file and terminal capabilities stay off. */
export class AcpThread extends WireThread<Turn> {
  private readonly connection: acp.ClientConnection;
  private readonly opening: Promise<void>;
  private readonly commands: Commands;
  private session?: Session;
  private replayed = 0;
  /** The thread's running cost, once the agent has reported one. */
  private cost?: number;
  /** The cost when this process opened the thread. Unknown after a resume or a fork. */
  private readonly firstCost?: number;
  private pauseAfterCancel?: Promise<void>;

  private readonly link: Link = {
    sessionId: () => this.session?.sessionId,
    notify: (method, params) =>
      void this.connection.agent.notify(method, { sessionId: this.session?.sessionId, ...params }).catch(() => {}),
    request: (method, params) =>
      this.connection.agent.request(method, { sessionId: this.session?.sessionId, ...params }),
    prompt: async (text, images = []) => {
      const prompt = [{ type: 'text', text }, ...images.map((image) => ({ type: 'image', ...image }))];
      return replySchema.parse(await this.link.request('session/prompt', { prompt, _meta: this.dialect.promptMeta }));
    },
  };

  constructor(
    pipes: Pipes,
    request: SeatRequest,
    emit: (event: SeatEvent) => void,
    private readonly dialect: Dialect = {},
  ) {
    super(emit);
    const earlier = request.resume ?? request.forkOf?.sessionId;
    this.firstCost = earlier === undefined ? 0 : undefined;
    this.commands = new Commands(request, dialect.commands);
    const { channel, stream, noteDelivered } = openStream(pipes, {
      update: (params) => this.onNotification(updateMethod, params),
      broken: (outcome) => this.onBroken(outcome),
    });
    this.connection = this.client(noteDelivered).connect(stream);
    if (dialect.oldest && !dialect.oldest.olderHaveAcp) this.watchForSilentEnd(pipes);
    this.opening = openSession(this.connection.agent, request, dialect, () => this.replayed).then(
      (session) => {
        channel.opened();
        this.session = session;
        emit({ type: 'session', sessionId: session.sessionId, model: session.model });
      },
      (error: unknown) => {
        const verb = request.forkOf ? 'forked' : 'continued';
        const context = earlier === undefined ? '' : `The thread ${earlier} could not be ${verb}. `;
        const code = error instanceof CannotFork ? 'unsupported' : 'launch_error';
        if (!this.connection.signal.aborted) this.turns.fail(outcomeOf(error, dialect, code, context));
      },
    );
  }

  send(brief?: string, command?: SlashCommand, images: Image[] = []): void {
    const turn = new Turn(this.emit, this.dialect);
    if (!this.turns.begin(turn)) return;
    this.start(turn, brief, command, images).catch((error: unknown) => {
      if (turn !== this.turns.current || this.connection.signal.aborted) return;
      this.finish(turn, outcomeOf(error, this.dialect, 'provider_error'));
    });
  }

  steer(message: string): void {
    const turn = this.turns.current;
    if (!turn || turn.interrupted) return;
    turn.waitingSteer = message;
    this.sendSteer(turn);
  }

  interrupt(): void {
    const turn = this.turns.current;
    if (!turn?.started || !this.session) return this.turns.finish({ status: 'cancelled' });
    if (turn.interrupted) return;
    turn.interrupted = true;
    if (this.dialect.stopsWhenWithdrawn && this.turns.isAsking) this.cancelLater(turn);
    else this.cancel(turn);
    this.turns.withdrawAll();
  }

  models(): Promise<CliModel[]> {
    return Promise.resolve(this.session ? modelsIn(this.session.settings, this.dialect) : []);
  }

  async discard(): Promise<void> {
    if (this.session?.deleteMethod) await this.link.request(this.session.deleteMethod);
  }

  /**
   * An agent that has not yet started work ignores a cancel, and then starts.
   * So the cancel repeats until the turn ends.
   */
  private cancel(turn: Turn): void {
    if (turn !== this.turns.current || this.connection.signal.aborted) return;
    this.link.notify('session/cancel');
    this.cancelLater(turn);
  }

  private cancelLater(turn: Turn): void {
    setTimeout(() => this.cancel(turn), cancelAgainMs).unref();
  }

  private client(noteDelivered: () => void): ReturnType<typeof acp.client> {
    const client = acp
      .client({ name: 'seatmux' })
      .onNotification('*', ({ method, params }) => {
        if (method === updateMethod) noteDelivered();
        this.onNotification(method, params);
      })
      .onRequest('session/request_permission', ({ params, signal }) => answerPermission(params, this.desk(signal)))
      .onRequest('elicitation/create', ({ params, signal }) => answerForm(params, this.desk(signal)));
    for (const [method, handle] of Object.entries(this.dialect.requests ?? {})) {
      client.onRequest(method, z.unknown(), ({ params, signal }) => handle(params, askingLink(this.desk(signal))));
    }
    return client;
  }

  /** A version without ACP prints an error to stderr, which a thread does not see, and exits with no other output. */
  private watchForSilentEnd({ output }: Pipes): void {
    const message = 'The CLI exited before its handshake, so it may be a version without ACP.';
    const fail = (): void => this.onBroken(failure(message, undefined, 'launch_error'));
    output.once('end', fail).once('data', () => output.off('end', fail));
  }

  private onBroken(outcome: TurnEnd): void {
    const advice = this.dialect.oldest?.advice;
    const mayBeOld = advice !== undefined && outcome.status === 'failed' && outcome.code === 'launch_error';
    this.turns.fail(mayBeOld ? { ...outcome, message: `${outcome.message}\n${advice}` } : outcome);
  }

  private async start(
    turn: Turn,
    brief: string | undefined,
    command: SlashCommand | undefined,
    images: Image[],
  ): Promise<void> {
    await Promise.all([this.opening, this.pauseAfterCancel]);
    if (!this.session || turn !== this.turns.current) return;
    if (brief === undefined) return this.turns.finish({ status: 'succeeded' });
    if (images.length > 0 && !this.session.takesImages)
      return this.turns.finish(takesNoImages(this.session.model ?? 'This agent'));
    if (!command) return this.play(turn, brief, images);
    const verdict = await this.commands.judge(command);
    if (turn !== this.turns.current) return;
    if (typeof verdict === 'object') return this.finish(turn, verdict);
    if (verdict === 'unknown') this.emit(sentAsText(command));
    return this.play(turn, verdict === 'run' ? command.line : brief);
  }

  private async play(turn: Turn, brief: string, images: Image[] = []): Promise<void> {
    turn.started = true;
    turn.costBefore = this.cost ?? this.firstCost;
    // ACP does not acknowledge a `session/prompt`, so the brief counts as taken once it is written.
    this.emit({ type: 'taken' });
    for (let text: string | undefined = brief; text !== undefined; images = []) {
      const reply = await this.exchange(turn, text, images);
      if (turn !== this.turns.current) return;
      text = turn.followUp(reply);
      if (text === undefined) this.finish(turn, turn.outcome(reply));
    }
  }

  /** Sends one `session/prompt`. Resolves with the last reply, once the work of any steers has ended too. */
  private async exchange(turn: Turn, text: string, images: Image[]): Promise<Reply> {
    const further: Reply[] = [];
    const replied = Promise.race([this.link.prompt(text, images), this.dialect.dropped?.() ?? []].flat());
    const reply = await replied.finally(async () => {
      turn.isUnderWay = false;
      const first = await replied.catch(() => undefined);
      do {
        await Promise.all(turn.steers.splice(0));
        further.push(...((await this.dialect.settle?.(this.link, first)) ?? []));
      } while (turn.steers.length > 0);
      turn.isUnderWay = false;
    });
    if (turn === this.turns.current) turn.replied([reply, ...further], this.cost);
    return further.at(-1) ?? reply;
  }

  private finish(turn: Turn, outcome: TurnEnd): void {
    const { deafAfterCancelMs } = this.dialect;
    if (turn.interrupted && deafAfterCancelMs)
      this.pauseAfterCancel = delay(deafAfterCancelMs, undefined, { ref: false });
    this.turns.finish(turn.interrupted ? { status: 'cancelled' } : (turn.refusal ?? outcome), turn.refusedTools);
  }

  /** A steer waits until the agent has shown some work. Sent sooner, it could overtake the brief. */
  private sendSteer(turn: Turn): void {
    const { waitingSteer } = turn;
    if (waitingSteer === undefined || !turn.isUnderWay || turn.interrupted || !this.dialect.steer) return;
    turn.waitingSteer = undefined;
    const onTaken = (): void => void (turn === this.turns.current && this.emit({ type: 'steered' }));
    turn.steers.push(this.dialect.steer(waitingSteer, this.link).then(onTaken, () => {}));
  }

  private get startedTurn(): Turn | undefined {
    return this.turns.current?.started ? this.turns.current : undefined;
  }

  private onNotification(method: string, params: unknown): void {
    const turn = this.startedTurn;
    if (method !== updateMethod)
      return this.onNews(this.dialect.notified?.(method, params, askingLink(this.desk())), turn);
    const { sessionId, update: sent } = notificationSchema.safeParse(params).data ?? {};
    if (!sent) return;
    const update = this.dialect.restate?.(sent) ?? sent;
    if (this.session && sessionId !== this.session.sessionId) return turn?.showSubagent(update);
    if (update.sessionUpdate === 'available_commands_update')
      return this.commands.offer(update.availableCommands ?? []);
    if (update.sessionUpdate.endsWith('_message_chunk')) this.replayed++;
    if (update.sessionUpdate === 'usage_update' && update.cost) this.cost = update.cost.amount;
    this.onNews(this.dialect.updated?.(update) ?? undefined, turn);
    const tokens = this.dialect.tokens?.(update);
    if (!turn) return;
    if (tokens) turn.count(tokens, this.cost);
    else if (update.sessionUpdate === 'usage_update') turn.noteCost(this.cost);
    turn.show(update);
    this.sendSteer(turn);
  }

  private onNews(news: News | undefined, turn: Turn | undefined): void {
    if (!news) return;
    // Cancel a turn that starts between tasks: no task would show its work or answer its requests.
    if (!turn) return news.type === 'woke' ? this.link.notify('session/cancel') : undefined;
    if (news.type === 'answered' || news.type === 'woke') turn.answer.keep();
    else if (news.type === 'refused') turn.refusal = news.outcome;
    else if (news.type === 'called') turn.countCall(news.usage);
    else this.emit(news);
    if (news.type === 'called' && news.context) this.emit({ type: 'context', ...news.context });
  }

  private desk(signal?: AbortSignal): Desk {
    const turn = this.startedTurn;
    const ask = (asked: Ask, limitMs?: number): Promise<Answer | undefined> =>
      new Promise((resolve) => {
        if (!turn || turn.interrupted) return resolve(undefined);
        const withdraw = this.turns.ask(asked, resolve);
        if (limitMs !== undefined) setTimeout(withdraw, limitMs).unref();
        // The signal also fires when the pipes close, and then the supervisor reports the exit.
        signal?.addEventListener('abort', () => this.connection.signal.aborted || withdraw());
      });
    return { turn, ask, dialect: this.dialect, link: this.link, denialMeta: this.session?.denialMeta };
  }
}
