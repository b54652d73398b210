import { entryId } from '../../protocol/meeting.ts';
import type { InboxRow } from '../../store/inbox.ts';
import { saveEntry, type EntryRecord, type MeetingRecord, type RoundRecord } from '../../store/meetings.ts';
import { saveMessage } from '../../store/messages.ts';
import type { Statement } from '../../store/sqlite.ts';
import type { Caller } from '../../core/caller.ts';

/** A meeting, with its round if that has not ended. Only a round that has its `caller` can start members. */
export interface Sitting {
  meeting: MeetingRecord;
  round?: RoundRecord;
  caller?: Caller;
}

type NewEntry = Pick<EntryRecord, 'kind' | 'seat' | 'by' | 'author'> &
  ({ text: string } | Pick<EntryRecord, 'text_id' | 'bytes'>);

/** One change to a meeting. It works on copies, so nobody sees any of it until all of it is stored. */
export class Draft implements Sitting {
  readonly meeting: MeetingRecord;
  round?: RoundRecord;
  caller?: Caller;
  /** These are stored before the meeting, and the others after it. */
  readonly first: Statement[] = [];
  readonly statements: Statement[] = [];
  readonly notices: InboxRow[] = [];
  private readonly entered: EntryRecord[] = [];

  constructor({ meeting, round, caller }: Sitting) {
    this.meeting = { ...structuredClone(meeting), updated_at: Date.now() };
    this.round = structuredClone(round);
    this.caller = caller;
  }

  /** Appends to the record. */
  enter(given: NewEntry): EntryRecord {
    const { id, rounds: round } = this.meeting;
    const { kind, seat, by, author } = given;
    const position = this.meeting.entries++;
    const message_id = entryId(id, position);
    const { text_id, bytes } = 'text' in given ? { text_id: message_id, bytes: Buffer.byteLength(given.text) } : given;
    const entry = { message_id, position, round, kind, seat, by, author, text_id, bytes };
    this.statements.push(saveEntry(id, entry), ...('text' in given ? saveMessage(message_id, given.text) : []));
    this.entered.push(entry);
    return entry;
  }

  /** The boss hears of the tasks and remarks that somebody else enters in its meeting. */
  tellOfEntries(): void {
    for (const { kind, message_id: key } of this.entered)
      if (kind !== 'forward')
        this.notices.push({ kind: 'entry', key, workspaceId: this.meeting.workspace_id, subjectId: key });
  }

  tell(kind: InboxRow['kind'], key: string): void {
    if (this.round) this.notices.push({ kind, key, workspaceId: this.meeting.workspace_id, subjectId: this.round.id });
  }
}
