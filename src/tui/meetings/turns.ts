// The wording of members' turns, and of what was said to the members.
import type { Round, RunStatus, SeatRun } from '../../protocol/meeting.ts';
import { fellShort } from '../../protocol/status.ts';
import type { Note, TimelineRound, Turn } from '../../protocol/timeline.ts';
import { look, nameOf, statusLooks, type Look } from '../../render/wording.ts';
import { isPhrase, t } from '../../text/words.ts';
import type { RoomState } from '../room-state.ts';

const looks: Record<RunStatus, Look> = {
  pending: look('○', 'waits', 'quiet'),
  running: look('●', 'speaks', 'accent'),
  pending_review: statusLooks.toReview,
  succeeded: look('✓', 'answered', 'good'),
  private: look('◇', 'withheld', 'quiet'),
  failed: look('✗', 'failed', 'bad'),
  blocked: look('!', 'blocked', 'urgent'),
  cancelled: look('–', 'cancelled', 'attention'),
  not_started: look('–', 'no turn', 'attention'),
};

export function lookOfTurn({ status, outcome, invocation_id = '' }: SeatRun, state: RoomState): Look {
  if (status === 'running') {
    if (state.tasks.get(invocation_id)?.status === 'queued') return statusLooks.queued;
    if (state.isAsking(invocation_id)) return statusLooks.asking;
  }
  // A round records an interrupted member as failed, so use the task's outcome.
  if (outcome === 'interrupted' || (status === 'succeeded' && fellShort(outcome))) return statusLooks[outcome];
  return looks[status];
}

export const turnIn = (round: TimelineRound | undefined, member: string | undefined): Turn | undefined =>
  round?.seats.find(({ seat_id }) => seat_id === member);

export const toReview = (round: Round | undefined): string[] =>
  round?.seats.flatMap(({ status, seat_id }) => (status === 'pending_review' ? seat_id : [])) ?? [];

export const nameOfRound = ({ round, is_summary }: TimelineRound): string =>
  is_summary ? t('Summary') : t('Round {round}', { round });

/** An error's first line. The rest is advice for a boss. */
export function causeOf(message = ''): string {
  const [line = ''] = message.split('\n');
  return isPhrase(line) ? t(line) : line;
}

/** Why the rounds that were to follow this one did not start, if they did not. */
export function whyNoMore({ rounds_left: count, status, stopped }: TimelineRound): string | undefined {
  if (!count || status === 'running' || (status === 'finished' && stopped === undefined)) return undefined;
  return `${t('{count} more round did not start.|{count} more rounds did not start.', { count })} ${causeOf(stopped)}`.trim();
}

/** Names the absent members first and the causes after, so that the names stay visible when the text is cut. */
export function absenceOf({ absent, round, seats }: Round): string | undefined {
  if (!absent) return undefined;
  const lost = seats.filter(({ seat_id }) => absent.some(({ seat }) => seat === seat_id));
  const who = lost.map(({ seat_id, status }) => `${seat_id} (${looks[status].word})`).join(', ');
  const why = lost
    .map(({ seat_id, error }) => `${lost.length > 1 ? `${seat_id}: ` : ''}${causeOf(error?.message)}`)
    .join(' ');
  const counts = { round, lost: lost.length, all: seats.length, who };
  return `${t('Round {round} lost {lost} of {all} members: {who}.', counts)} ${why}`;
}

export function headingOf({ kind, by = 'boss', seat = '', author = '' }: Note): string {
  const who = nameOf(by);
  if (kind === 'task') return t('Task from {who}', { who });
  if (kind === 'host') return t('Remark from {who}', { who });
  return kind === 'forward' ? t('Forwarded from {author}', { author }) : t('For {member} alone', { member: seat });
}
