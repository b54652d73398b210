import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import type { Pipes, TurnEnd } from '../../provider.ts';
import { Channel } from '../channel.ts';

const backlog = 256;

/** Stands for `session/update`, which the SDK would parse itself, and print to stderr when it is of a newer kind. */
export const updateMethod = '_seatmux/update';

interface Listener {
  /** An update that had nothing to wait for. */
  update(params: unknown): void;
  broken(outcome: TurnEnd): void;
}

interface Opened {
  channel: Channel;
  stream: Stream;
  /** To be called for each update that comes out of the SDK. */
  noteDelivered: () => void;
}

/** The SDK's own line reader answers a stray line with an error, and cannot quote one that comes for a handshake. */
export function openStream(pipes: Pipes, listener: Listener): Opened {
  // The SDK spends a turn of the event loop on each message. An update skips it when it can overtake nothing:
  // that is, when the last message to go in was an update, and has come out.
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
