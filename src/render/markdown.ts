import { MarkdownLayout } from './markdown/layout.ts';
import { atStart, blockAfter, extentAt, type Block, type Line } from './markdown/lines.ts';
import type { Palette } from './palette.ts';
import type { Scrollable } from './viewport.ts';

const pageLines = 256;
const keptPages = 8;

/** Renders untrusted text as Markdown, one item per line, with no gutter. Lines are laid out only on demand. */
export function markdownContent(text: string, columns: number, palette: Palette): Scrollable {
  const lines = new PagedLines(text.replace(/^\ufeff?[\r\n]*/, '').trimEnd());
  const layout = new MarkdownLayout((number) => lines.at(number), Math.max(4, columns), palette);
  return {
    first: 0,
    end: lines.count,
    rowsOf: (item) => layout.rowsOf(item),
    textOf: (item) => lines.at(item)?.text,
    writtenOf: (item) => `${lines.at(item)?.text ?? ''}${lines.at(item + 1)?.block.inLine ? '' : '\n'}`,
  };
}

interface Mark {
  start: number;
  block: Block;
}

/** Indexes the start of every page of lines, and caches a few pages. */
class PagedLines {
  count = 0;
  private readonly marks: Mark[] = [];
  private readonly pages = new Map<number, Line[]>();

  constructor(private readonly text: string) {
    for (const mark = { start: 0, block: atStart }; mark.start < text.length; this.count++) {
      if (this.count % pageLines === 0) this.marks.push({ ...mark });
      // A fast path for blank lines, of which there may be millions.
      if (text[mark.start] === '\n' && !mark.block.inLine && !mark.block.fence?.quotes) mark.start++;
      else this.take(mark);
    }
  }

  at(number: number): Line | undefined {
    if (number < 0 || number >= this.count) return undefined;
    const page = Math.floor(number / pageLines);
    return (this.pages.get(page) ?? this.read(page))[number % pageLines];
  }

  private read(page: number): Line[] {
    const mark = { ...this.marks[page]! };
    const lines = Array.from({ length: Math.min(pageLines, this.count - page * pageLines) }, () => this.take(mark));
    if (this.pages.size === keptPages) this.pages.delete(this.pages.keys().next().value!);
    this.pages.set(page, lines);
    return lines;
  }

  /** Returns the line at a mark, and moves the mark past it. */
  private take(mark: Mark): Line {
    const { end, next } = extentAt(this.text, mark.start);
    const line = { text: this.text.slice(mark.start, end), block: mark.block };
    mark.block = blockAfter(line, end === next);
    mark.start = next;
    return line;
  }
}
