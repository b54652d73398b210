import { Refusal } from '../../protocol/refusal.ts';
import { messageBytes, messageSize } from '../../store/messages.ts';
import type { Database } from '../../store/sqlite.ts';
import type { Spec } from '../../store/tasks.ts';
import { cutToJsonBytes } from '../../text/bytes.ts';

export interface Page {
  output: string;
  output_bytes: number;
  /** Absent at the end. */
  next_offset?: number;
}

/** The most bytes that an answer's accompanying fields take. */
export const outputFieldBytes = 130;

export const briefId = (taskId: string): string => `brief-${taskId}`;
export const answerId = (taskId: string): string => `answer-${taskId}`;

/** The ids of the messages that are sent with a task's brief. */
export function messagesOf({ forward = [], attached = [] }: Spec): string[] {
  return [...forward, ...attached.map(({ id }) => id)];
}

export function taskOfMessage(messageId: string): string {
  return messageId.replace(/^(brief|answer)-/, '');
}

/** Expands the shortened task id inside a brief's or an answer's id. */
export function fullMessageId(messageId: string, taskId: string): string {
  return messageId.replace(/(?<=^(?:brief|answer)-).+/s, taskId);
}

export class Messages {
  /** Answers that could not be stored, served from memory until a retry succeeds. */
  readonly unsaved = new Map<string, Buffer>();

  constructor(private readonly database: Database) {}

  /** The text from `offset` that fits in `maxBytes` of JSON. */
  async page(id: string, offset = 0, maxBytes = Infinity): Promise<Page> {
    const unsaved = this.unsaved.get(id);
    if (unsaved) return pageOf(unsaved, offset, maxBytes);
    const size = await messageSize(this.database, id);
    if (size === undefined) {
      throw new Refusal('not_found', `No message has the id ${JSON.stringify(id)}.`, {
        next: 'Use the message_id of a task that has ended; read_conversation lists them.',
      });
    }
    const bytes = await messageBytes(this.database, id, offset, Math.min(size, offset + maxBytes + longestCharacter));
    return cutPage(bytes, offset, size, maxBytes);
  }

  /** The first page of a text, for a reply. If the text is truncated, `next_offset` says where to continue. */
  async output(id: string, maxBytes?: number): Promise<Partial<Page> & { output: string; output_truncated?: true }> {
    const page = await this.page(id, 0, maxBytes);
    return page.next_offset === undefined ? { output: page.output } : { ...page, output_truncated: true };
  }
}

// Read this many extra bytes, so that a character split by the read falls outside the page.
const longestCharacter = 4;

export function pageOf(whole: Buffer, offset: number, maxBytes: number): Page {
  return cutPage(whole.subarray(offset, offset + maxBytes + longestCharacter), offset, whole.length, maxBytes);
}

function cutPage(bytes: Buffer, offset: number, size: number, maxBytes: number): Page {
  const isInsideCharacter = ((bytes[0] ?? 0) & 0xc0) === 0x80;
  if (offset > size || isInsideCharacter) {
    const cause = isInsideCharacter ? 'falls inside a character' : `is past the end, at ${size} bytes`;
    throw new Refusal('invalid_argument', `The offset ${offset} ${cause}.`, {
      next: 'Pass the next_offset of the last page, or 0.',
    });
  }
  const output = cutToJsonBytes(bytes.toString(), maxBytes);
  const end = offset + Buffer.byteLength(output);
  return { output, output_bytes: size, next_offset: end < size ? end : undefined };
}
