import * as z from 'zod';
import type { Pipes, TurnEnd } from '../provider.ts';
import { Channel } from './channel.ts';
import { optionalText } from './parsing.ts';

export const requestIdSchema = z.union([z.string(), z.number()]);
export type RequestId = z.infer<typeof requestIdSchema>;

const envelopeSchema = z.object({
  id: requestIdSchema.optional(),
  method: z.string().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: optionalText }).optional(),
});

type OnReply = (result: unknown, error: string | undefined) => void;

interface Listener {
  notification(message: object): void;
  request(id: RequestId, method: string, message: object): void;
  broken: (outcome: TurnEnd) => void;
}

/** JSON-RPC without its `jsonrpc` field, as the app-servers of Codex and ZCode speak it. */
export class JsonRpc {
  readonly channel: Channel;
  private readonly calls = new Map<RequestId, OnReply | undefined>();
  private callCount = 0;

  constructor(
    private readonly cliName: string,
    pipes: Pipes,
    private readonly listener: Listener,
  ) {
    this.channel = new Channel(pipes, { message: (raw) => this.hear(raw), broken: listener.broken });
  }

  /** Uses a callback, not a promise, so that a reply is handled before later notifications in the same chunk. */
  call(method: string, params: object, onReply?: OnReply): void {
    const id = ++this.callCount;
    this.calls.set(id, onReply);
    this.channel.write({ id, method, params });
  }

  /** Rejects with the CLI's own message, or if the reply does not fit `schema`. */
  request<Reply = unknown>(method: string, params: object, schema: z.ZodType<Reply> = z.any()): Promise<Reply> {
    return new Promise((resolve, reject) =>
      this.call(method, params, (result, error) => {
        const reply = schema.safeParse(result);
        if (error === undefined && reply.success) resolve(reply.data);
        else reject(new Error(error ?? `${this.cliName}'s reply to ${method} could not be read.`));
      }),
    );
  }

  respond(id: RequestId, result: object): void {
    this.channel.write({ id, result });
  }

  refuseMethod(id: RequestId, method: string): void {
    this.channel.write({ id, error: { code: -32601, message: `seatmux does not serve ${method}.` } });
  }

  private hear(raw: object): boolean {
    const { id, method, result, error } = envelopeSchema.safeParse(raw).data ?? {};
    if (id === undefined) {
      this.listener.notification(raw);
    } else if (method !== undefined) {
      this.listener.request(id, method, raw);
    } else {
      this.calls.get(id)?.(result, error && (error.message ?? `${this.cliName} gave no reason.`));
      return this.calls.delete(id);
    }
    return false;
  }
}
