import { answerId } from '../../core/tasks/messages.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { instructionsId, type Round } from '../../protocol/meeting.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Note, Timeline } from '../../protocol/timeline.ts';
import { entriesOfRounds, roundsOf, type RoundRecord } from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { entryOf, findMeeting } from '../meetings/entries.ts';
import { memberOf, outlineOf, withResults, type RoundViews } from '../meetings/round-views.ts';
import type { Cards } from './cards.ts';

const errorBytes = 1000;
const filesBytes = 1000;

/** Only a meeting's last round can change, so a viewer that has the rest asks from there on. */
export async function timelineOf(
  { database, roundViews, tasks, cards }: { database: Database; roundViews: RoundViews; tasks: Tasks; cards: Cards },
  { group_id, since_round }: Params<'timeline'>,
): Promise<Timeline> {
  const meeting = await findMeeting(database, group_id);
  const range = [meeting.id, since_round, meeting.rounds] as const;
  const [[card], stored, entries] = await Promise.all([
    cards.ofMeetings([meeting]),
    roundsOf(database, ...range),
    entriesOfRounds(database, ...range),
  ]);
  // A round's end may not be stored yet.
  const records = await Promise.all(stored.map(async (round) => (round.ended_at ? round : roundViews.find(round.id))));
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
