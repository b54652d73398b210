import type { Key } from './key-names.ts';
import { keysIn, unfinished } from './key-sequences.ts';

export type { Key };

export const pasteStart = '\x1b[200~';
export const pasteEnd = '\x1b[201~';
const escapeWaitMs = 40;
/** Longer than any key's sequence. A longer sequence is read to its end and discarded. */
const longestSequence = 64;

/**
 * Splits terminal input into keys and pastes. Ink's reader does not recognise pastes, and joins the keys of one read.
 */
export class KeyReader {
  private keys: Key[] = [];
  /** The start of a sequence whose end has not come yet. */
  private pending = '';
  private paste?: string;
  private escapeTimer?: NodeJS.Timeout;
  private gaveUpWaiting = false;

  /**
   * `onKeys` gets the keys of one read. People type one key at a time, so several mean a slow link or an unmarked
   * paste.
   */
  constructor(private readonly onKeys: (keys: Key[]) => void) {}

  read(chunk: string): void {
    clearTimeout(this.escapeTimer);
    // Nobody types `[` and a digit or `<` at once. So the escape that timed out began a sequence, on a slow link.
    if (this.gaveUpWaiting && /^\[[\d<]/.test(chunk)) this.pending = '\x1b';
    this.gaveUpWaiting = false;
    let text = this.pending + chunk;
    for (;;) {
      const marker = this.paste === undefined ? pasteStart : pasteEnd;
      const at = text.indexOf(marker);
      if (at < 0) break;
      this.take(text.slice(0, at));
      if (this.paste !== undefined) this.keys.push({ name: 'paste', text: this.paste });
      this.paste = this.paste === undefined ? '' : undefined;
      text = text.slice(at + marker.length);
    }
    const tail = unfinished.exec(text)?.[0] ?? '';
    this.pending = this.paste !== undefined && tail.length > longestSequence ? '' : tail;
    this.take(text.slice(0, text.length - this.pending.length));
    this.pending = this.pending.slice(0, longestSequence);
    if (this.keys.length > 0) this.onKeys(this.keys.splice(0));
    if (this.pending.endsWith('\x1b') && this.paste === undefined)
      this.escapeTimer = setTimeout(() => this.giveUpWaiting(), escapeWaitMs);
  }

  close(): void {
    clearTimeout(this.escapeTimer);
  }

  private giveUpWaiting(): void {
    const escapes = keysIn(this.pending);
    this.pending = '';
    this.gaveUpWaiting = true;
    for (const key of escapes) this.onKeys([key]);
  }

  private take(text: string): void {
    if (this.paste !== undefined) this.paste += text;
    else for (const key of keysIn(text)) this.keys.push(key);
  }
}
