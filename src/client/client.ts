import { EventEmitter, once } from 'node:events';
import type { Socket } from 'node:net';
import type { CancellationTokenSource, MessageConnection } from 'vscode-jsonrpc/node';
import { messageOf, Refusal, type RefusalJson } from '../protocol/refusal.ts';
import type { Identity, Method, Params, Result } from '../protocol/requests.ts';
import type { Notifications } from '../protocol/room.ts';
import type { Home } from '../settings/home.ts';
import type { Install } from '../settings/install.ts';
import { patience, reachSupervisor, unlessSilent, type Silence, type Watch } from './silence.ts';

const attempts = 4;
// Time for the reader to parse the replies that arrived just before the socket closed.
const lastRepliesMs = 50;

export interface ClientOptions {
  home: Home;
  install: Install;
  env: NodeJS.ProcessEnv;
  caller: Identity;
  patienceSeconds?: number;
}

interface Link {
  rpc: MessageConnection;
  socket: Socket;
  watch: Watch;
  newSource(): CancellationTokenSource;
}

type ClientEvents = { [Name in keyof Notifications]: [Notifications[Name]] } & {
  connected: [];
  disconnected: [];
  silent: [Silence];
};

/** The client side of the socket. It starts the supervisor, connects and reconnects when a request needs that. */
export class Client extends EventEmitter<ClientEvents> {
  private link?: Link;
  private connecting?: Promise<boolean>;
  private isClosed = false;

  constructor(private readonly options: ClientOptions) {
    super();
  }

  get isConnected(): boolean {
    return this.link !== undefined && !this.link.socket.destroyed;
  }

  /** Resends the request if the connection drops before the reply. A `params` function is called for each attempt. */
  async request<M extends Method>(
    method: M,
    params: Params<M> | (() => Params<M>),
    signal?: AbortSignal,
  ): Promise<Result<M>> {
    for (let attempt = 1; ; attempt++) {
      try {
        // Ping first. A frozen supervisor would run the real request on resuming, long after the caller saw it fail.
        if (this.isConnected) await this.requestOnce('status', {});
        await this.connect(true);
        return await this.requestOnce(method, typeof params === 'function' ? params() : params, signal);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        if (attempt === attempts || this.isClosed || signal?.aborted) {
          throw new Refusal('supervisor_unavailable', `The supervisor does not answer: ${messageOf(error)}`, {
            next: `Try again. If it goes on, ${this.options.home.log} says why.`,
          });
        }
      }
    }
  }

  /** Starts a supervisor if none is running, and settles once it has answered. */
  async ready(): Promise<void> {
    await this.request('status', {});
  }

  /** Never starts a supervisor. Returns undefined if none is running, or if it disconnects before it answers. */
  async requestIfRunning<M extends Method>(method: M, params: Params<M>): Promise<Result<M> | undefined> {
    try {
      await this.connect(false);
      return await this.requestOnce(method, params);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      return undefined;
    }
  }

  /**
   * For requests that are tied to the current connection, such as subscriptions. Never connects or retries. Rejects
   * with a plain `Error` if there is no connection.
   */
  async requestOnce<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    if (!this.link) throw new Error('there is no connection');
    return send(this.link, method, params, signal);
  }

  /** Tries once, and returns whether there is a supervisor now. */
  async connect(mayStart: boolean): Promise<boolean> {
    while (this.connecting) await this.connecting.catch(() => {});
    if (this.isConnected) return true;
    this.connecting = this.open(mayStart).finally(() => (this.connecting = undefined));
    return this.connecting;
  }

  close(): void {
    this.isClosed = true;
    this.link?.socket.end().unref();
  }

  private async open(mayStart: boolean): Promise<boolean> {
    const { home, install, env, caller, patienceSeconds = patience.work } = this.options;
    if (this.isClosed) return false;
    const watch: Watch = { home, patienceSeconds, onSilence: (silence) => this.emit('silent', silence) };
    let socket = await reachSupervisor(watch);
    if (!socket && mayStart) {
      await (await import('./start-supervisor.ts')).startSupervisor(home, install, env);
      socket = await reachSupervisor(watch);
    }
    if (!socket) return false;

    const link = await this.listenTo(socket, watch);
    const hello = { version: install.version, caller, pid: process.pid, env: { ...env } as Record<string, string> };
    const { retiring } = await send(link, 'hello', hello).catch((error: unknown) => {
      link.socket.destroy();
      throw error;
    });
    if (retiring || this.isClosed) {
      if (!socket.closed) await once(socket.end(), 'close');
      return this.open(mayStart);
    }
    this.link = link;
    this.emit('connected');
    return true;
  }

  private async listenTo(socket: Socket, watch: Watch): Promise<Link> {
    // Loaded lazily, because the MCP server does not need this library to list its tools.
    const library = await import('vscode-jsonrpc/node');
    const [reader, writer] = [new library.SocketMessageReader(socket), new library.SocketMessageWriter(socket)];
    const rpc = library.createMessageConnection(reader, writer);
    const link = { rpc, socket, watch, newSource: () => new library.CancellationTokenSource() };
    rpc.onNotification((name, params) => void (this as EventEmitter).emit(name, params));
    socket.on('close', () => {
      setTimeout(
        () => {
          rpc.dispose();
          if (this.link !== link) return;
          this.link = undefined;
          if (!this.isClosed) this.emit('disconnected');
        },
        this.isClosed ? 0 : lastRepliesMs,
      );
    });
    rpc.listen();
    return link;
  }
}

async function send<M extends Method>(
  link: Link,
  method: M,
  params: Params<M>,
  signal?: AbortSignal,
): Promise<Result<M>> {
  const { rpc, socket, watch } = link;
  const source = link.newSource();
  const cancel = (): void => source.cancel();
  signal?.addEventListener('abort', cancel);
  try {
    const reply = rpc.sendRequest<Result<M>>(method, params, source.token);
    if (signal?.aborted) cancel();
    return await unlessSilent(reply, socket, watch, () => void ping(rpc));
  } catch (error) {
    if (error instanceof Refusal) {
      // Keep the connection, because a silent supervisor may recover.
      cancel();
      throw error;
    }
    const { data } = error as { data?: RefusalJson };
    if (data?.error) throw Refusal.fromJSON(data);
    socket.destroy();
    throw error;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}

/** Ignores errors: any reply is a sign of life, and the waiting request notices a closed connection. */
async function ping(rpc: MessageConnection): Promise<void> {
  try {
    await rpc.sendRequest('status', {});
  } catch {
    return;
  }
}
