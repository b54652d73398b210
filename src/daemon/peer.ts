import type { Caller } from '../core/caller.ts';
import type { Method, Params, Result } from '../protocol/requests.ts';
import type { Notifications, TranscriptUpdate } from '../protocol/room.ts';

export interface Peer {
  caller: Caller;
  /** The client cancelled the request, or left. */
  signal: AbortSignal;
  notify: <Name extends keyof Notifications>(name: Name, params: Notifications[Name]) => Promise<void>;
  /** Batches the updates that are due at the same time. */
  sendTranscript: (update: TranscriptUpdate) => Promise<void>;
  /** Replaces the feed of that name. Feeds end with the connection. */
  setFeed: (name: string, stop?: () => void) => void;
}

export type Handlers = {
  [M in Exclude<Method, 'hello'>]: (params: Params<M>, peer: Peer) => Promise<Result<M>> | Result<M>;
};
