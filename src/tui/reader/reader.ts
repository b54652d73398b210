import type { Place, Scrollable, Visible } from '../../render/viewport.ts';
import { t } from '../../text/words.ts';
import { panel } from '../components/panel.tsx';
import { bind, horizontal, scrolling, way, type Binding, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { SearchBox } from '../sheets/search-box.ts';
import { Reading } from './reading.ts';

export interface ReaderOptions {
  /** May be untrusted text. */
  title: string;
  /** Called once for each width, and again after `refresh`. Returns undefined while the text is loading. */
  content: (columns: number) => Scrollable | undefined;
  start?: 'start' | 'end';
  /** Opens with this row at the top. Its item counts from the end. */
  placeFromEnd?: Place;
  /** Opens at this text's first match. */
  query?: string;
  /** Opens with the search box, or in copy mode. Leaving that copy mode closes it. */
  mode?: 'search' | 'copy';
  /** Called when the reader leaves the screen. `content` is called again before the next draw. */
  onHide?: () => void;
}

/** A long text that fills the body: scroll it, search it, and copy rows of it. */
export class Reader implements Sheet {
  readonly box: SearchBox;
  readonly reading: Reading;
  private laid?: { columns: number; content?: Scrollable };

  constructor(
    private readonly room: Room,
    private readonly options: ReaderOptions,
  ) {
    this.reading = new Reading(options.start ?? 'start', () => room.changed(), options.placeFromEnd);
    this.box = new SearchBox(room, (query) => this.reading.find(query));
    if (options.query) this.box.set(options.query);
    if (options.mode === 'search') this.box.open();
    if (options.mode === 'copy') this.reading.select();
  }

  get typing(): Sheet['typing'] {
    return this.box.typing;
  }

  keys(): LiveBinding[] {
    if (this.box.isOpen) return this.box.keys();
    return bind(this.reading.selection ? copyModeKeys : readerKeys, this);
  }

  /** Call when the content has changed. The scroll position is kept by item number. */
  refresh(): void {
    this.laid = undefined;
    this.room.changed();
  }

  copy(): void {
    this.room.copy(this.reading.selectedText());
    this.leaveCopyMode();
  }

  leaveCopyMode(): void {
    this.reading.selection = undefined;
    if (this.options.mode === 'copy') this.close();
  }

  close(): void {
    this.room.close(this);
  }

  hide(): void {
    this.reading.search?.stop();
    this.laid = undefined;
    this.options.onHide?.();
  }

  draw({ area }: Stage): Drawing {
    const { reading, box, options } = this;
    const { palette } = this.room;
    const text = inside(area);
    const isNew = this.laid?.columns !== text.width;
    if (isNew || !this.laid) this.laid = { columns: text.width, content: options.content(text.width) };
    const { content } = this.laid;
    if (content) reading.show(content, text.height);
    if (isNew) reading.find(box.query, reading.match);

    const visible = reading.visible(text.width, palette);
    return panel({
      area,
      palette,
      title: options.title,
      state: reading.selection && palette.accent(t(reading.selection.anchor ? 'selecting' : 'copy mode')),
      foot: (columns) => box.row(columns),
      corner: palette.quiet([this.count(), placeOf(visible)].filter(Boolean).join(' · ')),
      patch: () => (content ? visible.rows : [palette.quiet(t('Reading it…'))]),
      targets: [
        {
          area: text,
          wheel: (by) => reading.scroll(by, 'rows'),
          click: ({ row }) => reading.selection && reading.select(row),
        },
      ],
    });
  }

  private count(): string {
    const { search, current } = this.reading;
    if (!search || !this.laid?.content) return '';
    if (!search.isDone) return t('searching…');
    const { length } = search.matches;
    return length ? `${current + 1}/${length}${search.isFull ? '+' : ''}` : t('no match');
  }
}

function placeOf({ moreAbove, moreBelow, progress }: Visible): string {
  if (moreBelow) return `${Math.min(99, Math.floor(progress * 100))}%`;
  return moreAbove ? '100%' : '';
}

const searching: Binding<Reader>[] = [
  {
    name: 'reader.match',
    keys: [...horizontal, 'n', 'N'],
    does: 'Go to the next or previous match',
    hint: 'matches',
    when: ({ reading }) => !!reading.match,
    run: ({ reading }, key) => reading.stepMatch(way(key)),
  },
  {
    name: 'reader.search',
    keys: ['/'],
    does: 'Search the text',
    hint: 'search',
    run({ box, reading }) {
      box.clear();
      reading.forgetOrigin();
      box.open();
    },
  },
];

export const readerKeys: KeyTable<Reader> = {
  title: 'Reader',
  bindings: [
    { name: 'reader.close', keys: ['esc'], does: 'Close the reader', hint: 'back', run: (reader) => reader.close() },
    ...searching,
    {
      name: 'reader.copy',
      keys: ['['],
      does: 'Select rows to copy',
      hint: 'copy',
      run: ({ reading }) => reading.select(),
    },
    ...scrolling<Reader>('reader', ({ reading }) => reading),
  ],
};

export const copyModeKeys: KeyTable<Reader> = {
  title: 'Copy mode',
  bindings: [
    {
      name: 'copy.close',
      keys: ['esc'],
      does: 'Leave copy mode',
      hint: 'back',
      run: (reader) => reader.leaveCopyMode(),
    },
    {
      name: 'copy.select',
      keys: ['space'],
      does: 'Start or drop a selection',
      hint: 'select',
      run: ({ reading }) => reading.selection?.toggle(),
    },
    {
      name: 'copy.copy',
      keys: ['enter'],
      does: 'Copy the selection, or this row',
      hint: 'copy',
      run: (reader) => reader.copy(),
    },
    ...scrolling<Reader>('copy', ({ reading }) => reading, 'move', ['Move by a row', 'Move by a page']),
    ...searching,
  ],
};
