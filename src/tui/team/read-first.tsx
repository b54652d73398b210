import { label } from '../../render/rows.ts';
import { Viewport, type Scrollable } from '../../render/viewport.ts';
import { t, type Phrase } from '../../text/words.ts';
import { captionRoom, Panel } from '../components/panel.tsx';
import { bind, vertical, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ScrollArea } from '../sheets/scroll-area.ts';
import { partsContent, type Part } from './card-content.ts';

interface ReadFirstOptions {
  title: string;
  parts: Part[];
  /** What enter does, in a word or two. */
  verb: Phrase;
  run(): void;
  /** Goes ahead in another way: with some words of the person's. */
  remark?(): void;
}

/** A confirmation of what others wrote. It never changes, and enter counts only once its end has been on screen. */
export class ReadFirst implements Sheet {
  readonly area = new ScrollArea();
  isRead = false;

  constructor(
    private readonly room: Room,
    readonly options: ReadFirstOptions,
  ) {}

  keys(): LiveBinding[] {
    const [go, ...others] = bind(readFirstKeys, this);
    return [{ ...go!, hint: ['enter', this.options.verb] }, ...others];
  }

  end(how?: 'run' | 'remark'): void {
    this.room.close(this);
    if (how) this.options[how]?.();
  }

  heightIn(most: Rect): number {
    return new Viewport('start').visible(this.content(most), inside(most).height).rows.length + 2;
  }

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    const { rows, moreBelow } = this.area.visible(this.content(area), inside(area).height);
    this.isRead ||= !moreBelow;
    const top: [string, string] = [palette.strong(label(this.options.title, captionRoom(area, ''))), ''];
    const more = moreBelow ? palette.urgent(t('↓ space reads on')) : '';
    return {
      element: <Panel area={area} palette={palette} tone="urgent" top={top} bottom={['', more]} rows={rows} />,
      targets: [{ area, wheel: (by) => this.area.scroll(by, 'rows') }],
    };
  }

  private content(area: Rect): Scrollable {
    return partsContent(this.options.parts, inside(area).width, this.room.palette);
  }
}

export const readFirstKeys: KeyTable<ReadFirst> = {
  title: 'Card to confirm',
  bindings: [
    {
      keys: ['enter'],
      does: 'Go ahead, once you have seen all of it',
      when: ({ isRead }) => isRead,
      run: (sheet) => sheet.end('run'),
    },
    {
      keys: ['m'],
      does: 'Approve with a remark',
      hint: ['m', 'with a remark'],
      when: ({ isRead, options }) => isRead && options.remark !== undefined,
      run: (sheet) => sheet.end('remark'),
    },
    { keys: ['space', 'pgdn', 'pgup'], does: 'Scroll a page', run: ({ area }, key) => area.scroll(way(key), 'pages') },
    { keys: vertical, does: 'Scroll a row', run: ({ area }, key) => area.scroll(way(key), 'rows') },
    { keys: ['esc', 'ctrl-c'], does: 'Leave things as they are', hint: ['esc', 'back'], run: (sheet) => sheet.end() },
  ],
};
