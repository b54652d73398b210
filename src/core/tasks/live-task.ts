import type { EventEmitter } from 'node:events';
import type { Keyboard, Machine } from '../../process/machine.ts';
import type { Activity, TaskError, Tier } from '../../protocol/task.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import type { Database } from '../../store/sqlite.ts';
import { saveTask, type TaskRecord } from '../../store/tasks.ts';
import type { CuttingMask } from '../../text/mask.ts';
import type { MaskedStream } from '../../text/masked-stream.ts';
import { logFailure } from '../log.ts';
import { AnswerText } from './answer-text.ts';
import { Transcript } from './transcript.ts';

const transcriptDelayMs = 1000;
const mostWarnings = 10;

export interface TaskEvents {
  /** A task was accepted, changed or ended. */
  task: [task: TaskRecord];
  transcript: [taskId: string, seq: number, event: TranscriptEvent];
}

/** Why a task is being ended from outside. */
export type Stop = { status: 'cancelled'; by: 'boss' | 'user' } | { status: 'interrupted' };

/** How a task ended. */
export type Ending = Pick<TaskRecord, 'status' | 'error' | 'cancelled_by' | 'files_changed' | 'replacement' | 'check'>;

interface Steering {
  isPossible: boolean;
  /** The seat has finished, though a check may still run. */
  isClosed: boolean;
  /** A message that the seat has not yet taken, as it is to be sent. */
  pending?: string;
  /** Set by the running turn. */
  deliver?: () => void;
}

/** All that is known of a task between its acceptance and its end. */
export class LiveTask {
  readonly transcript: Transcript;
  readonly answer = new AnswerText();
  /** Aborted with a `Stop`. */
  readonly stopper = new AbortController();
  /** Settles once the end is stored. */
  ended!: Promise<TaskRecord>;
  activity?: Omit<Activity, 'age_ms'> & { at: number };
  /** The error that its CLI is now retrying. */
  blocker?: TaskError;
  readonly deniedTools: string[] = [];
  /** Its repository, and the other writers that ran there meanwhile. */
  repository?: string;
  readonly overlaps = new Set<string>();
  readonly steering: Steering = { isPossible: true, isClosed: false };
  /** Of the process that now works for it, for whatever asks there. */
  pty?: Keyboard;
  /** Its tier, or a narrower one that the settings have given its provider since. */
  tierNow: () => Tier = () => 'ask';
  private flushTimer?: NodeJS.Timeout;

  constructor(
    public record: TaskRecord,
    /** The thread that it continues, which `record` names only once it is known to exist. */
    readonly resume: string | undefined,
    public machine: Machine,
    public mask: CuttingMask,
    private readonly database: Database,
    private readonly events: Pick<EventEmitter<TaskEvents>, 'emit'>,
  ) {
    this.transcript = new Transcript(record.id, (seq, event) => events.emit('transcript', record.id, seq, event));
  }

  get stop(): Stop | undefined {
    return this.stopper.signal.reason as Stop | undefined;
  }

  update(change: Partial<TaskRecord>): void {
    this.record = { ...this.record, ...change };
    // The end writes the whole record again, and reports a store that fails.
    this.database.write([saveTask(this.record)]).catch(logFailure);
    this.events.emit('task', this.record);
  }

  /** Returns the message that waited, which now counts as taken. */
  takeSteer(): string | undefined {
    const { pending } = this.steering;
    if (pending === undefined) return undefined;
    this.steering.pending = undefined;
    this.answer.interrupt();
    this.update({ steers: this.record.steers?.map((steer) => ({ ...steer, taken: true })) });
    return pending;
  }

  /** Tells whoever reads the result, and whoever watches. The same warning is given once. */
  warn(text: string): void {
    const { warnings } = this.record;
    if (warnings.includes(text) || warnings.length >= mostWarnings) return;
    this.note({ type: 'notice', text });
    this.update({ warnings: [...warnings, text] });
  }

  doing(kind: Activity['kind'], tool_name?: string): void {
    this.activity = { kind, tool_name, at: Date.now() };
    if (kind !== 'retrying') this.blocker = undefined;
  }

  note(event: TranscriptEvent): void {
    this.transcript.add(event);
    this.flushTimer ??= setTimeout(() => void this.flush(), transcriptDelayMs).unref();
  }

  /** Takes what one process writes to its terminal into the transcript. End it when the process is done. */
  openTerminal(): MaskedStream {
    return this.mask.stream((text) => this.note({ type: 'terminal', text }));
  }

  /** Returns whether there was anything to save. */
  async saveTranscript(): Promise<boolean> {
    const writes = this.transcript.takeWrites();
    if (writes.length > 0) await this.database.write(writes).catch(logFailure);
    return writes.length > 0;
  }

  /** One write at a time, so that a flood fills no queue. */
  private async flush(): Promise<void> {
    if (await this.saveTranscript()) this.flushTimer?.refresh();
    else this.flushTimer = undefined;
  }
}

export function endingOfLostLink(cause: Error): Ending {
  const message = `${cause.message}\nWhat it had done to files remains, and its thread can be continued.`;
  return { status: 'interrupted', error: { code: 'link_lost', message } };
}

export function endingOf(stop: Stop): Ending {
  if (stop.status === 'interrupted') {
    const message = 'The supervisor stopped before this task ended. What it had done to files remains.';
    return { status: 'interrupted', error: { code: 'supervision_lost', message } };
  }
  const message = `Cancelled by the ${stop.by === 'user' ? 'person' : 'boss'}. What it had done to files remains.`;
  return { status: 'cancelled', cancelled_by: stop.by, error: { code: 'cancelled', message } };
}
