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

/** Appended to the text, this completes any partial secret at its end. The `@` is for the password in a URL. */
const continuation = `${'A1'.repeat(32)}@`;
/** Endings after which a program may wait, so nothing is held back: a full line, a question or a port. */
const restingEnd = /(?:\n|[:?] ?|:\d{2,5})$/;
/** A shorter prefix of a secret is not held back. It reveals nothing, and too many ordinary words end in it. */
const shortestStart = 3;
const contextLength = 1024;
/** Longer than any secret. It limits how much text is held back and scanned again. */
export const longestSecret = 16_384;

/**
 * Masks text that arrives in pieces. It holds back only an ending that may be the start of a secret, so a question with
 * no line break appears at once. It remembers the text that it last showed, which may contain a secret's name.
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
