import type { WaitReply } from '../protocol/replies.ts';
import type { Delivered, Params } from '../protocol/requests.ts';
import type { Client } from './client.ts';

/** A wait that is resent after a reconnect keeps its original deadline. */
export function waitOnce(client: Client, params: Params<'wait'>, signal?: AbortSignal): Promise<Delivered<WaitReply>> {
  const deadline = performance.now() + params.wait_seconds * 1000;
  const secondsLeft = (): number =>
    Math.min(params.wait_seconds, Math.max(0.001, (deadline - performance.now()) / 1000));
  return client.request('wait', () => ({ ...params, wait_seconds: secondsLeft() }), signal);
}

/** Ignores errors: without an acknowledgement the supervisor delivers again, so nothing is lost. */
export async function acknowledge(client: Client, delivery: string | undefined, received: boolean): Promise<void> {
  if (delivery) await client.requestOnce('acknowledge', { delivery, received }).catch(() => {});
}
