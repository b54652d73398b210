import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { logFailure } from '../core/log.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Result } from '../protocol/requests.ts';
import type { Connection } from './connection.ts';
import type { Supervisor } from './supervisor.ts';

const idleMs = 60_000;
const checkMs = 5000;
const lastRepliesMs = 1000;

interface Parts {
  supervisor: Pick<Supervisor, 'tasks' | 'pool' | 'lifecycle' | 'flows' | 'screens' | 'events' | 'machines' | 'unread'>;
  connections: Set<Pick<Connection, 'isServing' | 'isViewing' | 'notify'>>;
  socketPath: string;
  stopListening(): void;
  exit(): Promise<void>;
}

/** When and how the supervisor ends: idle, stopped, or replaced by a newer release. */
export class Lifetime {
  private lastBusy = performance.now();
  private isOutdated = false;
  private ended?: Promise<string[]>;

  constructor(private readonly parts: Parts) {
    setInterval(() => this.check(), checkMs);
    const onChange = (): void => {
      this.touch();
      if (this.isOutdated) this.retire();
    };
    parts.supervisor.events.on('flows_idle', onChange).on('screens', onChange);
  }

  touch(): void {
    this.lastBusy = performance.now();
  }

  /** Call it when a newer client connects. Returns whether this supervisor exits now. */
  retire(): boolean {
    this.isOutdated = true;
    if (this.unfinished().length > 0 || this.parts.supervisor.flows.isBusy) return false;
    void this.end();
    return true;
  }

  async stop(force: boolean): Promise<Result<'stop'>> {
    if (!force) await this.parts.supervisor.flows.settled();
    const live = this.unfinished();
    if (live.length > 0 && !force) {
      throw new Refusal('tasks_running', `These have not ended:\n${live.join('\n')}`, {
        next: 'Wait for them, end them, or use `seatmux stop --force` to interrupt them.',
      });
    }
    return { interrupted: await this.announceAndEnd() };
  }

  /** Settles once no seat is left. The process exits after the last replies are sent. */
  end(isAsked = false): Promise<string[]> {
    if (!this.ended) {
      this.ended = this.endWork(isAsked);
      void this.ended.catch(logFailure).then(() => this.exit());
    }
    return this.ended;
  }

  /** Notifies the clients first, so that no client mistakes the exit for a crash and starts a new supervisor. */
  private announceAndEnd(): Promise<string[]> {
    for (const connection of this.parts.connections) void connection.notify('stopping', {});
    return this.end(true);
  }

  private unfinished(): string[] {
    const { tasks, flows, screens } = this.parts.supervisor;
    return [
      ...tasks.liveRecords.map(
        ({ id, owner, provider, title }) => `${tasks.heads.get(owner?.flow ?? '')?.id ?? id} (${provider}: ${title})`,
      ),
      ...flows.unfinished,
      ...screens.unfinished,
    ];
  }

  private async endWork(isAsked: boolean): Promise<string[]> {
    const { tasks, pool, lifecycle, flows, screens, machines, unread } = this.parts.supervisor;
    this.parts.stopListening();
    lifecycle.isClosed = true;
    const ids = [...tasks.live.keys()];
    await Promise.all([...ids.map((id) => tasks.stop(id, { status: 'interrupted', isAsked })), screens.closeAll()]);
    await flows.settled();
    await Promise.all([pool.closeAll(), tasks.storeUnsaved().catch(logFailure)]);
    await Promise.all([machines.disconnect(), unread.close()]);
    return ids;
  }

  private async exit(): Promise<void> {
    const deadline = performance.now() + lastRepliesMs;
    do await delay(20);
    while ([...this.parts.connections].some(({ isServing }) => isServing) && performance.now() < deadline);
    await this.parts.exit();
  }

  private check(): void {
    const { supervisor, connections, socketPath } = this.parts;
    const { tasks, flows, pool } = supervisor;
    const hasClients = [...connections].some(({ isServing, isViewing }) => isServing || isViewing);
    const hasTimers = flows.open.some(({ wake_at }) => wake_at !== undefined);
    // A waiting pipeline's environment is never stored, so exiting would lose it.
    const hasEnvironments = flows.open.some(({ id, caller }) => caller && tasks.heads.has(id));
    if (hasClients || hasTimers || hasEnvironments || flows.isBusy || this.unfinished().length > 0 || pool.size > 0)
      this.touch();
    // Stay up while the only copy of a result is in memory.
    tasks.storeUnsaved().then(
      () => flows.retry(),
      () => this.touch(),
    );
    if (performance.now() - this.lastBusy > idleMs) void this.announceAndEnd();
    // A supervisor whose socket was deleted is unreachable, and its lock would keep a successor out.
    else if (!existsSync(socketPath)) void this.end();
  }
}
