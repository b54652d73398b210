// What a lane does after each of its parts. These rules read no store and start nothing.
import type { Ending } from '../../core/tasks/endings.ts';
import { stepOf, type PartStep } from '../../core/tasks/heads.ts';
import { answerId } from '../../core/tasks/messages.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import { notReviewed, type Review } from '../../protocol/task.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Lane, Move } from './state.ts';
import { readReview } from './verdict.ts';

type Obstacle = NonNullable<TaskRecord['obstacle']>;

/** How many times in a row a lane retries after each kind of obstacle. A finished part resets the count. */
const mostSetbacks: Record<Obstacle['cause'], number> = { rate_limit: 50, crash: 10, exit: 3, account: 0 };
const longestPauseMs = 30 * 60_000;

export interface Ended {
  part: TaskRecord;
  /** A reviewer's answer. */
  answer: string;
  /** Whether a worker's part changed the work. True if that is unknown. */
  hasChanged: boolean;
}

/** Records a part's effect on the work. This applies however the part ended, and whether or not the lane continues. */
export function withFactsOf(lane: Lane, { part, hasChanged }: Ended): Lane {
  const { fixing, review, is_tampered = false } = lane;
  const hasTampered = part.spec.reviews?.tree !== undefined && Boolean(part.files_changed?.length);
  return {
    ...lane,
    is_running: undefined,
    fixing: fixing && { ...fixing, has_changed: fixing.has_changed || hasChanged },
    review: hasChanged && review?.verdict === 'pass' ? undefined : review,
    is_tampered: is_tampered || hasTampered,
  };
}

export function afterPart(lane: Lane, { part, answer }: Ended): Lane {
  const step = stepOf(part);
  if (part.status !== 'succeeded' && part.to_fix === undefined) return afterSetback(lane, part);

  const settled = { ...lane, setbacks: undefined, ways_back: [] };
  if (step === 'work') return afterWork(settled, part);
  if (step === 'review') return afterReview(settled, part, answer);
  return part.status === 'succeeded' ? finished(settled) : sendBack(settled, part, endingOf(part));
}

function afterWork(lane: Lane, work: TaskRecord): Lane {
  const { fixing, spec } = lane;
  const isUnchanged = fixing?.has_changed === false;
  // If the fix changed nothing, stop: the review or the landing would fail again. Only a check may pass on a rerun.
  if (isUnchanged && fixing.after !== 'work') return finished(lane, fixing.otherwise);
  const fresh = { ...lane, review: undefined };
  const outcome = outcomeOf(work);
  // If `work.check` is absent, the check was denied and never ran, which no fix can change.
  if (outcome === 'check_failed' && work.check && !isUnchanged) return sendBack(fresh, work);
  if (outcome === 'check_failed' || outcome === 'incomplete') return finished(fresh);
  if (spec.review !== undefined) return { ...fresh, move: { to: 'review' }, is_asked_again: false, is_tampered: false };
  return afterPass(fresh);
}

function afterReview(lane: Lane, reviewer: TaskRecord, answer: string): Lane {
  const review = readReview(answer, answerId(reviewer.id));
  if (review.verdict === 'fail') return sendBack({ ...lane, review }, reviewer);
  const unclear: Review = { ...review, verdict: 'unclear' };
  // The reviewer's own edits would land with the work, and nobody has reviewed those.
  if (lane.is_tampered) return finished({ ...lane, review: unclear });
  if (review.verdict === 'pass' && outcomeOf(reviewer) !== 'incomplete') return afterPass({ ...lane, review });
  if (lane.is_asked_again) return finished({ ...lane, review: unclear });
  return { ...lane, move: { to: 'ask_again', from: reviewer.id }, is_asked_again: true };
}

function afterPass(lane: Lane): Lane {
  return lane.spec.land ? { ...lane, move: { to: 'land' } } : finished(lane);
}

export function nextStepOf({ move: { to, from } }: Lane, parts: TaskRecord[]): PartStep {
  if (to === 'review' || to === 'land') return to;
  const earlier = parts.find(({ id }) => id === from);
  return to !== 'fix' && earlier ? stepOf(earlier)! : 'work';
}

export const hasAttemptsLeft = ({ attempts, spec }: Lane): boolean => attempts < (spec.attempts ?? 1);

function sendBack(lane: Lane, failed: TaskRecord, otherwise?: Ending): Lane {
  if (!hasAttemptsLeft(lane)) return finished(lane, otherwise);
  const fixing = { of: failed.id, after: stepOf(failed)!, has_changed: false, otherwise };
  return { ...lane, move: { to: 'fix', from: failed.id }, attempts: lane.attempts + 1, fixing };
}

/** Handles a part that did not finish. That says nothing about the work's quality, so it uses no attempt. */
function afterSetback(lane: Lane, part: TaskRecord): Lane {
  const { obstacle, id: from } = part;
  // A CLI that died before it saved a new thread cannot resume it.
  if (!obstacle && lane.move.to === 'resume' && part.stage === 'turn' && part.error?.code === 'launch_error')
    return { ...lane, move: { to: 'restart', from } };
  if (!obstacle) return finished(lane, endingOf(part));

  const { cause } = obstacle;
  const count = lane.setbacks?.cause === cause ? lane.setbacks.count + 1 : 1;
  const mayGoOn = lane.spec.keep_going && count <= mostSetbacks[cause];
  const not_before = retryTime(part, obstacle, count);
  const again: Move | undefined = mayGoOn ? { to: part.job ? 'land' : 'resume', from, not_before } : undefined;
  const next = { ...lane, setbacks: { cause, count } };
  const isBlockedWorker = stepOf(part) === 'work' && (cause === 'rate_limit' || cause === 'account');
  if (!isBlockedWorker) return again ? { ...next, move: again } : finished(next, endingOf(part));
  return afterBlock({ ...next, ways_back: [...lane.ways_back, ...(again ? [again] : [])] }, part);
}

/** The next fallback takes over from a blocked worker. If none is left, the seat whose limit resets first resumes. */
export function afterBlock(lane: Lane, blocked: TaskRecord): Lane {
  if (lane.fallbacks.length > 0) return { ...lane, move: { to: 'hand_over', from: blocked.id } };
  const [move, ...ways_back] = lane.ways_back.toSorted((a, b) => a.not_before! - b.not_before!);
  return move ? { ...lane, move, ways_back } : finished(lane, endingOf(blocked));
}

/** When to retry. The pause doubles with each setback, so a wrong reset time does not cause a burst of requests. */
function retryTime({ error }: TaskRecord, { cause, until }: Obstacle, count: number): number {
  const hasNoKnownEnd = cause === 'rate_limit' ? until === undefined : error?.code === 'link_lost';
  if (!hasNoKnownEnd && cause !== 'rate_limit') return Date.now();
  const pauseMs = Math.min(longestPauseMs, (hasNoKnownEnd ? 15_000 : 500) * 2 ** (count - 1));
  return Math.max(until ?? 0, Date.now() + pauseMs);
}

export function endingOf(part: TaskRecord): Ending {
  const { status, error, cancelled_by, replacement, provider } = part;
  if (stepOf(part) !== 'review' || !error) return { status, error, cancelled_by, replacement };
  const message = `${notReviewed} Its reviewer, ${provider}, ended as ${status}: ${error.message}`;
  return { status, cancelled_by, error: { ...error, message } };
}

/** A lane that has `succeeded` takes its outcome from its check and its review. */
export function finished(lane: Lane, end: Ending = { status: 'succeeded' }): Lane {
  return { ...lane, is_running: undefined, end, ended_at: Date.now() };
}
