import * as z from 'zod';
import type { Pipes, TurnEnd } from '../../provider.ts';
import { Channel } from '../channel.ts';
import { envelopeSchema, notificationSchema, requestSchema } from './messages.ts';
import type { Notification, RequestId, ServerRequest } from './messages.ts';

type OnReply = (result: unknown, error: string | undefined) => void;

interface Listener {
  notification(notification: Notification): void;
  request(id: RequestId, request: ServerRequest): void;
  broken(outcome: TurnEnd): void;
}

/** JSON-RPC as Codex's app-server speaks it. */
export class Rpc {
  readonly channel: Channel;
  private readonly calls = new Map<RequestId, OnReply | undefined>();
  private callCount = 0;

  constructor(
    pipes: Pipes,
    private readonly listener: Listener,
  ) {
    this.channel = new Channel(pipes, {
      message: (raw) => this.hear(raw),
      broken: (outcome) => listener.broken(outcome),
    });
  }

  /** With a callback, a reply takes effect before the notifications that share its chunk. */
  call(method: string, params: object, onReply?: OnReply): void {
    const id = ++this.callCount;
    this.calls.set(id, onReply);
    this.channel.write({ id, method, params });
  }

  /** Rejects with Codex's own message, or if the reply does not fit `schema`. */
  request<Reply = unknown>(method: string, params: object, schema: z.ZodType<Reply> = z.any()): Promise<Reply> {
    return new Promise((resolve, reject) =>
      this.call(method, params, (result, error) => {
        const reply = schema.safeParse(result);
        if (error === undefined && reply.success) resolve(reply.data);
        else reject(new Error(error ?? `Codex's reply to ${method} could not be read.`));
      }),
    );
  }

  private hear(raw: object): boolean {
    const { id, method, result, error } = envelopeSchema.safeParse(raw).data ?? {};
    if (id === undefined) {
      const notification = notificationSchema.safeParse(raw).data;
      if (notification) this.listener.notification(notification);
    } else if (method !== undefined) {
      const request = requestSchema.safeParse(raw).data;
      if (request) this.listener.request(id, request);
      else this.channel.write({ id, error: { code: -32601, message: `seatmux does not serve ${method}.` } });
    } else {
      this.calls.get(id)?.(result, error?.message);
      return this.calls.delete(id);
    }
    return false;
  }
}
