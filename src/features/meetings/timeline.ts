import { instructionsId, type Round } from '../../protocol/meeting.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Note, Timeline } from '../../protocol/timeline.ts';
import { entriesOfRounds, roundsOf, type RoundRecord } from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { answerId } from '../../core/tasks/messages.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { meetingCardsOf } from '../history/cards.ts';
import { entryOf } from './entries.ts';
import { memberOf, outlineOf, withResults } from './round-views.ts';
import type { Rounds } from './rounds.ts';

const errorBytes = 1000;
const filesBytes = 1000;

/** Only a meeting's last round can change, so a viewer that has the rest asks from there on. */
export async function timelineOf(
  { database, rounds, tasks }: { database: Database; rounds: Rounds; tasks: Tasks },
  { group_id, since_round }: Params<'timeline'>,
): Promise<Timeline> {
  const { meeting } = await rounds.sitting(group_id);
  const range = [meeting.id, since_round, meeting.rounds] as const;
  const [[card], stored, entries] = await Promise.all([
    meetingCardsOf({ database, rounds, tasks }, [meeting]),
    roundsOf(database, ...range),
    entriesOfRounds(database, ...range),
  ]);
  // The store may not have taken a round's end.
  const records = await Promise.all(stored.map(async (round) => (round.ended_at ? round : rounds.find(round.id))));
  const said = entries.flatMap((entry) =>
    entry.seat === undefined ? { ...entryOf(entry), by: entry.by, author: entry.author } : [],
  );
  return {
    card: card!,
    review: meeting.review,
    members: meeting.members.map((member) => ({ ...memberOf(member), seat_id: member.seat_id })),
    rounds: await Promise.all(records.map((record) => withResults(withAnswerIds(record), tasks, filesBytes))),
    notes: [...said, ...records.flatMap(instructionsIn)],
  };
}

function withAnswerIds(record: RoundRecord): Round {
  const round = outlineOf(record, [], errorBytes);
  const seats = round.seats.map((seat, index) => ({
    ...seat,
    message_id: record.runs[index]?.answer_bytes === undefined ? undefined : answerId(seat.invocation_id ?? ''),
  }));
  return { ...round, seats };
}

function instructionsIn({ id, number: round, by, runs }: RoundRecord): Note[] {
  return runs
    .filter(({ has_instructions }) => has_instructions)
    .map(({ member: seat }) => ({ message_id: instructionsId(id, seat), kind: 'instructions', round, seat, by }));
}
