import { existsSync } from 'node:fs';
import { Refusal } from '../protocol/refusal.ts';
import type { InboxState } from '../protocol/room.ts';
import type { Home } from '../settings/home.ts';
import type { Client } from './client.ts';

/**
 * The pause before a restart, which doubles each time. After an upgrade, the first pause gives the newer client time to
 * start the new supervisor.
 */
const restartMs = { first: 1000, longest: 5 * 60_000 };
/** A connection that lasted this long resets the pause, because the supervisor is not crashing at startup. */
const steadyMs = 60_000;
const pollMs = 2000;

const nothing: InboxState = { notices: [], has_work: false };

/**
 * Follows a boss's inbox between its tool calls, across supervisor restarts. If the supervisor dies while the boss has
 * unfinished work, this class starts a new supervisor, which gets the boss's environment again. With no unfinished
 * work, it waits until another client starts a supervisor.
 */
export class Attendance {
  /** The last state that the supervisor sent. */
  state = nothing;
  /** The supervisor refused `attend`, because it is from an earlier release or the boss is itself a seat. */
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
      this.pollLater(restartMs.first);
    });
  }

  /** Requests the current state, which may be newer than `state`. Returns `state` if no supervisor answers. */
  async current(): Promise<InboxState> {
    const state = await this.client.requestOnce('attend', {}).catch(() => this.state);
    return this.isStopped ? nothing : state;
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  private take(state: InboxState): void {
    // Do not wake a boss for tasks that a forced stop interrupts: its `wait` would start a supervisor again.
    if (this.isStopped) return;
    this.state = state;
    this.onChange();
  }

  private putOffRestart(): void {
    this.restartAt = performance.now() + this.pauseMs;
    this.pauseMs = Math.min(2 * this.pauseMs, restartMs.longest);
  }

  private pollLater(ms: number): void {
    clearTimeout(this.timer);
    if (!this.isClosed) this.timer = setTimeout(() => void this.poll(), ms).unref();
  }

  private async poll(): Promise<void> {
    const { client, home } = this;
    // Do not recreate a home that the person has deleted.
    const isWanted = this.state.has_work && existsSync(home.folder) && !existsSync(home.stopped);
    // Allow some slack, because a timer may fire slightly early.
    const mayStart = isWanted && performance.now() >= this.restartAt - restartMs.first / 2;
    if ((mayStart || existsSync(home.socket)) && (await client.connect(mayStart).catch(() => false))) return;
    if (mayStart) this.putOffRestart();
    this.pollLater(pollMs);
  }
}
