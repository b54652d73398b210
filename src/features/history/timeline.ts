import { answerId } from '../../core/tasks/messages.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { instructionsId, type SeatRun } from '../../protocol/meeting.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Cost, Note, Timeline, TimelineRound, Turn } from '../../protocol/timeline.ts';
import { entriesOfRounds, roundsOf, type EntryRecord, type RoundRecord, type RunRecord } from '../../store/meetings.ts';
import { agendasOf, costsOf } from '../../store/round-facts.ts';
import type { Database } from '../../store/sqlite.ts';
import { gistOf } from '../../text/gist.ts';
import { entryOf, findMeeting } from '../meetings/entries.ts';
import { memberOf, outlineOf, withResults, type RoundViews } from '../meetings/round-views.ts';
import type { Cards } from './cards.ts';

interface Sources {
  database: Database;
  roundViews: RoundViews;
  tasks: Tasks;
  cards: Cards;
}

/** The gist is taken from this many bytes at the start of an answer. */
const gistBytes = 2000;
const errorBytes = 1000;
const filesBytes = 1000;

/** Only a meeting's last round can change, so a viewer that has the earlier rounds passes it as `since_round`. */
export async function timelineOf(sources: Sources, { group_id, since_round }: Params<'timeline'>): Promise<Timeline> {
  const { database, roundViews, tasks, cards } = sources;
  const meeting = await findMeeting(database, group_id);
  const range = [meeting.id, since_round, meeting.rounds] as const;
  const [[card], stored, entries, agendas, costs] = await Promise.all([
    cards.ofMeetings([meeting]),
    roundsOf(database, ...range),
    entriesOfRounds(database, ...range),
    agendasOf(database, meeting.id, since_round),
    costsOf(database, meeting.id),
  ]);
  // A round's end may not be stored yet.
  const records = await Promise.all(stored.map(async (round) => (round.ended_at ? round : roundViews.find(round.id))));
  const said = entries.flatMap((entry) =>
    entry.seat === undefined ? { ...entryOf(entry), by: entry.by, author: entry.author } : [],
  );
  const answers = new Map(records.map(({ number }) => [number, [] as EntryRecord[]]));
  for (const entry of entries) if (entry.kind === 'answer') answers.get(entry.round)?.push(entry);
  const rounds = records.map(async (record): Promise<TimelineRound> => {
    const round = await withResults(outlineOf(record, answers.get(record.number), errorBytes), tasks, filesBytes);
    const seats = await Promise.all(round.seats.map((seat, index) => turnOf(seat, record.runs[index]!, sources)));
    return { ...round, ...agendas.get(record.id), seats, cost: costs.get(record.id) };
  });
  return {
    card: card!,
    review: meeting.review,
    members: meeting.members.map((member) => ({ ...memberOf(member), seat_id: member.seat_id })),
    cost: sumOf([...costs.values()]),
    rounds: await Promise.all(rounds),
    notes: [...said, ...records.flatMap(instructionsIn)],
  };
}

async function turnOf(seat: SeatRun, run: RunRecord, { tasks, roundViews }: Sources): Promise<Turn> {
  const task = run.task_id === undefined ? undefined : await tasks.find(run.task_id).catch(() => undefined);
  const message_id = run.answer_bytes === undefined ? undefined : answerId(run.task_id ?? '');
  const start = message_id && (await roundViews.startOf(message_id, gistBytes).catch(() => undefined));
  const { started_at, ended_at, usage } = task ?? {};
  const hasRun = started_at !== undefined && ended_at !== undefined;
  return {
    ...seat,
    message_id,
    gist: start && gistOf(start),
    ...(hasRun && { elapsed_ms: Math.max(0, ended_at - started_at), cost_usd: usage?.cost_usd }),
  };
}

function sumOf(costs: Cost[]): Cost | undefined {
  if (costs.length === 0) return undefined;
  const known = costs.flatMap(({ usd }) => usd ?? []);
  const usd = known.length > 0 ? known.reduce((sum, each) => sum + each) : undefined;
  return { usd, is_partial: costs.some(({ is_partial }) => is_partial) };
}

function instructionsIn({ id, number: round, by, runs }: RoundRecord): Note[] {
  return runs
    .filter(({ has_instructions }) => has_instructions)
    .map(({ member: seat }) => ({ message_id: instructionsId(id, seat), kind: 'instructions', round, seat, by }));
}
