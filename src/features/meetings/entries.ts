import { partsOf, type Entry } from '../../protocol/meeting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { entriesAt, meetingsByPrefix, type EntryRecord, type MeetingRecord } from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { authorNames } from '../../text/authors.ts';
import { uniqueMatch } from '../../core/unique-match.ts';

export function entryOf({ message_id, kind, round, seat }: Entry): Entry {
  return { message_id, kind, round, seat };
}

export function authorOfEntry({ kind, seat, by, author }: EntryRecord): string {
  if (kind === 'answer') return `the member ${seat}`;
  return author ?? (by ? authorNames[by] : 'seatmux');
}

export async function findEntry(
  database: Database,
  messageId: string,
): Promise<{ meeting: MeetingRecord; entry: EntryRecord }> {
  const [prefix, position] = partsOf(messageId);
  const matches = await meetingsByPrefix(database, prefix.toLowerCase());
  const meeting = matches.length > 0 ? uniqueMatch(matches, 'meeting', prefix) : undefined;
  const [entry] = meeting ? await entriesAt(database, meeting.id, position, position + 1) : [];
  if (meeting && entry) return { meeting, entry };
  throw new Refusal('not_found', `No entry has the message_id ${JSON.stringify(messageId)}.`, {
    next: "read_conversation lists a meeting's entries.",
  });
}
