import { randomUUID } from 'node:crypto';
import type { Channel } from '../channel.ts';
import type { ControlResponse } from './messages.ts';

/** Control requests, which travel alongside the conversation in both directions. */
export class Control {
  private readonly waiting = new Map<string, (response: ControlResponse) => void>();

  constructor(private readonly channel: Channel) {}

  /** Never rejects: a request that this release of Claude Code does not know resolves with an `error`. */
  request(subtype: string, fields: object = {}): Promise<ControlResponse> {
    const request_id = randomUUID();
    this.channel.write({ type: 'control_request', request_id, request: { subtype, ...fields } });
    return new Promise((resolve) => this.waiting.set(request_id, resolve));
  }

  hear(response: ControlResponse): void {
    this.waiting.get(response.request_id)?.(response);
    this.waiting.delete(response.request_id);
  }

  respond(request_id: string, response: object): void {
    this.channel.write({ type: 'control_response', response: { request_id, subtype: 'success', response } });
  }

  refuse(request_id: string, error: string): void {
    this.channel.write({ type: 'control_response', response: { request_id, subtype: 'error', error } });
  }
}
