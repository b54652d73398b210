import type { Method, Params, Results } from '../protocol/requests.ts';
import type { Notifications, TranscriptUpdate } from '../protocol/room.ts';
import type { Caller } from '../core/caller.ts';

/** What a handler may know and do about the connection that a request came on. */
export interface Peer {
  caller: Caller;
  /** The client cancelled the request, or left. */
  signal: AbortSignal;
  notify<Name extends keyof Notifications>(name: Name, params: Notifications[Name]): Promise<void>;
  /** Updates that are due together travel together. */
  sendTranscript: (update: TranscriptUpdate) => Promise<void>;
  /** Replaces the feed of that name. Feeds end with the connection. */
  setFeed(name: string, stop?: () => void): void;
}

export type Handlers = {
  [M in Exclude<Method, 'hello'>]: (params: Params<M>, peer: Peer) => Promise<Results[M]> | Results[M];
};
