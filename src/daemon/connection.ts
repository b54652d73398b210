import type { Socket } from 'node:net';
import type * as z from 'zod';
import { createMessageConnection, ResponseError, SocketMessageReader } from 'vscode-jsonrpc/node';
import type { MessageConnection } from 'vscode-jsonrpc/node';
import { checkMayAsk, type Caller } from '../core/caller.ts';
import type { Inbox } from '../core/inbox/inbox.ts';
import { logFailure } from '../core/log.ts';
import { Refusal } from '../protocol/refusal.ts';
import { requests, type Method, type Params, type Result } from '../protocol/requests.ts';
import { parseArguments } from '../text/schema-issue.ts';
import { PacedWriter } from './paced-writer.ts';
import type { Handlers, Peer } from './peer.ts';
import { batched } from './viewers/batching.ts';

const refusedCode = 1;

export interface Greeting {
  caller: Caller;
  reply: Result<'hello'>;
}

interface Parts {
  handlers: Handlers;
  inbox: Inbox;
  beforeRequest(): Promise<void>;
  isExiting(): boolean;
  greet(hello: Params<'hello'>): Promise<Greeting>;
}

/** One client: who it is, its open requests, its feeds and the inbox rows that it has on lease. */
export class Connection {
  private readonly rpc: MessageConnection;
  private caller?: Caller;
  private isGone = false;
  private readonly requests = new Set<AbortController>();
  private readonly feeds = new Map<string, () => void>();
  private readonly deliveries = new Set<string>();

  constructor(
    private readonly socket: Socket,
    private readonly parts: Parts,
  ) {
    this.rpc = createMessageConnection(new SocketMessageReader(socket), new PacedWriter(socket));
    this.rpc.onRequest(async (method, params, token) => {
      const request = new AbortController();
      if (token.isCancellationRequested) request.abort();
      token.onCancellationRequested(() => request.abort());
      this.requests.add(request);
      try {
        return await this.serve(method, params, request.signal);
      } catch (error) {
        // The database closes before the connections do. Send no reply, so that the client asks the next supervisor.
        if (this.parts.isExiting()) return await new Promise<never>(() => {});
        if (!(error instanceof Refusal)) logFailure(error);
        const refusal = Refusal.from(error);
        return new ResponseError(refusedCode, refusal.message, refusal.toJSON());
      } finally {
        this.requests.delete(request);
      }
    });
    // The stream cannot recover from bytes outside the protocol.
    this.rpc.onError(() => socket.destroy());
    socket.on('close', () => this.leave());
    this.rpc.listen();
  }

  /** A request is open, or its reply has not yet reached whoever asked. */
  get isServing(): boolean {
    return this.requests.size + this.deliveries.size > 0;
  }

  /**
   * The inbox feed does not count: an MCP server keeps it for its whole chat, which must not keep the supervisor up.
   */
  get isViewing(): boolean {
    return [...this.feeds.keys()].some((name) => name !== 'inbox');
  }

  close(): void {
    this.socket.destroy();
  }

  readonly notify: Peer['notify'] = async (name, params) => {
    if (!this.isGone) await this.rpc.sendNotification(name, params).catch(() => void this.socket.destroy());
  };

  private readonly sendTranscript: Peer['sendTranscript'] = batched((updates) =>
    this.notify('transcripts', { updates }),
  );

  private async serve(name: string, input: unknown, signal: AbortSignal): Promise<unknown> {
    const { method, params } = parseRequest(name, input);
    await this.parts.beforeRequest();
    if (method === 'hello') {
      if (this.caller)
        throw new Refusal('invalid_argument', 'This connection has said hello already.', { next: 'Open another.' });
      const { caller, reply } = await this.parts.greet(params as Params<'hello'>);
      this.caller = caller;
      return reply;
    }
    if (!this.caller)
      throw new Refusal('invalid_argument', 'A connection opens with hello.', { next: 'Send hello first.' });
    checkMayAsk(requests[method].who, this.caller);
    if (method === 'acknowledge') this.deliveries.delete((params as Params<'acknowledge'>).delivery);

    const peer: Peer = {
      caller: this.caller,
      signal,
      notify: this.notify,
      sendTranscript: this.sendTranscript,
      setFeed: (feed, stop) => this.setFeed(feed, stop),
    };
    const result = await this.parts.handlers[method](params as never, peer);
    if (result && 'delivery' in result && result.delivery) {
      if (signal.aborted) this.parts.inbox.acknowledge(result.delivery, false);
      else this.deliveries.add(result.delivery);
    }
    return result;
  }

  private setFeed(name: string, stop?: () => void): void {
    this.feeds.get(name)?.();
    this.feeds.delete(name);
    if (stop) this.feeds.set(name, stop);
  }

  private leave(): void {
    this.isGone = true;
    this.rpc.dispose();
    for (const request of this.requests) request.abort();
    for (const name of this.feeds.keys()) this.setFeed(name);
    for (const delivery of this.deliveries) this.parts.inbox.acknowledge(delivery, false);
    this.deliveries.clear();
  }
}

/** An unknown request or field means that the client is from a newer release. */
function parseRequest(name: string, input: unknown): { method: Method; params: unknown } {
  const schema = Object.hasOwn(requests, name) ? (requests[name as Method].params as z.ZodType) : undefined;
  const parsed = schema?.safeParse(input);
  if (!schema || parsed?.error?.issues.some(({ code }) => code === 'unrecognized_keys')) {
    throw new Refusal(
      'upgrade_pending',
      `The running supervisor is older than this client, and does not know this form of "${name}".`,
      {
        next: 'The new version replaces the old supervisor once its tasks have ended. `seatmux stop --force` replaces it now, and interrupts those tasks.',
      },
    );
  }
  return { method: name as Method, params: parsed?.data ?? parseArguments(schema, input) };
}
