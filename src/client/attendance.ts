import { existsSync } from 'node:fs';
import { Refusal } from '../protocol/refusal.ts';
import type { InboxState } from '../protocol/room.ts';
import type { Home } from '../settings/home.ts';
import type { Client } from './client.ts';

/** The first pause lets the client that caused an upgrade start the new supervisor. Each further one is twice as long. */
const restartMs = { first: 1000, longest: 5 * 60_000 };
/** A supervisor that lasted this long was not failing as it started. */
const steadyMs = 60_000;
const lookMs = 2000;

const nothing: InboxState = { notices: [], has_work: false };

/**
 * Follows a boss's inbox between its calls, across supervisors. If the supervisor dies while the boss has unfinished
 * work, this starts the next, which gets the boss's environment again. Otherwise it waits until another client does.
 */
export class Attendance {
  /** As last heard. */
  state = nothing;
  /** The supervisor is of an earlier release, or the boss is itself a seat. */
  isRefused = false;
  private isStopped = false;
  private isClosed = false;
  private pauseMs = restartMs.first;
  private restartAt = 0;
  private connectedAt = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly client: Client,
    private readonly home: Home,
    private readonly onChange: () => void,
  ) {
    client.on('inbox', (state) => this.take(state));
    client.on('stopping', () => {
      this.take(nothing);
      this.isStopped = true;
    });
    client.on('connected', () => {
      clearTimeout(this.timer);
      [this.isStopped, this.isRefused, this.connectedAt] = [false, false, performance.now()];
      client.requestOnce('attend', {}).catch((error: unknown) => {
        if (error instanceof Refusal && error.code !== 'supervisor_unavailable') this.isRefused = true;
      });
    });
    client.on('disconnected', () => {
      if (performance.now() - this.connectedAt >= steadyMs) this.pauseMs = restartMs.first;
      this.putOffRestart();
      this.lookLater(restartMs.first);
    });
  }

  /** The state now, which a notification may not have brought yet. With no supervisor, it is the last one heard. */
  async current(): Promise<InboxState> {
    const state = await this.client.requestOnce('attend', {}).catch(() => this.state);
    return this.isStopped ? nothing : state;
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  private take(state: InboxState): void {
    // What a forced stop interrupts is no reason to wake a boss, whose `wait` would start a supervisor again.
    if (this.isStopped) return;
    this.state = state;
    this.onChange();
  }

  private putOffRestart(): void {
    this.restartAt = performance.now() + this.pauseMs;
    this.pauseMs = Math.min(2 * this.pauseMs, restartMs.longest);
  }

  private lookLater(ms: number): void {
    clearTimeout(this.timer);
    if (!this.isClosed) this.timer = setTimeout(() => void this.look(), ms).unref();
  }

  private async look(): Promise<void> {
    const { client, home } = this;
    // A home that the person has deleted is not made again behind their back.
    const isWanted = this.state.has_work && existsSync(home.folder) && !existsSync(home.stopped);
    // A timer may fire a little before its time.
    const mayStart = isWanted && performance.now() >= this.restartAt - restartMs.first / 2;
    if ((mayStart || existsSync(home.socket)) && (await client.connect(mayStart).catch(() => false))) return;
    if (mayStart) this.putOffRestart();
    this.lookLater(lookMs);
  }
}
