// Counts the ended work that the person has not read. It searches the history once, and then follows task events.
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { logFailure } from '../../core/log.ts';
import type { Events } from '../../core/tasks/events.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import type { UnreadCounts } from '../../protocol/requests.ts';
import { endedWell, endingOf } from '../../protocol/status.ts';
import { writeUnread } from '../../settings/unread-file.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { stillUnread, unreadTasks } from '../../store/threads.ts';

/**
 * Only this many of the newest unread tasks count. Without a limit, they would pile up for a person who never opens the
 * room.
 */
const mostCounted = 1000;
const countMs = 2000;
/** `status` also reports whether the supervisor is alive, so it must not wait long for a busy database. */
const patienceMs = 250;

/** A seat with its pipeline and its landings, or a meeting. */
interface Piece {
  taskIds: string[];
  isFailure: boolean;
}

export class Unread {
  /** The tasks that may be unread, and whether each ended badly. */
  private readonly candidates = new Map<string, boolean>();
  /** Newest first. */
  private pieces: Piece[] = [];
  /** False until the history has been searched, and while it has more than `mostCounted` unread tasks. */
  private hasAll = false;
  private isStale = true;
  private written?: UnreadCounts;
  private timer?: NodeJS.Timeout;
  private isClosed = false;
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly home: string,
    private readonly database: Database,
    events: Events,
  ) {
    events.on('task', (task) => this.note(task)).on('pruned', () => this.countSoon());
  }

  async counts(): Promise<UnreadCounts> {
    let timer: NodeJS.Timeout | undefined;
    const impatience = new Promise((resolve) => (timer = setTimeout(resolve, patienceMs)));
    await Promise.race([this.count(), impatience]);
    clearTimeout(timer);
    return this.tally();
  }

  /** The tasks of the newest pieces of work, failures first. */
  async taskIds(mostPieces: number): Promise<string[]> {
    await this.count();
    const first = this.pieces.toSorted((one, other) => Number(other.isFailure) - Number(one.isFailure));
    return first.slice(0, mostPieces).flatMap(({ taskIds }) => taskIds);
  }

  /** Schedules a recount, so that the `unread` file is nearly current if the supervisor is killed. */
  countSoon(): void {
    this.isStale = true;
    this.timer ??= setTimeout(() => void this.count(), countMs).unref();
  }

  /** Writes the final counts, which `status` reads while no supervisor runs. */
  async close(): Promise<void> {
    await this.count();
    this.isClosed = true;
  }

  private note(task: TaskRecord): void {
    if (task.ended_at !== undefined) this.consider(task);
    // A new task replaces the previous task on its seat, which can change the counts.
    if (task.ended_at !== undefined || task.stage === 'admit') this.countSoon();
  }

  /** A cancelled task counts neither as a failure nor as a result. */
  private consider(task: TaskRecord): void {
    const { id, status, error } = task;
    const outcome = outcomeOf(task);
    if (endingOf({ status, outcome, error }) !== 'cancelled') this.candidates.set(id, !endedWell(outcome));
  }

  /** Never rejects. After a failure, the previous counts remain. */
  private count(): Promise<void> {
    return this.oneAtATime(async () => {
      if (!this.isStale || this.isClosed) return;
      clearTimeout(this.timer);
      [this.isStale, this.timer] = [false, undefined];
      await this.sift();
      if (!this.hasAll && this.candidates.size < mostCounted / 2) await this.search();
      const counts = this.tally();
      if (!isDeepStrictEqual(counts, this.written)) writeUnread(this.home, counts);
      this.written = counts;
    }).catch((error: unknown) => {
      this.hasAll = false;
      logFailure(error);
    });
  }

  private async search(): Promise<void> {
    const found = await unreadTasks(this.database, mostCounted);
    for (const task of found) this.consider(task);
    this.hasAll = found.length < mostCounted;
    await this.sift();
  }

  private async sift(): Promise<void> {
    const asked = new Map(this.candidates);
    this.candidates.clear();
    const rows = await stillUnread(this.database, [...asked.keys()]);
    if (rows.length > mostCounted) this.hasAll = false;
    const pieces = new Map<string, Piece>();
    for (const { id, piece: key, is_meeting } of rows.slice(0, mostCounted)) {
      const isFailure = asked.get(id)!;
      if (!this.candidates.has(id)) this.candidates.set(id, isFailure);
      // A seat's work has failed if its latest step did. A meeting has failed if any member did.
      const piece = pieces.get(key) ?? { taskIds: [], isFailure };
      pieces.set(key, {
        taskIds: [...piece.taskIds, id],
        isFailure: piece.isFailure || (is_meeting === 1 && isFailure),
      });
    }
    this.pieces = [...pieces.values()];
  }

  private tally(): UnreadCounts {
    const unread_failures = this.pieces.filter(({ isFailure }) => isFailure).length;
    return { unread_failures, unread_results: this.pieces.length - unread_failures };
  }
}
