import { outcomeSchema, type Outcome } from '../../protocol/task.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import type { TaskRecord } from '../../store/tasks.ts';

/** A stored task keeps no other trace of a denied check, so these words must never change. */
export const deniedCheckWarning = 'The person did not allow the check, so it was not run.';
export const failedCheckWarning = 'The check failed with exit code';

/** One word for how a task went. Undefined until it has ended. It is never stored, so old tasks have it too. */
export function outcomeOf(task: TaskRecord): Outcome | undefined {
  const { status, check, completion, warnings, review, candidates, is_unreviewed } = task;
  if (status === 'queued' || status === 'running') return undefined;
  if (status !== 'succeeded') return status;
  if (candidates) return outcomeSchema.options.find((best) => candidates.some(({ outcome }) => outcome === best));
  if (check ? check.exit_code !== 0 : warnings.some((text) => text.startsWith(deniedCheckWarning)))
    return 'check_failed';
  if (completion?.status === 'partial' || completion?.status === 'not_done' || is_unreviewed) return 'incomplete';
  if (review && review.verdict !== 'pass') return 'review_failed';
  return (check ?? review) ? 'passed' : 'unchecked';
}

/** Returns the latest task that asked for a review, unless that review passed. */
export function unreviewedIn(tasks: TaskRecord[]): TaskRecord | undefined {
  const task = tasks.findLast(({ spec, access }) => spec.review !== undefined && access === 'write');
  return task?.review?.verdict === 'pass' ? undefined : task;
}

/** The last event of a task's transcript. */
export function endEventOf(task: TaskRecord): TranscriptEvent {
  return { type: 'ended', status: task.status, outcome: outcomeOf(task), error: task.error };
}

/** Adds the outcome to a transcript from an earlier release, whose `ended` event has only a status. */
export function withOutcome(transcript: TranscriptEvent[], task: TaskRecord): TranscriptEvent[] {
  return transcript.map((event) => (event.type === 'ended' && !event.outcome ? endEventOf(task) : event));
}
