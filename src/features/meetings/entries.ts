import type { Forwardable } from '../../core/tasks/forwards.ts';
import { uniqueMatch } from '../../protocol/ids.ts';
import { isEntryId, partsOf, type Entry } from '../../protocol/meeting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { entriesAt, meetingsByPrefix, type EntryRecord, type MeetingRecord } from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { authorNames } from '../../text/authors.ts';

export function entryOf({ message_id, kind, round, seat }: Entry): Entry {
  return { message_id, kind, round, seat };
}

export function authorOfEntry({ kind, seat, by, author }: EntryRecord): string {
  if (kind === 'answer') return `the member ${seat}`;
  return author ?? (by ? authorNames[by] : 'seatmux');
}

export async function findMeeting(database: Database, prefix: string): Promise<MeetingRecord> {
  return uniqueMatch(await meetingsByPrefix(database, prefix.toLowerCase()), 'meeting', prefix);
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

/** Looks up a meeting entry to forward. A member's answer can be forwarded only as an entry, not as a task's answer. */
export async function forwardableEntry(
  database: Database,
  messageId: string,
  task: TaskRecord | undefined,
): Promise<Forwardable | undefined> {
  if (task?.owner?.conversation) {
    const message = `${messageId} was said in a meeting, where only what is committed can be forwarded.`;
    throw new Refusal('invalid_argument', message, {
      next: "Forward the message_id of its entry, from the round's entries. A private answer has none.",
    });
  }
  if (!isEntryId(messageId)) return undefined;
  const { meeting, entry } = await findEntry(database, messageId);
  const { message_id, text_id: textId, bytes } = entry;
  const author = `${authorOfEntry(entry)}, in meeting ${meeting.id}`;
  return { messageId: message_id, textId, author, bytes, workspace_id: meeting.workspace_id };
}
