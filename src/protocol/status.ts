import type { Outcome, Status } from './task.ts';

export function hasEnded(status: Status): boolean {
  return status !== 'queued' && status !== 'running';
}

/** The word by which a task is shown: its outcome once it has ended, and its status until then. */
export function stateOf({ status, outcome }: { status: Status; outcome?: Outcome }): Status | Outcome {
  return outcome ?? status;
}

/** The seat ended its turn without an error, but its work is not finished. */
export function fellShort(outcome: Outcome | undefined): outcome is 'incomplete' | 'check_failed' | 'review_failed' {
  return outcome === 'incomplete' || outcome === 'check_failed' || outcome === 'review_failed';
}

/** Other work may build on it. */
export function endedWell(outcome: Outcome | undefined): boolean {
  return outcome === 'passed' || outcome === 'unchecked';
}
