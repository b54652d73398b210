// A slow or silent task is never ended for being so. Instead it wakes `wait` once, so that its boss can decide.
import { limits } from '../../protocol/limits.ts';
import type { Update } from '../../protocol/replies.ts';
import type { Events } from '../tasks/events.ts';
import type { LiveTask } from '../tasks/live-task.ts';
import type { Prompts } from '../tasks/prompts.ts';
import type { Tasks } from '../tasks/tasks.ts';
import type { Inbox, Notice } from './inbox.ts';

const silenceMs = 10 * 60_000;

interface Watch {
  task: LiveTask;
  /** The time of the last sign of life. It uses the monotonic clock, so changing the system time has no effect. */
  heardAt: number;
  silence?: 'in_inbox' | 'told';
  timer?: NodeJS.Timeout;
}

/** Puts a notice in the inbox when a running task becomes overdue, or its seat has been silent for ten minutes. */
export class Delays {
  private readonly watches = new Map<string, Watch>();
  /** The subjects already reported as overdue. A flow's later parts are overdue too, and must not repeat the notice. */
  private readonly overdue = new Set<string>();

  constructor(
    tasks: Tasks,
    private readonly prompts: Prompts,
    private readonly inbox: Inbox,
    events: Events,
  ) {
    events.on('task', ({ id, status }) => {
      const task = tasks.live.get(id);
      if (!task || status !== 'running' || this.watches.has(id)) return;
      const watch = { task, heardAt: performance.now() };
      this.watches.set(id, watch);
      this.look(watch);
    });
    events.on('transcript', (id) => this.hear(id));
    events.on('prompt_opened', ({ task }) => this.hear(task.record.id));
    events.on('prompt_closed', ({ task }) => this.hear(task.record.id));
    events.on('ended', ({ id }) => {
      clearTimeout(this.watches.get(id)?.timer);
      this.watches.delete(id);
      this.overdue.delete(id);
    });
    events.on('flow', ({ id, ended_at }) => void (ended_at !== undefined && this.overdue.delete(id)));
  }

  private hear(id: string): void {
    const watch = this.watches.get(id);
    if (!watch) return;
    watch.heardAt = performance.now();
    if (watch.silence !== 'in_inbox') return;
    // If the boss never received this notice, the task's next silence may be reported.
    watch.silence = this.inbox.drop(watch.task.record.workspace_id, `silent-${id}`) ? undefined : 'told';
  }

  private look(watch: Watch): void {
    const { record } = watch.task;
    const subjectId = record.owner?.part_of ?? record.id;
    const dueAt = (record.started_at ?? record.created_at) + (record.spec.expected_seconds ?? Infinity) * 1000;
    const untilOverdue = dueAt + 1 - Date.now();
    if (untilOverdue <= 0 && !this.overdue.has(subjectId)) {
      this.overdue.add(subjectId);
      this.inbox.addPassing('overdue', `overdue-${subjectId}`, record);
    }
    const untilSilent = silenceMs - this.silentMs(watch);
    if (untilSilent <= 0 && !watch.silence) {
      watch.silence = 'in_inbox';
      this.inbox.addPassing('silent', `silent-${record.id}`, record);
    }
    const ms = Math.min(limits.longestTimerMs, ...[untilOverdue, untilSilent].filter((left) => left > 0));
    watch.timer = setTimeout(() => this.look(watch), ms).unref();
  }

  /** Silence counts only during a turn. It does not count during a check, or while the seat waits for an answer. */
  private silentMs({ task, heardAt }: Watch): number {
    const { stage, job, waiting } = task.record;
    if (stage !== 'turn' || job || waiting || this.prompts.countOf(task) > 0) return 0;
    // Retries and background commands add nothing to the transcript, so check `activity` too.
    return Math.min(performance.now() - heardAt, Date.now() - (task.activity?.at ?? 0));
  }
}

/** Sets an update's `overdue` and `silent` flags from its notices, which may concern any task of the subject. */
export function withDelays({ task, round, ...rest }: Update, notices: Notice[]): Update {
  const silent = new Set(notices.flatMap(({ kind, taskId }) => (kind === 'silent' ? [taskId] : [])));
  const isOverdue = task?.reason !== 'finished' && notices.some(({ kind }) => kind === 'overdue');
  return {
    ...rest,
    task: task && { ...task, ...(isOverdue && { overdue: true }), ...(silent.size > 0 && { silent: true }) },
    round: round && {
      ...round,
      seats: round.seats.map((seat) => (silent.has(seat.invocation_id) ? { ...seat, silent: true } : seat)),
    },
  };
}
