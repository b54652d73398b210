import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Allowed } from '../../protocol/alert.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { endingOf } from '../../protocol/status.ts';
import { label, spread } from '../../render/rows.ts';
import { endingLooks } from '../../render/wording.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';

const awayMs = 5 * 60_000;
/** The strip outlasts the first keys, which often only wake the display. */
const lingerMs = 30_000;
const order = [
  'blocked',
  'failed',
  'check_failed',
  'review_failed',
  'limit_reached',
  'dependency_failed',
  'interrupted',
  'incomplete',
  'landed',
  'landed_unchecked',
  'passed',
  'unchecked',
  'cancelled',
] as const;

/** What happened while the person was away, for one strip under the header. */
export class Away {
  allowed: Allowed[] = [];
  since?: number;
  private backAt?: number;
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
    const { since = Infinity, backAt = Infinity } = this;
    const tasks = [...this.room.state.tasks.values()];
    return tasks.filter(({ ended_at: at = 0, part_of }) => !part_of && at >= since && at <= backAt);
  }

  get hasNews(): boolean {
    return this.allowed.length + this.ended.length > 0;
  }

  noteKey(): void {
    if (this.since !== undefined && Date.now() - (this.backAt ??= Date.now()) > lingerMs) this.dismiss();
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

  dismiss(): void {
    this.since = this.backAt = undefined;
    this.allowed = [];
  }

  close(): void {
    clearTimeout(this.timer);
  }

  strip(columns: number): string[] {
    if (this.since === undefined || !this.hasNews) return [];
    const { ended, allowed } = this;
    const { palette, state } = this.room;
    const counts = order.flatMap((ending) => {
      const count = ended.filter((task) => endingOf(task) === ending).length;
      return count > 0 ? `${count} ${endingLooks[ending].word}` : [];
    });
    const commands = allowed.slice(-20).map(({ summary }) => summary);
    const news = [
      state.prompts.size > 0 && t('{count} waiting', { count: state.prompts.size }),
      ...counts,
      allowed.length > 0 && `${t('the boss allowed {count}', { count: allowed.length })}: ${commands.join(', ')}`,
    ];
    const key = `${palette.strong('W')} ${palette.quiet(t('details'))}`;
    const lead = t('While you were away:');
    const room = columns - widthOf(lead) - widthOf(key) - 3;
    return [spread(`${palette.accent(lead)} ${label(news.filter(Boolean).join(' · '), room)}`, key, columns)];
  }

  private watchFor(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const { lastSeen } = this.presence;
      // They may be in another room.
      if (Date.now() - lastSeen < awayMs) return this.watchFor(lastSeen + awayMs - Date.now());
      [this.since, this.backAt] = [this.since ?? lastSeen, undefined];
      this.refresh();
    }, ms);
  }
}

const noteEveryMs = 30_000;

/** When the person last pressed a key in any room of this home. A file's time holds it, so it outlasts rooms and supervisors. */
class Presence {
  private here = 0;
  private noted = 0;

  constructor(private readonly file: string) {}

  /** Zero when they have never been. */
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
      // Then only this room knows.
    }
  }
}
