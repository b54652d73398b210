import pLimit from 'p-limit';
import { uniqueMatch } from '../../protocol/ids.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { Doing } from '../../protocol/room.ts';
import { addPendingEnd } from '../../store/flows.ts';
import { addToInbox, endOf } from '../../store/inbox.ts';
import type { Database, Statement } from '../../store/sqlite.ts';
import { lastTaskOnSeat, saveTask, taskByRequest, tasksNamed, type TaskRecord } from '../../store/tasks.ts';
import { logFailure } from '../log.ts';
import { doingOf } from './doing.ts';
import type { Stop } from './endings.ts';
import type { Events } from './events.ts';
import { stepOf, withLiveParts } from './heads.ts';
import { answerWrites, type LiveTask } from './live-task.ts';
import { answerId, type Messages } from './messages.ts';
import { endEventOf, outcomeOf } from './outcome.ts';

export const endsInInbox = ({ owner }: TaskRecord): boolean => !owner || owner.tells_inbox === true;

export class Tasks {
  /** Oldest first. */
  readonly live = new Map<string, LiveTask>();
  /** The unfinished heads as they are stored, oldest first. Only their pipelines update them, through `noteHead`. */
  readonly heads = new Map<string, TaskRecord>();
  /** Maps a thread to the pipeline that is about to start on it. That pipeline may have no stored part or head yet. */
  private readonly claims = new Map<string, string>();
  /** Ended tasks that could not be stored. */
  private readonly unsaved = new Map<string, TaskRecord>();
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly messages: Messages,
    private readonly events: Events,
  ) {
    events.on('task', ({ owner }) => {
      const head = this.heads.get(owner?.part_of ?? '');
      if (head) events.emit('task', this.latest(head));
    });
  }

  get liveRecords(): TaskRecord[] {
    return [...this.live.values()].map(({ record }) => record);
  }

  /** The unfinished heads, updated from their live parts. */
  get headRecords(): TaskRecord[] {
    return [...this.heads.values()].map((head) => this.latest(head));
  }

  /** The live tasks that belong to a head, a round or a landing. */
  liveParts(id: string): LiveTask[] {
    return [...this.live.values()].filter(({ record }) => record.owner?.part_of === id);
  }

  /** What each running task is doing, by id. A head shows the activity of its most recently active part. */
  get doings(): Map<string, Doing> {
    const doings = new Map<string, Doing>();
    for (const task of this.live.values()) {
      const { id, status, owner } = task.record;
      if (status !== 'running') continue;
      const doing = doingOf(task);
      doings.set(id, doing);
      const head = this.heads.get(owner?.part_of ?? '');
      if (head && doing.at >= (doings.get(head.id)?.at ?? 0)) doings.set(head.id, doing);
    }
    return doings;
  }

  /** Call it once the head is stored. */
  noteHead(head: TaskRecord): void {
    if (head.ended_at === undefined) this.heads.set(head.id, head);
    else this.forgetHead(head.id);
    this.events.emit('task', this.latest(head));
    if (head.ended_at !== undefined) this.events.emit('ended', head);
  }

  forgetHead(id: string): void {
    this.heads.delete(id);
    for (const [sessionId, holder] of this.claims) if (holder === id) this.claims.delete(sessionId);
  }

  /** Returns the head of a pipeline's part. Returns the task itself if it is not a part, or its head was pruned. */
  async wholeOf(task: TaskRecord): Promise<TaskRecord> {
    return stepOf(task) ? this.find(task.owner!.flow).catch(() => task) : task;
  }

  /** Like `find`, but a head resolves to the part that does its work. */
  async findWorking(prefix: string): Promise<TaskRecord> {
    const task = await this.find(prefix);
    return task.work_id === undefined ? task : this.find(task.work_id);
  }

  async find(prefix: string): Promise<TaskRecord> {
    const live = this.live.get(prefix)?.record;
    return live ?? this.latest(uniqueMatch(await tasksNamed(this.database, prefix.toLowerCase()), 'task', prefix));
  }

  /** The task that a request has already started, if it is being sent again. */
  async byRequest(requestId: string): Promise<TaskRecord | undefined> {
    const stored = await taskByRequest(this.database, requestId);
    return stored && this.latest(stored);
  }

  async lastOnSeat(seatId: string): Promise<TaskRecord> {
    const last = await lastTaskOnSeat(this.database, seatId);
    return this.latest(uniqueMatch(last ? [last] : [], 'task', seatId));
  }

  /** Clients name a seat by any of its tasks. */
  async lastOnSeatOf(prefix: string): Promise<TaskRecord> {
    return this.lastOnSeat((await this.find(prefix)).seat_id);
  }

  /** The current version of a stored record, which may lag behind a live task. */
  latest(stored: TaskRecord): TaskRecord {
    const head = this.heads.get(stored.id);
    const parts = head && this.liveParts(head.id).map(({ record }) => record);
    if (head && parts) return withLiveParts(head, parts);
    return this.live.get(stored.id)?.record ?? this.unsaved.get(stored.id) ?? stored;
  }

  /** The oldest live task on a thread. A queued task counts. */
  liveOnThread(sessionId: string | undefined): LiveTask | undefined {
    if (sessionId === undefined) return undefined;
    return [...this.live.values()].find(({ record }) => (record.session_id ?? record.spec.session_id) === sessionId);
  }

  /**
   * The oldest live task on the same thread or seat. A seat that has moved to a copy of its thread has two threads, but
   * still runs one task at a time.
   */
  firstInLine({ seat_id, spec }: TaskRecord): LiveTask | undefined {
    const onThread = this.liveOnThread(spec.session_id);
    return onThread && [...this.live.values()].find((task) => task === onThread || task.record.seat_id === seat_id);
  }

  /** The unfinished pipeline that holds this seat, thread or worktree. A pipeline holds them between its parts too. */
  headHolding(id: string): TaskRecord | undefined {
    for (const head of this.heads.values()) if (head.holds?.includes(id)) return this.latest(head);
    return undefined;
  }

  holderOf(sessionId: string | undefined): Pick<TaskRecord, 'id' | 'status'> | undefined {
    if (sessionId === undefined) return undefined;
    const claim = this.claims.get(sessionId);
    if (claim !== undefined) return this.heads.get(claim) ?? { id: claim, status: 'queued' };
    const live = this.liveOnThread(sessionId)?.record;
    return this.headHolding(live?.seat_id ?? sessionId) ?? live;
  }

  /** Claims a thread for a pipeline until the pipeline ends. Returns false if other work has the thread. */
  claimThread(sessionId: string, headId: string): boolean {
    if ((this.holderOf(sessionId)?.id ?? headId) !== headId) return false;
    this.claims.set(sessionId, headId);
    return true;
  }

  checkThreadIsFree(sessionId: string | undefined): void {
    const holder = this.holderOf(sessionId);
    if (!holder) return;
    throw new Refusal('seat_busy', `This seat has task ${holder.id} ${holder.status}.`, {
      next: 'Name that task in after, or wait for it to end, or cancel it. For a new requirement, use steer.',
    });
  }

  /** Ends a task from outside, and returns its final record. Safe to repeat. */
  async stop(id: string, stop: Stop): Promise<TaskRecord> {
    const task = this.live.get(id);
    task?.stopper.abort(stop);
    return task?.ended ?? this.find(id);
  }

  /** Commits an end. If the write fails, the task fails, and its result stays in memory until `storeUnsaved`. */
  async storeEnd(task: LiveTask, record: TaskRecord, answer: string | undefined): Promise<TaskRecord> {
    task.transcript.add(endEventOf(record));
    try {
      await this.database.write([...endWrites(record, answer), ...task.transcript.takeWrites()]);
      return record;
    } catch (error) {
      logFailure(error);
      const message = `The task ended as ${outcomeOf(record)}, but that could not be stored: ${messageOf(error)}. Free some disk space before the supervisor stops, or its answer is lost.`;
      const failed: TaskRecord = { ...record, status: 'failed', error: { code: 'state_write_failed', message } };
      task.transcript.add(endEventOf(failed));
      this.unsaved.set(record.id, failed);
      if (answer !== undefined) this.messages.unsaved.set(answerId(record.id), Buffer.from(answer));
      return failed;
    }
  }

  /** Retries storing the unsaved ends, or only that of the task `only`. */
  storeUnsaved(only?: string): Promise<void> {
    return this.oneAtATime(async () => {
      for (const [id, record] of this.unsaved) {
        if (only !== undefined && id !== only) continue;
        await this.database.write(endWrites(record, this.messages.unsaved.get(answerId(id))?.toString()));
        this.unsaved.delete(id);
        this.messages.unsaved.delete(answerId(id));
      }
    });
  }

  /** Changes a live or ended task's record, without undoing its end or another change. */
  amend(id: string, change: Partial<TaskRecord>, statements: Statement[] = []): Promise<void> {
    return this.oneAtATime(async () => {
      const live = this.live.get(id);
      if (live && !live.isEnding) return live.commit(change, statements);
      await live?.ended;
      const record = { ...(await this.find(id)), ...change };
      // An unfinished head is written by its pipeline alone.
      await this.database.write([...(record.ended_at === undefined ? [] : [saveTask(record)]), ...statements]);
      if (this.unsaved.has(id)) this.unsaved.set(id, record);
      this.events.emit('task', record);
    });
  }
}

export function endWrites(task: TaskRecord, answer: string | undefined): Statement[] {
  return [
    saveTask(task),
    ...(answer === undefined ? [] : answerWrites(task.id, answer)),
    ...(task.owner ? [addPendingEnd(task.id)] : []),
    ...(endsInInbox(task) ? [addToInbox(endOf(task))] : []),
  ];
}
