// Picks the entries that make up a meeting's conclusions.
import { limits } from '../../protocol/limits.ts';
import type { Entry } from '../../protocol/meeting.ts';
import type { Timeline } from '../../protocol/timeline.ts';

export interface Conclusions {
  isSummary: boolean;
  /** Entries of the record, in the order in which they are to be read. */
  messageIds: string[];
}

const answersIn = ({ rounds }: Timeline): Entry[] => rounds.flatMap(({ entries }) => entries);

export const hasAnswers = ({ rounds }: Timeline): boolean => rounds.some(({ entries }) => entries.length > 0);

/**
 * The opening question, then the summary (or else each member's last answer), then the remarks made since. Remarks are
 * included because a boss puts its own summary in one. A summary applies until a later round has answers. Entries that
 * are off the record are never included.
 */
export function conclusionsOf(timeline: Timeline): Conclusions {
  const { rounds, notes } = timeline;
  const answered = rounds.filter(({ entries }) => entries.length > 0);
  const last = answered.at(-1);
  const isSummary = last?.is_summary ?? false;
  const counted = answered.filter((round) => (isSummary ? round === last : !round.is_summary));
  const answers = new Map(counted.flatMap(({ entries }) => entries).map((entry) => [entry.seat, entry]));
  const question = notes.find(({ kind }) => kind === 'task');
  const remarks = notes.filter(({ kind, round }) => kind === 'host' && round >= (last?.round ?? 0));
  const first = [...(question ? [question] : []), ...answers.values()];
  return {
    isSummary,
    messageIds: [...first, ...remarks.slice(first.length - limits.forwards)].map(({ message_id }) => message_id),
  };
}

/** A member that answered in the latest round, since it is known to work. Of several, the one with the most answers. */
export function bestToSumUp(timeline: Timeline): string | undefined {
  const answers = answersIn(timeline);
  const countOf = ({ seat }: Entry): number => answers.filter((each) => each.seat === seat).length;
  const latest = answers.filter(({ round }) => round === answers.at(-1)?.round);
  return latest.toSorted((one, other) => countOf(other) - countOf(one))[0]?.seat;
}
