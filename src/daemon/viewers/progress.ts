// Progress is the data that changes constantly while seats work: their activity and their usage. A room gets it on a
// slow tick, because each update makes the room redraw.
import { isDeepStrictEqual } from 'node:util';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Doing, RoomUpdate, TaskCard } from '../../protocol/room.ts';
import type { UsageRow } from '../../protocol/seat.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { usageInAll } from '../../store/usage.ts';
import { startOfDay } from '../../text/days.ts';

export const tickMs = 2000;
/**
 * If only the time of an activity changes, it is sent once per clock interval of this length. The intervals are the
 * same for all seats, so they share one update.
 */
const lifeSpanMs = 30_000;

/** Tracks which progress has been sent to one room, and which is still due. */
export class Progress {
  /** The running tasks, as they were last sent. */
  private readonly sent = new Map<string, { record: TaskRecord; doing?: Doing }>();
  private readonly putOff = new Set<string>();
  private today?: { start: number; usage: UsageRow };
  private hasUsedMore = false;
  private isTodayDue = false;

  constructor(
    private readonly database: Database,
    private readonly tasks: Tasks,
  ) {}

  /** Records a task's change. Returns true if only its usage changed, which can wait for the next tick. */
  putsOff(task: TaskRecord): boolean {
    const before = this.sent.get(task.id)?.record;
    if (task.ended_at !== undefined || task.usage !== before?.usage) this.hasUsedMore = true;
    if (!before || isDeepStrictEqual(task.usage, before.usage)) return false;
    if (!isDeepStrictEqual({ ...task, usage: undefined }, { ...before, usage: undefined })) return false;
    this.putOff.add(task.id);
    return true;
  }

  /** The tasks to send again, and whether today's usage may have changed. */
  tick(): { tasks: TaskRecord[]; isTodayDue: boolean } {
    const { doings, liveRecords, headRecords } = this.tasks;
    const tasks = [...headRecords, ...liveRecords].filter(({ id }) => {
      const sent = this.sent.get(id);
      return sent && (this.putOff.has(id) || isNews(doings.get(id), sent.doing));
    });
    this.putOff.clear();
    this.isTodayDue ||= this.hasUsedMore || this.today?.start !== startOfDay(Date.now());
    this.hasUsedMore = false;
    return { tasks, isTodayDue: this.isTodayDue };
  }

  /** Adds each task's activity to the cards of `records`, which are about to be sent. Adds today's usage if due. */
  async addTo(cards: TaskCard[], records: TaskRecord[], reset: boolean): Promise<Pick<RoomUpdate, 'tasks' | 'today'>> {
    const { doings } = this.tasks;
    if (reset) this.sent.clear();
    for (const record of records) {
      if (record.status === 'running') this.sent.set(record.id, { record, doing: doings.get(record.id) });
      else this.sent.delete(record.id);
    }
    const tasks = cards.map((card) => ({ ...card, doing: this.sent.get(card.invocation_id)?.doing }));
    return { tasks, today: reset || this.isTodayDue ? await this.countToday(reset) : undefined };
  }

  /** Today's usage, or undefined if the room already has that value. */
  private async countToday(reset: boolean): Promise<UsageRow | undefined> {
    this.isTodayDue = false;
    const [before, start] = [this.today?.usage, startOfDay(Date.now())];
    this.today = { start, usage: await usageInAll(this.database, start) };
    return reset || !isDeepStrictEqual(before, this.today.usage) ? this.today.usage : undefined;
  }
}

function isNews(now: Doing | undefined, sent: Doing | undefined): boolean {
  const spanOf = (doing?: Doing): number => Math.floor((doing?.at ?? 0) / lifeSpanMs);
  return now?.kind !== sent?.kind || now?.subject !== sent?.subject || spanOf(now) !== spanOf(sent);
}
