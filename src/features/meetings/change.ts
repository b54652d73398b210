import type { Step } from '../../core/flows/flow.ts';
import { saveImages, type NewImage } from '../../core/tasks/images.ts';
import { pageOf, type Messages, type Page } from '../../core/tasks/messages.ts';
import { entryId } from '../../protocol/meeting.ts';
import { entriesAt, saveEntry, type EntryRecord, type MeetingRecord } from '../../store/meetings.ts';
import { saveMessage } from '../../store/messages.ts';
import type { PlannedRound } from '../../store/round-facts.ts';
import type { Database, Statement } from '../../store/sqlite.ts';

type NewEntry = Pick<EntryRecord, 'kind' | 'seat' | 'by' | 'author'> &
  ({ text: string } | Pick<EntryRecord, 'text_id' | 'bytes'>);

/** One change to a meeting, before it is stored. Reading through it shows the meeting as it will be. */
export class MeetingChange {
  round?: PlannedRound;
  readonly statements: Statement[] = [];
  readonly news: NonNullable<Step<unknown>['news']> = [];
  readonly entered: EntryRecord[] = [];
  private readonly texts = new Map<string, string>();

  /** `round` is the meeting's unfinished round, if any. */
  constructor(
    readonly meeting: MeetingRecord,
    round: PlannedRound | undefined,
    private readonly database: Database,
    private readonly messages: Messages,
  ) {
    this.round = structuredClone(round);
  }

  /** Appends an entry to the meeting's record. */
  enter(given: NewEntry, shown: NewImage[] = []): EntryRecord {
    const { id, rounds: round } = this.meeting;
    const { kind, seat, by, author } = given;
    const position = this.meeting.entries++;
    const message_id = entryId(id, position);
    const { text_id, bytes } = 'text' in given ? { text_id: message_id, bytes: Buffer.byteLength(given.text) } : given;
    const images = shown.length > 0 ? shown.map(({ stored }) => stored) : undefined;
    const entry = { message_id, position, round, kind, seat, by, author, text_id, bytes, images };
    this.statements.push(saveEntry(id, entry), ...saveImages(shown, id));
    if ('text' in given) this.addText(message_id, given.text);
    this.entered.push(entry);
    return entry;
  }

  addText(id: string, text: string): void {
    this.statements.push(...saveMessage(id, text, this.meeting.id));
    this.texts.set(id, text);
  }

  /** From `from`, up to but not including `to`. */
  async entriesAt(from: number, to: number): Promise<EntryRecord[]> {
    const entered = this.entered.filter(({ position }) => position >= from && position < to);
    return [...(await entriesAt(this.database, this.meeting.id, from, to)), ...entered];
  }

  async page(id: string, offset = 0, maxBytes = Infinity): Promise<Page> {
    const text = this.texts.get(id);
    return text === undefined ? this.messages.page(id, offset, maxBytes) : pageOf(Buffer.from(text), offset, maxBytes);
  }
}
