import type { Socket } from 'node:net';
import type { Method, Params, Result } from '../protocol/requests.ts';
import type { ClientOptions } from './client.ts';
import { patience, reachSupervisor, unlessSilent } from './silence.ts';

/**
 * Sends one request without `Client`, which takes a short-lived process longer to load than the request takes. Never
 * starts a supervisor. Returns undefined if no supervisor runs, or if it refuses or disconnects. Rejects with `Silence`
 * if the supervisor does not answer.
 */
export async function askOnce<M extends Method>(
  { home, install, env }: Omit<ClientOptions, 'caller'>,
  method: M,
  params: Params<M>,
): Promise<Result<M> | undefined> {
  const watch = { home, patienceSeconds: patience.look };
  const socket = await reachSupervisor(watch);
  if (!socket) return undefined;
  const hello = { version: install.version, caller: { kind: 'script' }, pid: process.pid, env };
  const result = exchange(socket, 'hello', hello).then((greeting) =>
    greeting && !greeting.retiring ? exchange(socket, method, params) : undefined,
  );
  return unlessSilent(result, socket, watch).finally(() => socket.destroy());
}

/** A connection with no feed gets no notifications, so the next message is the reply. */
function exchange<M extends Method>(socket: Socket, method: M, params: unknown): Promise<Result<M> | undefined> {
  return new Promise((resolve) => {
    let received = Buffer.alloc(0);
    const read = (more: Buffer): void => {
      received = Buffer.concat([received, more]);
      const [header, length] = /^Content-Length: (\d+)\r\n\r\n/.exec(received.toString('latin1', 0, 40)) ?? [];
      if (!header || received.length < header.length + Number(length)) return;
      socket.off('data', read);
      resolve((JSON.parse(received.toString('utf8', header.length)) as { result?: Result<M> }).result);
    };
    socket.on('data', read).on('close', () => resolve(undefined));
    const body = JSON.stringify({ jsonrpc: '2.0', id: method, method, params });
    socket.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`, (error) => error && resolve(undefined));
  });
}
