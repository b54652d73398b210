import pLimit from 'p-limit';
import type { Environment, Machine } from '../../process/machine.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { addToInbox, endOf } from '../../store/inbox.ts';
import { saveMessage } from '../../store/messages.ts';
import type { Database, Statement } from '../../store/sqlite.ts';
import { lastTaskOnSeat, saveTask, tasksByPrefix, unfinishedTasks, type TaskRecord } from '../../store/tasks.ts';
import { lastBatches, saveBatch } from '../../store/transcripts.ts';
import type { Events } from './events.ts';
import { logFailure } from '../log.ts';
import { uniqueMatch } from '../unique-match.ts';
import { parseClosingLines } from './closing-lines.ts';
import { endWarnings } from './end-warnings.ts';
import { withFilesAfterCrash, withFilesTold } from './interruptions.ts';
import { endingOf, type Ending, type LiveTask, type Stop } from './live-task.ts';
import { answerId, type Messages } from './messages.ts';
import { endEventOf, outcomeOf } from './outcome.ts';

/** Every task, live or past, and the one place where a task ends. */
export class Tasks {
  /** Oldest first. */
  readonly live = new Map<string, LiveTask>();
  /** Ends that the store would not take. */
  private readonly unsaved = new Map<string, TaskRecord>();
  /** Live tasks whose end is being stored. */
  private readonly ending = new WeakSet<LiveTask>();
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly messages: Messages,
    private readonly events: Events,
  ) {}

  async find(prefix: string): Promise<TaskRecord> {
    const live = this.live.get(prefix)?.record;
    return live ?? this.latest(uniqueMatch(await tasksByPrefix(this.database, prefix.toLowerCase()), 'task', prefix));
  }

  /** The latest task on the seat that this one ran on. */
  async lastOnSeat(prefix: string): Promise<TaskRecord> {
    return this.latest(await lastTaskOnSeat(this.database, await this.find(prefix)));
  }

  /** A stored record may lag behind a live task. */
  latest(stored: TaskRecord): TaskRecord {
    return this.live.get(stored.id)?.record ?? this.unsaved.get(stored.id) ?? stored;
  }

  /** Ends a task from outside, and gives its end state. Safe to repeat. */
  async stop(id: string, stop: Stop): Promise<TaskRecord> {
    const task = this.live.get(id);
    task?.stopper.abort(stop);
    return task?.ended ?? this.find(id);
  }

  /** The end, the answer and the inbox row commit together, and nobody hears of the end before that. */
  async end(task: LiveTask, ending: Ending): Promise<TaskRecord> {
    this.ending.add(task);
    const answer = task.answer.whole();
    const succeeded = ending.status === 'succeeded';
    const hasAnswer = succeeded || answer !== '';
    let record = withFilesTold({
      ...task.record,
      ...ending,
      baseline: undefined,
      ended_at: Date.now(),
      unread: true,
      output_bytes: hasAnswer ? Buffer.byteLength(answer) : undefined,
      completion: succeeded ? parseClosingLines(answer) : undefined,
    });
    record.warnings = [...record.warnings, ...endWarnings(task, record)];
    task.transcript.add(endEventOf(record));
    try {
      await this.database.write([...endWrites(record, answer), ...task.transcript.takeWrites()]);
    } catch (error) {
      logFailure(error);
      const message = `The task ended as ${outcomeOf(record)}, but that could not be stored: ${messageOf(error)}. Free some disk space before the supervisor stops, or its answer is lost.`;
      record = { ...record, status: 'failed', error: { code: 'state_write_failed', message } };
      task.transcript.add(endEventOf(record));
      this.unsaved.set(record.id, record);
      this.messages.unsaved.set(answerId(record.id), Buffer.from(answer));
    }
    task.record = record;
    this.live.delete(record.id);
    this.events.emit('task', record);
    this.events.emit('ended', record);
    return record;
  }

  /** Tries again to store the ends that the store would not take. Gives whether all are stored now. */
  storeUnsaved(): Promise<boolean> {
    return this.oneAtATime(async () => {
      for (const [id, record] of this.unsaved) {
        await this.database.write(endWrites(record, this.messages.unsaved.get(answerId(id))?.toString() ?? ''));
        this.unsaved.delete(id);
        this.messages.unsaved.delete(answerId(id));
      }
    }).then(
      () => true,
      () => false,
    );
  }

  async markRead(id: string): Promise<void> {
    const task = await this.find(id);
    if (task.unread) await this.amend(task.id, { unread: false });
  }

  /** Changes what is noted about a task, live or ended, without undoing its end or another change. */
  amend(id: string, change: Partial<TaskRecord>): Promise<void> {
    return this.oneAtATime(async () => {
      const live = this.live.get(id);
      if (live && !this.ending.has(live)) return live.update(change);
      await live?.ended;
      const record = { ...(await this.find(id)), ...change };
      await this.database.write([saveTask(record)]);
      if (this.unsaved.has(id)) this.unsaved.set(id, record);
      this.events.emit('task', record);
    });
  }

  /** Nothing starts again by itself after a crash, since environments are never stored. Gives the tasks that it ended. */
  async interruptLeftovers(machine: Machine, env: Environment): Promise<TaskRecord[]> {
    const leftovers = await unfinishedTasks(this.database);
    const ended = await Promise.all(
      leftovers.map(async (task) =>
        withFilesTold({
          ...(await withFilesAfterCrash(task, machine, env)),
          ...endingOf({ status: 'interrupted' }),
          baseline: undefined,
          held: task.held && { ...task.held, unsent: true },
          ended_at: Date.now(),
          unread: true,
        }),
      ),
    );
    for (const task of ended) {
      const seq = (await lastBatches(this.database, task.id, 1))[0]?.nextSeq ?? 0;
      const lastBatch = { firstSeq: seq, nextSeq: seq + 1, events: [endEventOf(task)] };
      await this.database.write([saveTask(task), ...toInbox(task), saveBatch(task.id, lastBatch)]);
    }
    return ended;
  }
}

function endWrites(task: TaskRecord, answer: string): Statement[] {
  const hasAnswer = task.output_bytes !== undefined;
  return [saveTask(task), ...(hasAnswer ? saveMessage(answerId(task.id), answer) : []), ...toInbox(task)];
}

/** A member's end goes to its round instead, and a department's to its node. */
function toInbox(task: TaskRecord): Statement[] {
  return task.meeting || task.team ? [] : [addToInbox(endOf(task))];
}
