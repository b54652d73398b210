import { Viewport, type Scrollable, type Visible } from '../../render/viewport.ts';
import { t } from '../../text/words.ts';
import { panel, type PanelProps } from '../components/panel.tsx';
import type { Scroller } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { Drawing } from '../room.ts';

interface ScrollPanel extends PanelProps {
  content: Scrollable | string[];
  /** The caption at the bottom right, while there is more below. */
  more?: string;
}

/** A scroll position that remembers what it last showed, so that a key can move it. */
export class ScrollArea implements Scroller {
  private viewport = new Viewport('start');
  private shown?: { content: Scrollable; height: number };

  visible(content: Scrollable | string[], height: number): Visible {
    this.shown = { content: Array.isArray(content) ? asScrollable(content) : content, height };
    return this.viewport.visible(this.shown.content, height);
  }

  /** Draws the visible part of the content in a panel that the wheel scrolls. */
  panel({ content, more, ...frame }: ScrollPanel): Drawing & { moreBelow: boolean } {
    const { area, palette } = frame;
    const { rows, moreBelow } = this.visible(content, inside(area).height);
    const corner = moreBelow ? (more ?? palette.quiet(t('↓ more below'))) : '';
    const targets = [{ area, wheel: (by: number) => this.scroll(by, 'rows') }];
    return { ...panel({ ...frame, corner, rows, targets }), moreBelow };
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
    this.viewport = new Viewport('start');
  }
}

function asScrollable(rows: string[]): Scrollable {
  return { first: 0, end: rows.length, rowsOf: (item) => rows.slice(item, item + 1) };
}
