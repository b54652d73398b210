// The rules of a round, as functions of its record.
import { causeIn } from '../../core/tasks/endings.ts';
import type { RunStatus } from '../../protocol/meeting.ts';
import type { MemberRecord, RoundRecord, RunRecord } from '../../store/meetings.ts';
import type { Spec, TaskRecord } from '../../store/tasks.ts';

const unsettled: RunStatus[] = ['pending', 'running', 'pending_review'];
const absent: RunStatus[] = ['failed', 'blocked', 'cancelled', 'not_started'];

export const isAbsent = ({ status }: RunRecord): boolean => absent.includes(status);
const isSettled = ({ status }: RunRecord): boolean => !unsettled.includes(status);

/** The runs to start now. In a serial round, a member starts once all earlier members are on the record. */
export function toStart({ order, runs }: RoundRecord): RunRecord[] {
  const open = runs.filter(({ committed }) => !committed);
  return (order === 'serial' ? open.slice(0, 1) : open).filter(({ status }) => status === 'pending');
}

/** A parallel round's answers go on the record together, in member order. A serial round's go one by one. */
export function toCommit({ order, runs }: RoundRecord, members: MemberRecord[]): RunRecord[] {
  const open = runs.filter(({ committed }) => !committed);
  const firstUnsettled = open.findIndex((run) => !isSettled(run));
  if (order === 'serial') return firstUnsettled < 0 ? open : open.slice(0, firstUnsettled);
  return firstUnsettled < 0 ? members.flatMap(({ id }) => open.filter(({ member }) => member === id)) : [];
}

/** Whether the round is blocked until somebody reviews its answers. */
export function needsReview({ runs }: RoundRecord): boolean {
  return runs.some(({ status }) => status === 'pending_review') && !runs.some(({ status }) => status === 'running');
}

export function statusOf({ runs, cancelled_by }: RoundRecord): RoundRecord['status'] {
  if (runs.some(({ committed }) => !committed)) return 'running';
  if (cancelled_by) return 'cancelled';
  return runs.every(isAbsent) ? 'failed' : 'finished';
}

export function specOf(
  member: Pick<MemberRecord, 'provider' | 'cwd' | 'machine' | 'role' | 'options' | 'asked_access' | 'wants_worktree'>,
): Omit<Spec, 'author'> {
  const {
    provider,
    cwd,
    machine,
    role,
    options: provider_options,
    asked_access: access,
    wants_worktree: worktree,
  } = member;
  return { mode: 'discussion', provider, cwd, machine, role, provider_options, access, worktree };
}

export function runAfter(run: RunRecord, task: TaskRecord, review: boolean): RunRecord {
  const { status, error, output_bytes } = task;
  if (status === 'succeeded') return { ...run, status: review ? 'pending_review' : status, answer_bytes: output_bytes };
  return { ...run, status: status === 'blocked' || status === 'cancelled' ? status : 'failed', error };
}

/** A member's cursor moves only past the entries that its thread received. */
export function memberAfter(member: MemberRecord, run: RunRecord, task: TaskRecord): MemberRecord {
  const { id, status, error, took_brief, session_id, model, effort, cwd, worktree } = task;
  const has_answered = member.has_answered || status === 'succeeded';
  const after = { ...member, last_task_id: id, has_answered, model, effort, cwd, worktree };
  if (status === 'succeeded' || (took_brief && session_id !== undefined))
    return { ...after, session_id, cursor: Math.max(member.cursor, run.input?.to ?? 0) };
  // The CLI may never have saved a thread whose only task was interrupted. Start a new thread, with the whole record.
  return !has_answered && error?.code === 'launch_error' ? { ...after, session_id: undefined, cursor: 0 } : after;
}

/** Why a member is absent. Uses only the error's first line, because the rest is advice for the boss. */
export function causeOf({ status, error }: RunRecord): string {
  const [line = ''] = (error?.message ?? '').split('\n');
  return `${status.replace('_', ' ')}: ${causeIn(line).trim()}`;
}
