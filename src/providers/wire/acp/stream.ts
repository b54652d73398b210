import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import type { Pipes, TurnEnd } from '../../provider.ts';
import { Channel } from '../channel.ts';

const backlog = 256;

/**
 * An alias for `session/update`. Under the real name, the SDK would parse each update and log unknown kinds to stderr.
 */
export const updateMethod = '_seatmux/update';

interface Listener {
  /** Receives an update that bypassed the SDK, because no earlier message was still queued there. */
  update(params: unknown): void;
  broken(outcome: TurnEnd): void;
}

interface Opened {
  channel: Channel;
  stream: Stream;
  /** To be called for each update that comes out of the SDK. */
  noteDelivered: () => void;
}

/**
 * Replaces the SDK's line reader, which answers a stray line with an error,
 * and cannot quote the output of a program that fails the handshake.
 */
export function openStream(pipes: Pipes, listener: Listener): Opened {
  // The SDK spends one event loop tick on each message. An update bypasses the SDK when that cannot reorder messages:
  // the last message given to the SDK was an update, and the SDK has delivered it.
  let updatesInSdk = 0;
  let lastWasUpdate = false;
  let queue: ReadableStreamDefaultController<AnyMessage> | undefined;
  const readable = new ReadableStream<AnyMessage>(
    {
      start: (controller) => void (queue = controller),
      pull: () => void pipes.output.resume(),
      cancel: () => {
        queue = undefined;
        pipes.output.resume();
      },
    },
    { highWaterMark: backlog },
  );
  const channel = new Channel(pipes, {
    message: (message) => {
      if (!('jsonrpc' in message)) return false;
      const isUpdate = 'method' in message && message.method === 'session/update';
      if (isUpdate && queue && lastWasUpdate && updatesInSdk === 0) {
        listener.update('params' in message ? message.params : undefined);
        return true;
      }
      lastWasUpdate = isUpdate;
      if (isUpdate) updatesInSdk++;
      queue?.enqueue((isUpdate ? { ...message, method: updateMethod } : message) as AnyMessage);
      if (queue?.desiredSize === 0) pipes.output.pause();
      return true;
    },
    broken: (outcome) => listener.broken(outcome),
  });
  pipes.output.once('close', () => queue?.close());
  return {
    channel,
    noteDelivered: () => void updatesInSdk--,
    stream: { readable, writable: new WritableStream({ write: (message) => channel.write(message) }) },
  };
}
