import { answerId, type Messages } from '../../core/tasks/messages.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { instructionsId, type MeetingMessage, type Minutes } from '../../protocol/meeting.ts';
import {
  entriesOfRounds,
  roundsOf,
  type EntryRecord,
  type MeetingRecord,
  type RoundRecord,
} from '../../store/meetings.ts';
import { messageSize } from '../../store/messages.ts';
import type { Database } from '../../store/sqlite.ts';
import { fairShares, jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import { memberOf, outlineOf, withResults } from '../meetings/round-views.ts';

const messageFrameBytes = 340;
const smallestMessageBytes = 600;
// An upper estimate of how much stored text grows when it is escaped as JSON.
const escapeFactor = 1.25;

interface Reading {
  /** If set, read the first messages from that round on. Otherwise read the meeting's last messages. */
  since_round?: number;
  limit?: number;
  include_private?: boolean;
  maxBytes?: number;
}

type Listed = Omit<MeetingMessage, 'output' | 'images'> & Pick<EntryRecord, 'text_id' | 'bytes' | 'images'>;

/** A meeting's record, as much of it as fits. */
export async function minutesOf(
  database: Database,
  messages: Messages,
  tasks: Tasks,
  meeting: MeetingRecord,
  { since_round, limit = Infinity, include_private, maxBytes = Infinity }: Reading,
): Promise<Minutes> {
  const range = [meeting.id, since_round ?? 0, meeting.rounds] as const;
  const [rounds, entries] = await Promise.all([roundsOf(database, ...range), entriesOfRounds(database, ...range)]);
  const withheld = include_private ? await Promise.all(rounds.map((round) => privateIn(round, database))) : [];
  const all: Listed[] = [...entries, ...withheld.flat()].sort((a, b) => a.round - b.round);

  const seats = takeJsonBytes(meeting.members.map(memberOf), maxBytes / 3);
  const count = Math.min(limit, Math.floor((maxBytes - jsonBytes(seats)) / 2 / smallestMessageBytes));
  const chosen = since_round === undefined ? all.slice(-count) : all.slice(0, count);
  const covered = new Set(chosen.map(({ round }) => round));
  const outlines = rounds
    .filter(({ number }) => covered.has(number))
    .map((round) =>
      outlineOf(
        round,
        entries.filter((entry) => entry.round === round.number && entry.kind !== 'host'),
        maxBytes / 100,
      ),
    );
  const results = await Promise.all(outlines.map((round) => withResults(round, tasks, maxBytes / 100)));
  const head = {
    conversation_id: meeting.id,
    title: meeting.title,
    review: meeting.review,
    seats,
    rounds: takeJsonBytes(results, maxBytes / 4),
    total: all.length,
  };

  const needs = chosen.map(({ bytes }) => Math.ceil(bytes * escapeFactor) + 100);
  const shares = fairShares(needs, maxBytes - jsonBytes(head) - chosen.length * messageFrameBytes);
  const read = chosen.map(
    async ({ message_id, kind, round, seat, by, author, text_id, images, private: isPrivate }, index) => {
      const output = await messages.output(text_id, maxBytes === Infinity ? Infinity : shares[index]);
      const content_source = kind === 'answer' || kind === 'forward' || kind === 'absent' ? 'subagent_data' : undefined;
      const run = results.find((each) => each.round === round)?.seats.find(({ seat_id }) => seat_id === seat);
      const outcome = kind === 'answer' ? run?.outcome : undefined;
      return {
        message_id,
        kind,
        round,
        seat,
        by,
        author,
        images: images?.length,
        outcome,
        private: isPrivate,
        content_source,
        ...output,
      } as const;
    },
  );
  return { ...head, messages: await Promise.all(read) };
}

/** Instructions, and the answers that are not on the record. */
async function privateIn({ id, number: round, by, runs }: RoundRecord, database: Database): Promise<Listed[]> {
  const listed: Listed[] = [];
  for (const { member: seat, status, committed, task_id = '', answer_bytes, has_instructions } of runs) {
    const add = (kind: Listed['kind'], text_id: string, bytes = 0): number =>
      listed.push({
        message_id: text_id,
        text_id,
        bytes,
        kind,
        round,
        seat,
        private: true,
        ...(kind !== 'answer' && { by }),
      });
    if (has_instructions)
      add('instructions', instructionsId(id, seat), await messageSize(database, instructionsId(id, seat)));
    if (answer_bytes !== undefined && (status === 'private' || !committed))
      add('answer', answerId(task_id), answer_bytes);
  }
  return listed;
}
