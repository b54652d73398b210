// A running task's latest activity, for its row in the control room.
import type { Doing } from '../../protocol/room.ts';
import type { Activity } from '../../protocol/task.ts';
import { kindOfCall, type TranscriptEvent } from '../../protocol/transcript.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { safeLine } from '../../text/safe-text.ts';
import { cutToWidth } from '../../text/width.ts';

const subjectColumns = 100;
/** A cap is needed, because some CLIs never report the end of a tool call. */
const mostOpenCalls = 32;
const verbs = { read: 'reading', search: 'reading', edit: 'editing', command: 'running', other: 'calling' } as const;

interface Call {
  id: string;
  kind: Doing['kind'];
  subject: string;
}

/** Tracks a task's current tool call from its transcript events, which are already masked. */
export class Trail {
  heardAt = 0;
  private open: Call[] = [];
  private finished?: Call;

  /** The call to show. A read or an edit ends in a moment, so it stays shown until the seat does something else. */
  get call(): Call | undefined {
    const { open, finished } = this;
    return open.at(-1) ?? (finished?.kind === 'reading' || finished?.kind === 'editing' ? finished : undefined);
  }

  add(event: TranscriptEvent): void {
    this.heardAt = Date.now();
    if (event.type === 'tool_started') {
      const kind = verbs[kindOfCall(event)];
      const subject = kind === 'calling' ? event.name : event.summary;
      this.open = [...this.open.slice(1 - mostOpenCalls), { id: event.id, kind, subject }];
    } else if (event.type === 'tool_finished') {
      this.finished = event.ok ? this.open.find(({ id }) => id === event.id) : undefined;
      this.open = this.open.filter(({ id }) => id !== event.id);
    } else if (event.type === 'text' || event.type === 'thinking') {
      this.open.length = 0;
      this.finished = undefined;
    }
  }
}

interface Running {
  record: TaskRecord;
  trail: Trail;
  activity?: Omit<Activity, 'age_ms'> & { at: number };
  /** The real path of the task's repository. A CLI may name files by it if the task's folder is behind a symlink. */
  repository?: string;
}

export function doingOf(task: Running): Doing {
  const { record, trail, activity, repository } = task;
  const { kind, subject = '' } = stepOf(task);
  const folders = kind === 'reading' || kind === 'editing' ? [record.cwd, repository ?? record.cwd] : [];
  const relative = (path: string): string =>
    path.slice((folders.find((folder) => path.startsWith(`${folder}/`))?.length ?? -1) + 1);
  return {
    kind,
    subject: cutToWidth(safeLine(subject.split(', ').map(relative).join(', ')), subjectColumns) || undefined,
    at: Math.max(trail.heardAt, activity?.at ?? 0, record.started_at ?? 0),
  };
}

function stepOf({ record: { stage, job, spec }, trail: { call }, activity }: Running): Omit<Doing, 'at'> {
  const isChecking = activity?.tool_name === 'check' && stage !== 'turn';
  if (isChecking && call) return { kind: 'checking', subject: call.subject };
  if (job || stage === 'prepare') return { kind: 'preparing', subject: call?.subject };
  if (stage === 'check') return { kind: spec.check === undefined ? 'writing' : 'checking' };
  if (stage === 'admit' || !activity) return { kind: 'starting' };
  if (activity.kind === 'starting' || activity.kind === 'retrying') return { kind: activity.kind };
  if (activity.kind === 'text') return { kind: 'writing' };
  if (activity.tool_name === 'background') return { kind: 'running' };
  return call ?? { kind: 'thinking' };
}
