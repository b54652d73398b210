import type { Span } from '../spans.ts';
import { codeColours, diffColours, type Colours } from '../syntax.ts';
import { codeOf, closes, fenceOf, type Line } from './lines.ts';

/** While text streams, the last page is coloured again on every frame, so pages are short. */
const pageLines = 120;

/** The colours of fenced code. A line needs its neighbours, as a comment or a string may have begun above it. */
export class CodePages {
  /** Keyed by a page's last line, the only line that streaming changes. */
  private readonly pages = new WeakMap<Line, { first: number; colours: Colours; spans: Span[][] }>();

  constructor(private readonly lineAt: (number: number) => Line | undefined) {}

  /** Undefined for a line that is not code. */
  spansOf(number: number): Span[] | undefined {
    const line = this.codeAt(number);
    if (!line) return undefined;
    const [first, last] = this.pageAround(number);
    const key = this.lineAt(last)!;
    if (this.pages.get(key)?.first !== first) {
      const { isDiff, language } = line.block.fence!;
      const lines = Array.from({ length: last - first + 1 }, (_, index) => codeOf(this.lineAt(first + index)!));
      this.pages.set(key, { first, colours: isDiff ? diffColours(lines) : codeColours(lines, language), spans: [] });
    }
    const { colours, spans } = this.pages.get(key)!;
    return (spans[number - first] ??= colours(number - first));
  }

  /** The first page starts with the block. Later pages start at multiples of `pageLines`, which bounds the search. */
  private pageAround(number: number): [first: number, last: number] {
    const round = number - (number % pageLines);
    let start = number;
    while (start > round - pageLines && this.codeAt(start - 1)) start--;
    // The first page extends to the second multiple, so that a short block is never split.
    const first = start > round - pageLines ? start : round;
    const end = Math.ceil(first / pageLines + 1) * pageLines;
    let last = number;
    while (last + 1 < end && this.codeAt(last + 1)) last++;
    return [first, last];
  }

  private codeAt(number: number): Line | undefined {
    const line = this.lineAt(number);
    const fence = line && fenceOf(line);
    return fence && (line.block.inLine || !closes(fence, line.text)) ? line : undefined;
  }
}
