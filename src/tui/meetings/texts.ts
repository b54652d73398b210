import type { RoomLink } from '../../client/room-link.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { Room } from '../room.ts';

const openingBytes = 32 * 1024;
const pageBytes = 4 * 1024 * 1024;

/** The start of a text: at least as much as a tile can show. */
export interface Opening {
  text: string;
  isCut: boolean;
}

/** Caches the openings of the texts in view. The rest of a long answer is fetched only when it is read in full. */
export class Openings {
  private previous = new Map<string, { opening?: Opening }>();
  private wanted = new Map<string, { opening?: Opening }>();

  constructor(private readonly room: Pick<Room, 'link' | 'changed'>) {}

  /** Undefined until the text has been fetched. */
  of(messageId: string): Opening | undefined {
    const slot = this.wanted.get(messageId) ?? this.previous.get(messageId) ?? this.fetch(messageId);
    this.wanted.set(messageId, slot);
    return slot.opening;
  }

  /** Drops the openings that `of` has not been asked for since the last sweep. */
  sweep(): void {
    this.previous = this.wanted;
    this.wanted = new Map();
  }

  private fetch(message_id: string): { opening?: Opening } {
    const slot: { opening?: Opening } = {};
    void this.room.link
      .request('read', { message_id, max_bytes: openingBytes })
      .then(
        ({ output = '', next_offset }) => ({ text: output, isCut: next_offset !== undefined }),
        (error: unknown) => ({ text: messageOf(error), isCut: true }),
      )
      .then((opening) => {
        slot.opening = opening;
        this.room.changed('soon');
      });
    return slot;
  }
}

export async function wholeText(link: RoomLink, message_id: string): Promise<string> {
  let text = '';
  for (let offset: number | undefined = 0; offset !== undefined;) {
    const page: { output?: string; next_offset?: number } = await link.request('read', {
      message_id,
      offset,
      max_bytes: pageBytes,
    });
    text += page.output ?? '';
    offset = page.next_offset;
  }
  return text;
}
