import { Viewport, type Scrollable } from '../../render/viewport.ts';
import { t } from '../../text/words.ts';
import { bind, keyFor, vertical, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import type { ConfirmOptions } from '../sheets/confirm.ts';
import { ScrollArea } from '../sheets/scroll-area.ts';
import { partsContent, type Part } from './card-content.ts';

interface ReadFirstOptions extends Omit<ConfirmOptions, 'lines'> {
  parts: Part[];
  /** An alternative to `run` that lets the person add a remark. */
  remark?(): void;
}

/**
 * Asks the person to confirm text that others wrote. The text never changes, and enter works only once its end has been
 * on screen.
 */
export class ReadFirst implements Sheet {
  readonly area = new ScrollArea();
  isRead = false;

  constructor(
    private readonly room: Room,
    readonly options: ReadFirstOptions,
  ) {}

  keys(): LiveBinding[] {
    return bind(readFirstKeys, this);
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
    const { title } = this.options;
    const more = palette.urgent(t('↓ {key} reads on', { key: keyFor('preview.page') }));
    const panel = this.area.panel({ area, palette, tone: 'urgent', title, content: this.content(area), more });
    this.isRead ||= !panel.moreBelow;
    return panel;
  }

  private content(area: Rect): Scrollable {
    return partsContent(this.options.parts, inside(area).width, this.room.palette);
  }
}

export const readFirstKeys: KeyTable<ReadFirst> = {
  title: 'Card to confirm',
  bindings: [
    {
      name: 'preview.confirm',
      keys: ['enter'],
      does: 'Go ahead, once you have seen all of it',
      hint: ({ options }) => options.verb,
      when: ({ isRead }) => isRead,
      run: (sheet) => sheet.end('run'),
    },
    {
      name: 'preview.remark',
      keys: ['m'],
      does: 'Approve with a remark',
      hint: 'with a remark',
      when: ({ isRead, options }) => isRead && options.remark !== undefined,
      run: (sheet) => sheet.end('remark'),
    },
    {
      name: 'preview.page',
      keys: ['space', 'pgdn', 'pgup'],
      does: 'Scroll a page',
      run: ({ area }, key) => area.scroll(way(key), 'pages'),
    },
    {
      name: 'preview.scroll',
      keys: vertical,
      does: 'Scroll a row',
      run: ({ area }, key) => area.scroll(way(key), 'rows'),
    },
    {
      name: 'preview.close',
      keys: ['esc', 'ctrl-c'],
      does: 'Leave things as they are',
      hint: 'back',
      run: (sheet) => sheet.end(),
    },
  ],
};
