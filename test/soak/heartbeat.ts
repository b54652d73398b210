import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '../../src/client/client.ts';
import { Refusal } from '../../src/protocol/refusal.ts';

const pauseMs = 30;
const beats = 5;

/**
 * Measures how far the supervisor has got, so that the audit needs no fixed time limit. It sends one request after
 * another, and each waits in the same database queue as the supervisor's writes. Once the supervisor has answered five
 * of them, it has had time to store any reply that a seat sent before the first, however slow the machine is.
 */
export class Heartbeat {
  /** When each of the last answered requests was sent, oldest first. */
  private readonly sent: number[] = Array(beats).fill(0);

  /** A seat's reply from before this time must be in the database. */
  get storedUntil(): number {
    return this.sent[0];
  }

  async run(client: Client, signal: AbortSignal) {
    while (!signal.aborted) {
      const sentAt = Date.now();
      const reply = await client.requestIfRunning('meeting_cards', { limit: 1 }).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
      if (reply) {
        this.sent.shift();
        this.sent.push(sentAt);
      }
      await delay(pauseMs);
    }
  }
}
