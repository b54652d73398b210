import type { Tone } from '../../render/palette.ts';
import { longestPiece, readable, wrapProse } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import { bind, scrolling, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ScrollArea } from './scroll-area.ts';

interface NoticeOptions {
  title: string;
  /** A paragraph each. */
  lines: string[];
  tone?: Tone;
  /** What else can be done from here. */
  keys?: LiveBinding[];
}

export function showNotice(room: Room, options: NoticeOptions): void {
  room.open(new Notice(room, options));
}

/** A docked panel for text that is too long for the footer, such as a refusal. It scrolls, so nothing is cut. */
export class Notice implements Sheet {
  readonly area = new ScrollArea();

  constructor(
    readonly room: Room,
    private readonly options: NoticeOptions,
  ) {}

  keys(): LiveBinding[] {
    return [...(this.options.keys ?? []), ...bind(noticeKeys, this)];
  }

  heightIn(most: Rect): number {
    return Math.min(most.height, this.rows(most).length + 2);
  }

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    const { title, tone = 'accent' } = this.options;
    const more = palette.urgent(t('↓ more below'));
    return this.area.panel({ area, palette, tone, title, content: this.rows(area), more });
  }

  private rows(area: Rect): string[] {
    const lines = this.options.lines.flatMap((text) => text.split('\n'));
    return lines.flatMap((line) => wrapProse(readable(line.slice(0, longestPiece)), inside(area).width));
  }
}

export const noticeKeys: KeyTable<Notice> = {
  title: 'Notice',
  bindings: [
    {
      name: 'notice.close',
      keys: ['esc', 'ctrl-c'],
      does: 'Close the notice',
      hint: 'back',
      run: (notice) => notice.room.close(notice),
    },
    ...scrolling<Notice>('notice', ({ area }) => area),
  ],
};
