import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../protocol/refusal.ts';
import type { Results } from '../protocol/requests.ts';
import { logFailure } from '../core/log.ts';
import type { Supervisor } from './supervisor.ts';
import type { Connection } from './connection.ts';

const idleMs = 60_000;
const checkMs = 5000;
const lastRepliesMs = 1000;

interface Parts {
  supervisor: Pick<Supervisor, 'tasks' | 'pool' | 'runner' | 'rounds' | 'screens' | 'events' | 'machines'>;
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
    parts.supervisor.events.on('task', onChange).on('meeting', onChange).on('screens', onChange);
  }

  touch(): void {
    this.lastBusy = performance.now();
  }

  /** A newer release has called. Returns whether this one is making way now. */
  retire(): boolean {
    this.isOutdated = true;
    if (this.unfinished().length > 0) return false;
    void this.end();
    return true;
  }

  async stop(force: boolean): Promise<Results['stop']> {
    const live = this.unfinished();
    if (live.length > 0 && !force) {
      throw new Refusal('tasks_running', `These have not ended:\n${live.join('\n')}`, {
        next: 'Wait for them, end them, or use `seatmux stop --force` to interrupt them.',
      });
    }
    for (const connection of this.parts.connections) void connection.notify('stopping', {});
    return { interrupted: await this.end() };
  }

  /** Settles once no seat is left. The process exits when the last replies are out. */
  end(): Promise<string[]> {
    if (!this.ended) {
      this.ended = this.endWork();
      void this.ended.catch(logFailure).then(() => this.exit());
    }
    return this.ended;
  }

  /** A round that only waits for a review survives a restart whole. */
  private unfinished(): string[] {
    const { tasks, rounds, screens } = this.parts.supervisor;
    return [
      ...[...tasks.live.values()].map(({ record }) => `${record.id} (${record.provider}: ${record.title})`),
      ...rounds.underWay.map(({ id }) => `${id} (a round of a meeting)`),
      ...screens.unfinished,
    ];
  }

  private async endWork(): Promise<string[]> {
    const { tasks, pool, runner, rounds, screens, machines } = this.parts.supervisor;
    this.parts.stopListening();
    runner.close();
    rounds.close();
    const ids = [...tasks.live.keys()];
    await Promise.all([...ids.map((id) => tasks.stop(id, { status: 'interrupted' })), screens.closeAll()]);
    await rounds.drain();
    await Promise.all([pool.closeAll(), tasks.storeUnsaved()]);
    await machines.disconnect();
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
    const hasClients = [...connections].some(({ isServing, isViewing }) => isServing || isViewing);
    if (hasClients || this.unfinished().length > 0 || supervisor.pool.size > 0) this.touch();
    // It stays for as long as it holds the only copy of a result.
    void supervisor.tasks.storeUnsaved().then((isDone) => isDone || this.touch());
    // With its socket deleted nobody can reach it, and its lock would keep a successor out.
    if (performance.now() - this.lastBusy > idleMs || !existsSync(socketPath)) void this.end();
  }
}
