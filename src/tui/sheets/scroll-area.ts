import { Viewport, type Scrollable, type Visible } from '../../render/viewport.ts';
import type { Scroller } from '../input/key-table.ts';

/** A scroll position that remembers what it last showed, so that a key can move it. */
export class ScrollArea implements Scroller {
  private viewport: Viewport;
  private shown?: { content: Scrollable; height: number };

  constructor(private readonly start: 'start' | 'end' = 'start') {
    this.viewport = new Viewport(start);
  }

  visible(content: Scrollable | string[], height: number): Visible {
    this.shown = { content: Array.isArray(content) ? asScrollable(content) : content, height };
    return this.viewport.visible(this.shown.content, height);
  }

  scroll(by: number, unit: 'rows' | 'pages'): void {
    if (!this.shown) return;
    const { content, height } = this.shown;
    this.viewport.scroll(content, height, unit === 'pages' ? by * Math.max(1, height - 1) : by);
  }

  reveal(item: number): void {
    if (this.shown) this.viewport.reveal(this.shown.content, this.shown.height, item);
  }

  rewind(): void {
    this.viewport = new Viewport(this.start);
  }
}

function asScrollable(rows: string[]): Scrollable {
  return { first: 0, end: rows.length, rowsOf: (item) => rows.slice(item, item + 1) };
}
