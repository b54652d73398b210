import { setTimeout as delay } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { Answer, Ask } from '../../../protocol/prompt.ts';
import type { Outcome, Pipes, SeatEvent, SeatRequest, Thread } from '../../provider.ts';
import { failure } from '../failure.ts';
import { Turns } from '../turns.ts';
import type { Dialect, Link } from './dialect.ts';
import { outcomeOf } from './errors.ts';
import { openSession, type Session } from './handshake.ts';
import { notificationSchema, replySchema, type Reply } from './messages.ts';
import { answerForm, answerPermission, askingLink, type Desk } from './requests.ts';
import { openStream, updateMethod } from './stream.ts';
import { Turn } from './turn.ts';

const cancelAgainMs = 500;

/** The Agent Client Protocol. Its client-side file and terminal capabilities stay off. */
export class AcpThread implements Thread {
  private readonly turns: Turns<Turn>;
  private readonly connection: acp.ClientConnection;
  private readonly opening: Promise<void>;
  private session?: Session;
  private replayed = 0;
  /** The thread's running total, once the agent has given one. */
  private cost?: number;
  /** What that total starts from. After a resume it is unknown. */
  private readonly firstCost?: number;
  private deafness?: Promise<void>;

  private readonly link: Link = {
    request: (method, params) =>
      this.connection.agent.request(method, { sessionId: this.session?.sessionId, ...params }),
    prompt: async (text) =>
      replySchema.parse(await this.link.request('session/prompt', { prompt: [{ type: 'text', text }] })),
  };

  constructor(
    pipes: Pipes,
    request: SeatRequest,
    private readonly emit: (event: SeatEvent) => void,
    private readonly dialect: Dialect = {},
  ) {
    this.firstCost = request.resume === undefined ? 0 : undefined;
    this.turns = new Turns(emit);
    const { channel, stream, noteDelivered } = openStream(pipes, {
      update: (params) => this.onNotification(updateMethod, params),
      broken: (outcome) => this.onBroken(outcome),
    });
    this.connection = this.client(noteDelivered).connect(stream);
    if (dialect.oldest) this.watchForSilentEnd(pipes);
    this.opening = openSession(this.connection.agent, request, dialect, () => this.replayed).then(
      (session) => {
        channel.opened();
        this.session = session;
        emit({ type: 'session', sessionId: session.sessionId, model: session.model });
      },
      (error: unknown) => {
        const context = request.resume === undefined ? '' : `The thread ${request.resume} could not be continued. `;
        if (!this.connection.signal.aborted) this.turns.fail(outcomeOf(error, dialect, 'launch_error', context));
      },
    );
  }

  send(brief: string): void {
    this.begin((turn) => this.play(turn, brief));
  }

  probe(): void {
    this.begin(() => this.turns.finish({ status: 'succeeded' }));
  }

  answer(key: string, answer: Answer): void {
    this.turns.answer(key, answer);
  }

  steer(message: string): void {
    const turn = this.turns.current;
    if (!turn || turn.interrupted) return;
    turn.heldMessage = message;
    this.releaseMessage(turn);
  }

  interrupt(): void {
    const turn = this.turns.current;
    if (!turn?.started || !this.session) return this.turns.finish({ status: 'cancelled' });
    if (turn.interrupted) return;
    turn.interrupted = true;
    const { sessionId } = this.session;
    if (this.dialect.stopsWhenWithdrawn && this.turns.isAsking) this.cancelLater(turn, sessionId);
    else this.cancel(turn, sessionId);
    this.turns.withdrawAll();
  }

  /** An agent that has not begun the work finds nothing to cancel, and then begins. So it is told until it stops. */
  private cancel(turn: Turn, sessionId: string): void {
    if (turn !== this.turns.current || this.connection.signal.aborted) return;
    this.connection.agent.notify('session/cancel', { sessionId }).catch(() => {});
    this.cancelLater(turn, sessionId);
  }

  private cancelLater(turn: Turn, sessionId: string): void {
    setTimeout(() => this.cancel(turn, sessionId), cancelAgainMs).unref();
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

  /** A version from before ACP complains on stderr, which a thread does not see, and ends without a word. */
  private watchForSilentEnd({ output }: Pipes): void {
    const message = 'The CLI ended before its handshake, as a version without ACP does.';
    const fail = (): void => this.onBroken(failure(message, undefined, 'launch_error'));
    output.once('end', fail).once('data', () => output.off('end', fail));
  }

  private onBroken(outcome: Outcome): void {
    const mend = this.dialect.oldest?.mend;
    const mayBeOld = mend !== undefined && outcome.status === 'failed' && outcome.code === 'launch_error';
    this.turns.fail(mayBeOld ? { ...outcome, message: `${outcome.message}\n${mend}` } : outcome);
  }

  private begin(work: (turn: Turn) => Promise<void> | void): void {
    const turn = new Turn(this.emit, this.dialect);
    if (!this.turns.begin(turn)) return;
    Promise.all([this.opening, this.deafness])
      .then(() => this.session && turn === this.turns.current && work(turn))
      .catch((error: unknown) => {
        if (turn !== this.turns.current || this.connection.signal.aborted) return;
        this.finish(turn, outcomeOf(error, this.dialect, 'provider_error'));
      });
  }

  private async play(turn: Turn, brief: string): Promise<void> {
    turn.started = true;
    turn.costBefore = this.cost ?? this.firstCost;
    // ACP has no receipt for a prompt, so the brief counts as taken as it is written.
    this.emit({ type: 'taken' });
    for (let text: string | undefined = brief; text !== undefined;) {
      const reply = await this.exchange(turn, text);
      if (turn !== this.turns.current) return;
      text = turn.followUp(reply);
      if (text === undefined) this.finish(turn, turn.outcome(reply));
    }
  }

  /** Sends one prompt, and resolves with the last reply once all that was steered into it has ended too. */
  private async exchange(turn: Turn, text: string): Promise<Reply> {
    const further: Reply[] = [];
    const reply = await this.link.prompt(text).finally(async () => {
      turn.isUnderWay = false;
      while (turn.steers.length > 0) {
        await Promise.all(turn.steers.splice(0));
        further.push(...((await this.dialect.steering?.settle(this.link)) ?? []));
      }
      turn.isUnderWay = false;
    });
    if (turn === this.turns.current) turn.replied([reply, ...further], this.cost);
    return further.at(-1) ?? reply;
  }

  private finish(turn: Turn, outcome: Outcome): void {
    const { deafAfterCancelMs } = this.dialect;
    if (turn.interrupted && deafAfterCancelMs) this.deafness = delay(deafAfterCancelMs, undefined, { ref: false });
    this.turns.finish(turn.interrupted ? { status: 'cancelled' } : outcome, turn.refusedTools);
  }

  /** A message waits until the agent shows that it is at work: sent sooner, it could overtake the brief. */
  private releaseMessage(turn: Turn): void {
    const { heldMessage } = turn;
    if (heldMessage === undefined || !turn.isUnderWay || turn.interrupted || !this.dialect.steering) return;
    turn.heldMessage = undefined;
    const onTaken = (): void => void (turn === this.turns.current && this.emit({ type: 'steered' }));
    turn.steers.push(this.dialect.steering.send(heldMessage, this.link).then(onTaken, () => {}));
  }

  private onNotification(method: string, params: unknown): void {
    const turn = this.turns.current?.started ? this.turns.current : undefined;
    if (method !== updateMethod) {
      const event = this.dialect.notified?.(method, params);
      if (event && turn) this.emit(event);
      return;
    }
    const { sessionId, update } = notificationSchema.safeParse(params).data ?? {};
    if (!update || (this.session && sessionId !== this.session.sessionId)) return;
    if (update.sessionUpdate.endsWith('_message_chunk')) this.replayed++;
    if (update.sessionUpdate === 'usage_update' && update.cost) this.cost = update.cost.amount;
    const tokens = this.dialect.tokens?.(update);
    if (!turn) return;
    if (tokens) turn.count(tokens, this.cost);
    turn.show(update);
    this.releaseMessage(turn);
  }

  private desk(signal: AbortSignal): Desk {
    const turn = this.turns.current?.started ? this.turns.current : undefined;
    const ask = (asked: Ask): Promise<Answer | undefined> =>
      new Promise((resolve) => {
        if (!turn || turn.interrupted) return resolve(undefined);
        const withdraw = this.turns.ask(asked, resolve);
        // The signal also fires when the pipes close, and then the supervisor reports the exit.
        signal.addEventListener('abort', () => this.connection.signal.aborted || withdraw());
      });
    return { turn, ask, dialect: this.dialect, link: this.link, denialMeta: this.session?.denialMeta };
  }
}
