import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Allowed } from '../../protocol/alert.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { clockTime } from '../../text/days.ts';
import { costOf } from '../../text/dollars.ts';
import { shortDuration } from '../../text/duration.ts';
import { t } from '../../text/words.ts';
import { keyFor } from '../input/key-table.ts';
import type { Room } from '../room.ts';

const awayMs = 5 * 60_000;

/** What has happened since the person was last away. */
export class Away {
  allowed: Allowed[] = [];
  /** When the person last left. It keeps its value after they return, until their next absence. */
  since?: number;
  private readonly presence: Presence;
  private timer?: NodeJS.Timeout;

  constructor(private readonly room: Room) {
    this.presence = new Presence(join(dirname(room.settings.path), 'last-seen'));
    const { lastSeen } = this.presence;
    if (lastSeen > 0 && Date.now() - lastSeen >= awayMs) this.since = lastSeen;
    this.noteKey();
  }

  /** A pipeline counts once, by its head. */
  get ended(): TaskCard[] {
    const { since = Infinity } = this;
    return [...this.room.state.tasks.values()].filter(({ ended_at = 0, part_of }) => !part_of && ended_at >= since);
  }

  get hasNews(): boolean {
    return this.allowed.length + this.ended.length > 0;
  }

  /** A note on how many prompts the boss allowed. The list of seats already shows everything else that happened. */
  get note(): string | undefined {
    const count = this.allowed.length;
    return count > 0 ? `${keyFor('room.away')} ${t('the boss allowed {count}', { count })}` : undefined;
  }

  /** Such as `Since 14:05 (2h, $3.10)`. The cost is that of the tasks that have run since. */
  titleAt(now: number): string | undefined {
    const { since, room } = this;
    if (since === undefined) return undefined;
    const used = [...room.state.tasks.values()].filter(
      ({ usage, pipeline, ended_at = now }) => usage && !pipeline && ended_at >= since,
    );
    const costs = used.flatMap(({ usage }) => usage?.cost_usd ?? []);
    const cost = costOf({
      tasks: used.length,
      with_cost: costs.length,
      cost_usd: costs.reduce((sum, each) => sum + each, 0),
    });
    const figures = [shortDuration(now - since), cost].filter(Boolean).join(', ');
    return t('Since {time} ({figures})', { time: clockTime(since, now), figures });
  }

  noteKey(): void {
    this.presence.touch();
    this.watchFor(awayMs);
  }

  /** Call when a boss may have allowed something that is not yet listed. */
  refresh(): void {
    const { since, room } = this;
    if (since === undefined || room.state.link.state !== 'connected') return;
    room.link.request('allowed_since', { since: new Date(since).toISOString() }).then(
      (allowed) => {
        if (since === this.since) this.allowed = allowed;
        room.changed('soon');
      },
      () => {},
    );
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private watchFor(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const { lastSeen } = this.presence;
      // The person may have pressed a key in another room.
      if (Date.now() - lastSeen < awayMs) return this.watchFor(lastSeen + awayMs - Date.now());
      [this.since, this.allowed] = [lastSeen, []];
      this.refresh();
      this.room.changed('soon');
    }, ms);
  }
}

const noteEveryMs = 30_000;

/**
 * When the person last pressed a key in any room of this home. It is stored as a file's modification time, so it
 * outlasts rooms and supervisors.
 */
class Presence {
  private here = 0;
  private noted = 0;

  constructor(private readonly file: string) {}

  /** Zero if the person has never opened a room. */
  get lastSeen(): number {
    return Math.max(this.here, Math.round(statSync(this.file, { throwIfNoEntry: false })?.mtimeMs ?? 0));
  }

  touch(): void {
    this.here = Date.now();
    if (this.here - this.noted < noteEveryMs) return;
    this.noted = this.here;
    try {
      writeFileSync(this.file, '');
      utimesSync(this.file, this.here / 1000, this.here / 1000);
    } catch {
      // If the file cannot be written, only this room knows the time.
    }
  }
}
