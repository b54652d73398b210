import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '../../client/client.ts';
import type { EventPage } from '../../protocol/events.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { safeLine } from '../../text/safe-text.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode } from '../context.ts';

const retryMs = 500;

/** Requests a page only after the previous one is written, so that a slow reader does not fill memory. */
export async function events(context: Context, { since, follow }: { since?: string; follow?: boolean }): ExitCode {
  const client = connect(context);
  const pageAfter = follow ? follower(client, context) : (since: string) => client.request('events', { since });
  for (let page = await client.request('events', { since }); ; page = await pageAfter(page.cursor)) {
    if (page.events.length === 0 && !follow) return;
    const lines = page.events.map((event) => `${JSON.stringify(event)}\n`).join('');
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) =>
      context.stdout.write(lines, resolve),
    );
    // A reader that closes the pipe early, as `head` does, is not a failure. A full disk is.
    if (error?.code === 'EPIPE' || error?.code === 'ECONNRESET') return;
    if (error)
      throw new Refusal('internal_error', `The events could not be written: ${error.message}`, {
        next: 'To resume, give --since the cursor of the last complete line.',
      });
  }
}

/** Waits for the next page, and reconnects if needed. Restarts a supervisor that died, but not one that was stopped. */
function follower(client: Client, { stderr }: Context): (since: string) => Promise<EventPage> {
  let wasStopped = false;
  client.on('stopping', () => (wasStopped = true)).on('connected', () => (wasStopped = false));
  return async (since) => {
    for (let hasTold = false; ; await delay(retryMs)) {
      try {
        if (await client.connect(!wasStopped)) return await client.requestOnce('events', { since, follow: true });
      } catch (error) {
        if (!(error instanceof Refusal) || (wasStopped && error.code === 'internal_error')) continue;
        if (error.code !== 'supervisor_unavailable') throw error;
        if (!hasTold) stderr.write(`${safeLine(error.message)} Still trying.\n`);
        hasTold = true;
      }
    }
  };
}
