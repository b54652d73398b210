import type { Invocation, Outcome, Status } from './task.ts';

export function hasEnded(status: Status): boolean {
  return status !== 'queued' && status !== 'running';
}

/** The state to display for a task: its outcome once it has ended, and its status until then. */
export function stateOf({ status, outcome }: { status: Status; outcome?: Outcome }): Status | Outcome {
  return outcome ?? status;
}

/**
 * Like `stateOf`, but more specific if the work has landed, or if a failed dependency or a limit cancelled the task.
 */
export function endingOf(
  task: Pick<Invocation, 'status' | 'outcome' | 'error'> & {
    [Key in 'landing' | 'pipeline']?: Pick<Invocation, 'landed'>;
  },
): Status | Outcome | 'landed' | 'landed_unchecked' | 'dependency_failed' | 'limit_reached' {
  const code = task.error?.code;
  if (code === 'dependency_failed' || code === 'limit_reached') return code;
  if ((task.pipeline ?? task.landing)?.landed) return task.outcome === 'passed' ? 'landed' : 'landed_unchecked';
  return stateOf(task);
}

/** The seat ended its turn without an error, but its work is not finished. */
export function fellShort(outcome: Outcome | undefined): outcome is 'incomplete' | 'check_failed' | 'review_failed' {
  return outcome === 'incomplete' || outcome === 'check_failed' || outcome === 'review_failed';
}

/** Whether other work may build on a task with this outcome. */
export function endedWell(outcome: Outcome | undefined): boolean {
  return outcome === 'passed' || outcome === 'unchecked';
}
