import { emitKeypressEvents, type Interface, type Key as ReadlineKey } from 'node:readline';
import { PassThrough } from 'node:stream';
import type { Point } from '../layout.ts';

/** `name` is the character itself for one that prints, and otherwise such as `enter`, `up` or `ctrl-z`. A whole paste is one key, `paste`. */
export interface Key {
  name: string;
  /** What it types. */
  text?: string;
  /** For `click`, `wheel-up` and `wheel-down`. */
  at?: Point;
}

export const pasteStart = '\x1b[200~';
export const pasteEnd = '\x1b[201~';
const escapeWaitMs = 40;
const mouseReport = /\x1b\[<(\d+);(\d+);(\d+)([Mm])/g;
const buttons: Record<string, string> = { 0: 'click', 64: 'wheel-up', 65: 'wheel-down' };
const names: Record<string, string> = {
  return: 'enter',
  enter: 'ctrl-j',
  escape: 'esc',
  pageup: 'pgup',
  pagedown: 'pgdn',
};

/** Splits what the terminal sends into keys and pastes. Ink's own reader knows no paste, and joins the keys of one read. */
export class KeyReader {
  private readonly decoder = new PassThrough();
  private keys: Key[] = [];
  private decoding = false;
  /** The start of what may turn out to be a paste marker or a mouse report. */
  private pending = '';
  private paste?: string;
  private escapeTimer?: NodeJS.Timeout;

  /** `onKeys` gets the keys of one read. People type one at a time, so more is a slow link or an unmarked paste. */
  constructor(private readonly onKeys: (keys: Key[]) => void) {
    emitKeypressEvents(this.decoder, { escapeCodeTimeout: 0 } as unknown as Interface);
    this.decoder.on('keypress', (_text: unknown, key: ReadlineKey) => {
      if (this.decoding) this.keys.push(keyOf(key));
      else onKeys([keyOf(key)]);
    });
  }

  read(chunk: string): void {
    clearTimeout(this.escapeTimer);
    let text = this.pending + chunk;
    for (;;) {
      const marker = this.paste === undefined ? pasteStart : pasteEnd;
      const at = text.indexOf(marker);
      if (at < 0) {
        const tail = text.slice(Math.max(0, text.lastIndexOf('\x1b')));
        this.pending = marker.startsWith(tail) || /^\x1b\[<[\d;]{0,20}$/.test(tail) ? tail : '';
        this.take(text.slice(0, text.length - this.pending.length));
        break;
      }
      this.take(text.slice(0, at));
      if (this.paste !== undefined) this.keys.push({ name: 'paste', text: this.paste });
      this.paste = this.paste === undefined ? '' : undefined;
      text = text.slice(at + marker.length);
    }
    if (this.keys.length > 0) this.onKeys(this.keys.splice(0));
    if (this.pending === '\x1b' && this.paste === undefined) {
      this.escapeTimer = setTimeout(() => {
        this.pending = '';
        this.onKeys([{ name: 'esc' }]);
      }, escapeWaitMs);
    }
  }

  close(): void {
    clearTimeout(this.escapeTimer);
    this.decoder.removeAllListeners('keypress');
  }

  private take(text: string): void {
    if (this.paste !== undefined) {
      this.paste += text;
      return;
    }
    let from = 0;
    for (const { 0: report, 1: button = '', 2: column, 3: row, 4: edge, index } of text.matchAll(mouseReport)) {
      this.decode(text.slice(from, index));
      from = index + report.length;
      const name = edge === 'M' && buttons[button];
      if (name) this.keys.push({ name, at: { column: Number(column) - 1, row: Number(row) - 1 } });
    }
    this.decode(text.slice(from));
  }

  private decode(text: string): void {
    this.decoding = true;
    this.decoder.emit('data', text);
    this.decoding = false;
  }
}

function keyOf({ sequence = '', name = '', ctrl, meta, shift }: ReadlineKey): Key {
  if (/^\P{Cc}+$/u.test(sequence)) return { name: sequence === ' ' ? 'space' : sequence, text: sequence };
  const modifier = name === 'escape' ? '' : `${ctrl ? 'ctrl-' : ''}${meta ? 'alt-' : ''}${shift ? 'shift-' : ''}`;
  return { name: modifier + (names[name] ?? name) };
}
