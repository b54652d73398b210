// What changes all the time while seats work: what each is doing, and what they have used. A room gets it on a slow
// tick, because each update costs the room a frame.
import { isDeepStrictEqual } from 'node:util';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Doing, RoomUpdate, TaskCard } from '../../protocol/room.ts';
import type { UsageRow } from '../../protocol/seat.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { usageInAll } from '../../store/usage.ts';
import { startOfDay } from '../../text/days.ts';

export const tickMs = 2000;
/** A sign of life is news once in each of these spans of the clock, so seats that only write share one update. */
const lifeSpanMs = 30_000;

/** What one room has been told of the progress, and what it has yet to be told. */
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

  /** Takes a changed task. Returns whether the change can wait for the next tick. */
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

  /** Adds to the cards of `records`, which are about to be sent. */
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

  /** Undefined if the room has it already. */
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
