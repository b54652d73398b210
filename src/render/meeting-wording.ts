// The words that every view uses for a meeting as a whole.
import { hasShortfall } from '../protocol/meeting.ts';
import type { MeetingCard } from '../protocol/room.ts';
import type { Cost } from '../protocol/timeline.ts';
import { dollarsKnown } from '../text/dollars.ts';
import { t } from '../text/words.ts';
import { look, statusLooks, type Look } from './wording.ts';

/** A meeting's look is that of its last round. */
export function lookOfMeeting({ last_round: round }: MeetingCard): Look {
  if (!round) return look('○', 'waits', 'quiet');
  if (round.seats.some(({ status }) => status === 'pending_review')) return statusLooks.toReview;
  if (round.status !== 'finished') return statusLooks[round.status];
  return round.absent || hasShortfall(round) ? statusLooks.incomplete : statusLooks.succeeded;
}

/** A cost that no CLI reported is shown as unknown, not as zero. */
export function costWords({ usd, is_partial }: Cost): string {
  return usd === undefined ? t('cost unknown') : dollarsKnown(usd, is_partial);
}
