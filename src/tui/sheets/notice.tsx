import type { Tone } from '../../render/palette.ts';
import { label, longestPiece, readable, wrapProse } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import { captionRoom, Panel } from '../components/panel.tsx';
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

/** Words that are too many for the footer, such as a refusal. It scrolls, so none is lost. */
export class Notice implements Sheet {
  readonly area = new ScrollArea();

  constructor(
    private readonly room: Room,
    private readonly options: NoticeOptions,
  ) {}

  keys(): LiveBinding[] {
    return [...(this.options.keys ?? []), ...bind(noticeKeys, this)];
  }

  close(): void {
    this.room.close(this);
  }

  heightIn(most: Rect): number {
    return Math.min(most.height, this.rows(most).length + 2);
  }

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    const { title, tone = 'accent' } = this.options;
    const { rows, moreBelow } = this.area.visible(this.rows(area), inside(area).height);
    const top: [string, string] = [palette.strong(label(title, captionRoom(area, ''))), ''];
    const more = moreBelow ? palette.urgent(t('↓ more below')) : '';
    return {
      element: <Panel area={area} palette={palette} tone={tone} top={top} bottom={['', more]} rows={rows} />,
      targets: [{ area, wheel: (by) => this.area.scroll(by, 'rows') }],
    };
  }

  private rows(area: Rect): string[] {
    const lines = this.options.lines.flatMap((text) => text.split('\n'));
    return lines.flatMap((line) => wrapProse(readable(line.slice(0, longestPiece)), inside(area).width));
  }
}

export const noticeKeys: KeyTable<Notice> = {
  title: 'Notice',
  bindings: [
    { keys: ['esc', 'ctrl-c'], does: 'Close the notice', hint: ['esc', 'back'], run: (notice) => notice.close() },
    ...scrolling<Notice>(({ area }) => area),
  ],
};
