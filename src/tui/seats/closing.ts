import { hasEnded } from '../../protocol/status.ts';
import type { Review } from '../../protocol/task.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import { waitingWords } from '../../text/pipeline-text.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Seat } from './seat.ts';
import { failedLandingOf } from './standing.ts';

const verdicts: Record<Review['verdict'], Phrase> = {
  pass: 'The reviewer passed it.',
  fail: 'The reviewer failed it.',
  unclear: 'The reviewer gave no clear verdict.',
};

const notice = (text: string): TranscriptEvent => ({ type: 'notice', text });

/**
 * The events that a pane appends to the transcript of `shown`, such as the review and the landing. That transcript ends
 * with its own task, so it lacks them.
 */
export function closingOf(seat: Seat): TranscriptEvent[] {
  const { task, shown, landing } = seat;
  const { status, outcome, error, review, waiting, pipeline } = task;
  if (waiting && shown !== task && hasEnded(shown.status)) return [notice(waitingWords(waiting).join(' '))];
  if (!hasEnded(status) || !hasEnded(shown.status)) return [];
  const landed = landing?.landing?.landed ?? pipeline?.landed;
  const landingError = failedLandingOf(seat)?.error;
  const isWhole = (pipeline ?? review) !== undefined;
  const events: (TranscriptEvent | false | undefined)[] = [
    review && notice(t(verdicts[review.verdict])),
    review?.findings ? { type: 'text', text: review.findings } : undefined,
    landed &&
      notice(t('Landed on {branch} as {commit}.', { branch: landed.branch, commit: landed.commit.slice(0, 7) })),
    !landingError &&
      task.work?.state === 'conflict' &&
      notice(t('Its work conflicts with {branch}.', { branch: task.work.base_branch ?? '' })),
    landingError && notice(`${t('Not landed')}: ${landingError.message}`),
    isWhole && { type: 'ended', status, outcome, error },
  ];
  return events.filter((event) => !!event);
}
