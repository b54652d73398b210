import { EventEmitter, once } from 'node:events';
import type { Socket } from 'node:net';
import type { CancellationTokenSource, MessageConnection } from 'vscode-jsonrpc/node';
import { tryConnect } from '../process/socket-path.ts';
import { messageOf, Refusal, type RefusalJson } from '../protocol/refusal.ts';
import type { Identity, Method, Params, Results } from '../protocol/requests.ts';
import type { Notifications } from '../protocol/room.ts';
import type { Home } from '../settings/home.ts';
import type { Install } from '../settings/install.ts';

const attempts = 4;
// Replies that came just before the socket closed are still on their way through the reader.
const lastRepliesMs = 50;

export interface ClientOptions {
  home: Home;
  install: Install;
  env: NodeJS.ProcessEnv;
  caller: Identity;
}

interface Link {
  rpc: MessageConnection;
  socket: Socket;
  newSource(): CancellationTokenSource;
}

type ClientEvents = { [Name in keyof Notifications]: [Notifications[Name]] } & { connected: []; disconnected: [] };

/** The socket's near end. It starts the supervisor, connects and reconnects when a request needs it to. */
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

  /** A request that a lost supervisor left unanswered is sent again, with `params` made anew if it is a function. */
  async request<M extends Method>(
    method: M,
    params: Params<M> | (() => Params<M>),
    signal?: AbortSignal,
  ): Promise<Results[M]> {
    for (let attempt = 1; ; attempt++) {
      try {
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

  /** Starts no supervisor. Undefined when there is none, or it left before it answered. */
  async requestIfRunning<M extends Method>(method: M, params: Params<M>): Promise<Results[M] | undefined> {
    try {
      await this.connect(false);
      return await this.requestOnce(method, params);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      return undefined;
    }
  }

  /** For what only means something on this connection. It starts nothing, and rejects with a plain error when there is none. */
  async requestOnce<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Results[M]> {
    if (!this.link) throw new Error('there is no connection');
    return send(this.link, method, params, signal);
  }

  /** Returns whether there is a supervisor now. */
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
    const { home, install, env, caller } = this.options;
    if (this.isClosed) return false;
    let socket = await tryConnect(home.socket);
    if (!socket && mayStart) {
      await (await import('./start-supervisor.ts')).startSupervisor(home, install, env);
      socket = await tryConnect(home.socket);
    }
    if (!socket) return false;

    const link = await this.listenTo(socket);
    const hello = { version: install.version, caller, pid: process.pid, env: { ...env } as Record<string, string> };
    const { retiring } = await send(link, 'hello', hello);
    if (retiring || this.isClosed) {
      if (!socket.closed) await once(socket.end(), 'close');
      return this.open(mayStart);
    }
    this.link = link;
    this.emit('connected');
    return true;
  }

  private async listenTo(socket: Socket): Promise<Link> {
    // A front lists its tools without it.
    const library = await import('vscode-jsonrpc/node');
    const [reader, writer] = [new library.SocketMessageReader(socket), new library.SocketMessageWriter(socket)];
    const rpc = library.createMessageConnection(reader, writer);
    const link = { rpc, socket, newSource: () => new library.CancellationTokenSource() };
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
): Promise<Results[M]> {
  const { rpc, socket } = link;
  const source = link.newSource();
  const cancel = (): void => source.cancel();
  signal?.addEventListener('abort', cancel);
  try {
    const reply = rpc.sendRequest<Results[M]>(method, params, source.token);
    if (signal?.aborted) cancel();
    return await reply;
  } catch (error) {
    const { data } = error as { data?: RefusalJson };
    if (data?.error) throw Refusal.fromJSON(data);
    socket.destroy();
    throw error;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}
