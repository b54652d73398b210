import { spread, wrapProse } from '../../render/rows.ts';
import { fitToWidth } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { bind, scrolling, writtenKeys, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { legendRows } from './legend.ts';
import { ScrollArea } from './scroll-area.ts';
import { SearchBox } from './search-box.ts';

const keyColumns = 17;
const sectionColumns = 62;

/**
 * The legend of marks, then every key, in as many columns as fit. The keys of the sheet that was in front come first.
 */
export class Help implements Sheet {
  readonly area = new ScrollArea();
  readonly search: SearchBox;
  private readonly tables: KeyTable<never>[];

  constructor(
    readonly room: Room,
    tables: KeyTable<never>[],
    here: LiveBinding[],
  ) {
    const titles = new Set(here.map(({ title }) => title));
    this.tables = tables.toSorted((one, other) => Number(titles.has(other.title)) - Number(titles.has(one.title)));
    this.search = new SearchBox(room, () => this.area.rewind());
  }

  get typing(): Sheet['typing'] {
    return this.search.typing;
  }

  keys(): LiveBinding[] {
    return this.search.isOpen ? this.search.keys() : bind(helpKeys, this);
  }

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    return this.area.panel({
      area,
      palette,
      title: t('Keys'),
      content: this.rows(inside(area)),
      foot: (columns) => this.search.row(columns),
    });
  }

  private rows({ width: columns, height }: Rect): string[] {
    const { palette } = this.room;
    const count = Math.max(1, Math.floor(columns / sectionColumns));
    const width = Math.floor(columns / count);
    const found = new Map<string, string[]>();
    const add = (title: string, key: string, meaning: string, name: string): void => {
      if (!this.search.matches(`${title} ${key} ${meaning} ${name}`)) return;
      const rows = wrapProse(meaning, width - keyColumns - 3).map(
        (row, index) => `  ${palette.accent(fitToWidth(index === 0 ? key : '', keyColumns))}${row}`,
      );
      found.set(title, [...(found.get(title) ?? [palette.strong(title)]), ...rows]);
    };
    for (const { title, bindings } of this.tables)
      for (const binding of bindings) add(t(title), writtenKeys(binding), t(binding.does), binding.name);
    const legend = legendRows(columns, palette, (text) => this.search.matches(text));
    if (found.size === 0) return legend.length > 0 ? legend : [palette.quiet(t('No key matches.'))];

    // Each section goes to the shortest column, so that the first ones are all on the first page.
    const lists = Array.from({ length: count }, (): string[] => []);
    const sections = [...found.values()];
    // In a small room, the marks would leave no key on the first page.
    const legendLeads = legend.length > 0 && (count > 1 || legend.length <= height / 2);
    if (legend.length > 0 && !legendLeads) sections.splice(1, 0, legend);
    for (const section of sections)
      lists.reduce((shortest, list) => (list.length < shortest.length ? list : shortest)).push(...section, '');
    const keys = Array.from({ length: Math.max(...lists.map(({ length }) => length)) - 1 }, (_, row) =>
      lists
        .map((list) => spread(list[row] ?? '', '', width))
        .join('')
        .trimEnd(),
    );
    return legendLeads ? [...legend, '', ...keys] : keys;
  }
}

export const helpKeys: KeyTable<Help> = {
  title: 'Help',
  bindings: [
    {
      name: 'help.close',
      keys: ['esc', '?', 'enter'],
      does: 'Close help',
      hint: 'back',
      run: (help) => help.room.close(help),
    },
    { name: 'help.search', keys: ['/'], does: 'Search the keys', hint: 'search', run: ({ search }) => search.open() },
    ...scrolling<Help>('help', ({ area }) => area),
  ],
};
