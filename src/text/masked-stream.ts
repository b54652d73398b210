import { openKeyStart } from './private-keys.ts';
import type { Span } from './secret-shapes.ts';

/** What a stream needs of a mask. */
export interface Finder {
  /** The secrets that are known by their value. */
  known: string[];
  spansIn(text: string): Span[];
  /** The text from `start` on, with these spans hidden. */
  hide(text: string, spans: Span[], start: number): string;
}

/** Completes whatever secret a text may end in. The `@` is for the password of a URL. */
const continuation = `${'A1'.repeat(32)}@`;
/** A whole line, a question or a port, after which a program may well wait. */
const restingEnd = /(?:\n|[:?] ?|:\d{2,5})$/;
/** Fewer characters than these tell nothing of a secret, and too many words end in them. */
const shortestStart = 3;
const contextLength = 1024;
/** More than any secret, and so the most that is ever looked at again. */
export const longestSecret = 16_384;

/**
 * Masks text that comes in pieces. It holds back only an end that may be the start of a secret, so a question that
 * has no line break shows at once. It keeps what it last showed, as a secret's name may be in there.
 */
export class MaskedStream {
  private text = '';
  private shown = 0;

  constructor(
    private readonly finder: Finder,
    private readonly show: (text: string) => void,
  ) {}

  write(piece: string): void {
    this.text += piece;
    const start = Math.min(this.startOfKnown(), this.startOfShape());
    this.showUpTo(this.text.length - start > longestSecret ? this.text.length : start);
  }

  /** Shows what was held back. A known secret that was cut off is still hidden. */
  end(): void {
    const start = this.startOfKnown();
    this.showUpTo(this.text.length, this.text.length - start >= 8 ? [[start, this.text.length]] : []);
  }

  private showUpTo(end: number, more: Span[] = []): void {
    if (end <= this.shown) return;
    const { text, finder } = this;
    const masked = finder.hide(text.slice(0, end), [...more, ...finder.spansIn(text)], this.shown);
    const keyStart = openKeyStart(text) ?? end;
    // One more character, for the plus of a diff.
    const kept = Math.max(0, Math.min(end - contextLength, end - keyStart > longestSecret ? end : keyStart - 1));
    [this.text, this.shown] = [text.slice(kept), end - kept];
    if (masked) this.show(masked);
  }

  private startOfKnown(): number {
    const { text } = this;
    const starts = this.finder.known.map((secret) => {
      const head = secret.slice(0, shortestStart);
      let at = text.indexOf(head, text.length - secret.length + 1);
      while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(head, at + 1);
      return at < 0 ? text.length : at;
    });
    return Math.min(text.length, ...starts);
  }

  private startOfShape(): number {
    const { length } = this.text;
    if (restingEnd.test(this.text.slice(-8))) return length;
    const spans = this.finder.spansIn(this.text + continuation).sort(([, a], [, b]) => b - a);
    // Shell syntax splits one secret into several spans, with at most three characters between them.
    const open = spans.reduce((from, [start, end]) => (end >= from - 3 ? Math.min(from, start) : from), length + 4);
    return Math.min(open, length);
  }
}
