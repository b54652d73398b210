import { once, type EventEmitter } from 'node:events';
import { setImmediate as afterThisTick } from 'node:timers/promises';
import type { Keyboard, Machine } from '../../process/machine.ts';
import type { Answer } from '../../protocol/prompt.ts';
import { writeFailed } from '../../protocol/refusal.ts';
import type { Activity, TaskError, Usage } from '../../protocol/task.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import { dropMessage, saveMessage } from '../../store/messages.ts';
import type { Database, Statement } from '../../store/sqlite.ts';
import { saveTask, type TaskRecord } from '../../store/tasks.ts';
import type { CuttingMask } from '../../text/mask.ts';
import type { MaskedStream } from '../../text/masked-stream.ts';
import type { Caller } from '../caller.ts';
import { logFailure } from '../log.ts';
import { AnswerText } from './answer-text.ts';
import { Trail } from './doing.ts';
import type { Stop } from './endings.ts';
import { answerId } from './messages.ts';
import { Transcript } from './transcript.ts';

const transcriptDelayMs = 1000;
const mostWarnings = 10;

export interface TaskEvents {
  /** A task was accepted, changed or ended. */
  task: [task: TaskRecord];
  transcript: [taskId: string, seq: number, event: TranscriptEvent];
  /** Somebody other than its boss steered the task, or took its seat over. */
  stepped_in: [task: TaskRecord];
}

interface Steering {
  /** The seat has finished, though a check may still run. */
  isClosed: boolean;
  /** A message that the seat has not yet taken, as it is to be sent. */
  pending?: string;
  /** Set by the running turn. */
  deliver?: () => void;
}

/** A task that has not ended: its stored record, and what cannot be stored, such as its caller's environment. */
export class LiveTask {
  readonly transcript: Transcript;
  readonly answer = new AnswerText();
  readonly trail = new Trail();
  /** Aborted with a `Stop`. */
  readonly stopper = new AbortController();
  /** The brief as a pane shows it: masked, and cut short. */
  shownBrief = '';
  /** Settles once the task is running, or has recorded what it waits for. */
  readonly runningOrWaiting: Promise<void>;
  /** Settles once the end is stored. */
  ended!: Promise<TaskRecord>;
  /** The task's end is being stored, so nothing else may write its record. */
  isEnding = false;
  activity?: Omit<Activity, 'age_ms'> & { at: number };
  /** The error that its CLI is now retrying. */
  blocker?: TaskError;
  /** A turn ended without reporting its cost, so the cost in `record.usage` is only a part of the total. */
  lacksCost = false;
  readonly deniedTools: string[] = [];
  /** The task's repository. `overlaps` lists the other writers that ran there meanwhile. */
  repository?: string;
  readonly overlaps = new Set<string>();
  readonly steering: Steering = { isClosed: false };
  /** The person's answer about its check, once they have been asked. */
  checkConsent?: Promise<Answer | undefined>;
  /** The PTY of the task's current process, so that the person can type there. */
  pty?: Keyboard;
  private markRunningOrWaiting!: () => void;
  private flushTimer?: NodeJS.Timeout;
  private savingUsage?: Promise<void>;
  private savedUsage?: Usage;

  constructor(
    public record: TaskRecord,
    readonly caller: Caller,
    public machine: Machine,
    public mask: CuttingMask,
    private readonly database: Database,
    readonly events: Pick<EventEmitter<TaskEvents>, 'emit'>,
  ) {
    this.transcript = new Transcript(record.id, (seq, event) => events.emit('transcript', record.id, seq, event));
    this.runningOrWaiting = new Promise((resolve) => (this.markRunningOrWaiting = resolve));
  }

  get stop(): Stop | undefined {
    return this.stopper.signal.reason as Stop | undefined;
  }

  get isCalledAway(): boolean {
    return this.stop !== undefined || this.steering.pending !== undefined;
  }

  /** Changes the record and notifies the viewers. The next write stores the change. */
  set(change: Partial<TaskRecord>): void {
    this.record = { ...this.record, ...change };
    if (this.record.status === 'running' || this.record.waiting) this.markRunningOrWaiting();
    this.events.emit('task', this.record);
  }

  /** Like `set`, and starts a write. If the store keeps failing, the task's end reports it. */
  saveSoon(change: Partial<TaskRecord>): void {
    if (this.isEnding) return;
    this.set(change);
    this.save().catch(logFailure);
  }

  /** Stores a change before the task goes on. If the write fails, the change is undone. */
  async commit(change: Partial<TaskRecord>, statements: Statement[] = []): Promise<void> {
    const before = Object.fromEntries(Object.keys(change).map((key) => [key, this.record[key as keyof TaskRecord]]));
    this.set(change);
    await this.save(statements).catch((error: unknown) => {
      this.set(before);
      throw writeFailed("The task's progress could not be stored", error);
    });
  }

  /** Commits the answer so far, in place of any earlier one. */
  commitAnswer(change: Partial<TaskRecord> = {}): Promise<void> {
    const answer = this.answer.whole();
    return this.commit({ ...change, output_bytes: Buffer.byteLength(answer) }, answerWrites(this.record.id, answer));
  }

  /** Awaits `until`, and records what the task waits for. Throws if the task is stopped. */
  async waitFor<Result>(on: NonNullable<TaskRecord['waiting']>['on'], until: Promise<Result>): Promise<Result> {
    const { signal } = this.stopper;
    signal.throwIfAborted();
    this.saveSoon({ waiting: { on } });
    await Promise.race([until, once(signal, 'abort')]);
    this.set({ waiting: undefined });
    signal.throwIfAborted();
    return until;
  }

  /**
   * Stores usage as it arrives. Reports in quick succession share a write, and a turn's last report is stored with the
   * answer.
   */
  noteUsage(usage: Usage): void {
    this.set({ usage });
    this.savingUsage ??= Promise.all([this.database.settled(), afterThisTick()]).then(() => {
      this.savingUsage = undefined;
      if (this.record.usage !== this.savedUsage) this.saveSoon({});
    });
  }

  /** Returns the pending steer message, if any, and marks it as taken. */
  takeSteer(): string | undefined {
    const { pending } = this.steering;
    if (pending === undefined) return undefined;
    this.steering.pending = undefined;
    this.answer.interrupt();
    this.saveSoon({ steers: this.record.steers?.map((steer) => ({ ...steer, taken: true })) });
    return pending;
  }

  /** Adds to the result only, not to the transcript. */
  addWarnings(warnings: string[]): void {
    if (warnings.length > 0) this.set({ warnings: [...this.record.warnings, ...warnings] });
  }

  /** Adds a warning to the result and the transcript, once. */
  warn(text: string): void {
    const { warnings } = this.record;
    if (warnings.includes(text) || warnings.length >= mostWarnings) return;
    this.note({ type: 'notice', text });
    this.saveSoon({ warnings: [...warnings, text] });
  }

  doing(kind: Activity['kind'], tool_name?: string): void {
    this.activity = { kind, tool_name, at: Date.now() };
    if (kind !== 'retrying') this.blocker = undefined;
  }

  note(event: TranscriptEvent): void {
    this.transcript.add(event);
    this.trail.add(event);
    this.flushTimer ??= setTimeout(() => void this.flush(), transcriptDelayMs).unref();
  }

  /** A stream from a process's terminal to the transcript. End it when the process exits. */
  openTerminal(): MaskedStream {
    return this.mask.stream((text) => this.note({ type: 'terminal', text }));
  }

  /** Returns whether there was anything to save. */
  async saveTranscript(): Promise<boolean> {
    const writes = this.transcript.takeWrites();
    if (writes.length > 0) await this.database.write(writes).catch(logFailure);
    return writes.length > 0;
  }

  private save(statements: Statement[] = []): Promise<void> {
    this.savedUsage = this.record.usage;
    return this.database.write([saveTask(this.record), ...statements]);
  }

  /** One write at a time, so that a flood of output cannot fill the database's queue. */
  private async flush(): Promise<void> {
    if (await this.saveTranscript()) this.flushTimer?.refresh();
    else this.flushTimer = undefined;
  }
}

export function answerWrites(taskId: string, answer: string): Statement[] {
  return [dropMessage(answerId(taskId)), ...saveMessage(answerId(taskId), answer, taskId)];
}
