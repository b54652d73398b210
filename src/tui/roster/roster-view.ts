import { label, wrapParagraph } from '../../render/rows.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { combined } from '../components/combined.tsx';
import { countAbove, countBelow, panel } from '../components/panel.tsx';
import { bind, horizontal, keyFor, selecting, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { bottomOf, inside, splitAt, type Rect } from '../layout.ts';
import type { Drawing, Room, Stage, Target, View } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';
import { showNotice } from '../sheets/notice.ts';
import { generalSection } from './general.ts';
import { postsSection } from './posts.ts';
import { ProviderWatch } from './provider-watch.ts';
import { providersSection } from './providers.ts';
import { tableRows, type Entry, type Fold, type Section } from './table.ts';

/** From this size on, all three sections are in view at once. */
const roomForAll = { width: 150, height: 22 };
const rowsForDetails = 11;
const between = '  ';

/** Providers, posts and settings, each a table, over the details of the selected row. */
export class RosterView implements View {
  readonly title = 'Roster';
  private readonly watch: ProviderWatch;
  private readonly lists = [0, 1, 2].map(() => new ListCursor<Entry>(({ id }) => id));
  private readonly missing: Fold = { isOpen: false };
  private readonly unbound: Fold = { isOpen: false };
  private at = 0;

  constructor(private readonly room: Room) {
    this.watch = new ProviderWatch(room);
  }

  get list(): ListCursor<Entry> {
    return this.lists[this.at]!;
  }

  get selected(): Entry | undefined {
    return this.list.selected;
  }

  keys(): LiveBinding[] {
    return bind(rosterKeys, this);
  }

  stepSection(by: number): void {
    this.at = (this.at + by + this.lists.length) % this.lists.length;
  }

  showDetails(): void {
    const { room, selected } = this;
    if (selected) showNotice(room, { title: nameOf(selected), lines: selected.details.map(([text]) => text) });
  }

  /** The end of a task can begin or end a cooldown. */
  update(): void {
    this.watch.refresh();
  }

  hide(): void {
    this.watch.close();
  }

  draw({ area, docked, now }: Stage): Drawing {
    const { room, watch } = this;
    watch.open();
    const settings = room.settings.current();
    const sections = [
      providersSection(room, settings, watch, this.missing, now),
      postsSection(room, settings, watch.cards, this.unbound),
      generalSection(room, settings, watch.cards),
    ];
    sections.forEach(({ entries }, index) => this.lists[index]?.setItems(entries));

    const hasDetails = !docked && area.height >= rowsForDetails;
    const details = bottomOf(area, hasDetails ? Math.min(8, Math.max(5, Math.round(area.height * 0.3))) : 0);
    const tables = { ...area, height: area.height - details.height };
    const showsAll = tables.width >= roomForAll.width && tables.height >= roomForAll.height;
    const drawn = showsAll
      ? sideBySide(tables, sections[0]!.entries.length).map((place, index) =>
          this.table(sections, index, place, [index]),
        )
      : [this.table(sections, this.at, tables, [...sections.keys()])];
    const ends = watch.cards
      .flatMap(({ cooldowns, quotas = [] }) => [
        ...cooldowns.map(({ until }) => until),
        ...quotas.map(({ stale_at }) => stale_at),
      ])
      .map((end) => Date.parse(end ?? ''));
    return {
      ...combined(hasDetails ? [...drawn, this.details(details)] : drawn),
      staleAt: Math.ceil(Math.min(...ends.filter((end) => end > now)) / 1000) * 1000,
    };
  }

  /** `named` lists the sections whose names appear as tabs in the table's border. */
  private table(sections: Section[], index: number, area: Rect, named: number[]): Drawing {
    const { palette } = this.room;
    const list = this.lists[index]!;
    const hasFocus = index === this.at;
    const inner = inside(area);
    const { items, above, below } = list.window(inner.height - 1);
    const rows = tableRows(sections[index]!, items, hasFocus ? list.selected : undefined, inner.width, palette);
    if (items.length === 0 && this.watch.problem) rows.push(palette.attention(label(this.watch.problem, inner.width)));

    let left = inner.left;
    const tabs = named.map((each) => {
      const name = t(sections[each]!.title);
      const caption = each === this.at ? palette.accent(`▸ ${name}`) : palette.quiet(name);
      const place = { left, top: area.top, width: widthOf(caption), height: 1 };
      left += place.width + between.length;
      return { caption, area: place, click: () => (this.at = each) };
    });
    const more = [countAbove(above), countBelow(below)];
    const body: Target = {
      area: { ...inner, top: inner.top + 1, height: inner.height - 1 },
      click: ({ row }) => {
        const before = this.selected;
        this.at = index;
        list.selectRow(row);
        if (items[row] === before) before?.edit();
      },
      wheel: (by) => {
        this.at = index;
        list.scroll(Math.sign(by), 'rows');
      },
    };
    return panel({
      area,
      palette,
      title: () => tabs.map(({ caption }) => caption).join(between),
      corner: palette.quiet(more.filter(Boolean).join(between)),
      rows,
      targets: [...tabs, body],
    });
  }

  private details(area: Rect): Drawing {
    const { palette } = this.room;
    const { width, height } = inside(area);
    const rows = (this.selected?.details ?? []).flatMap(([text, tone = 'plain']) =>
      wrapParagraph(text, width).map(palette[tone]),
    );
    const corner =
      rows.length > height ? `${palette.strong(keyFor('roster.details'))} ${palette.quiet(t('read on'))}` : '';
    return panel({ area, palette, title: this.selected && nameOf(this.selected), corner, rows });
  }
}

const nameOf = ({ cells }: Entry): string => cells[0]?.[0] ?? '';

/** Providers over settings, and the long list of posts beside them. */
function sideBySide(area: Rect, providers: number): Rect[] {
  const [left, right] = splitAt(area, Math.round(area.width / 2));
  const height = Math.min(Math.max(providers, 10) + 3, Math.round(area.height * 0.6));
  return [{ ...left, height }, right, bottomOf(left, area.height - height)];
}

export const rosterKeys: KeyTable<RosterView> = {
  title: 'Roster',
  bindings: [
    {
      name: 'roster.edit',
      keys: ['enter', 'e'],
      does: 'Edit the selected row, or unfold a folded one',
      hint: ({ selected }) => selected?.verb ?? 'change',
      when: ({ selected }) => selected !== undefined,
      run: ({ selected }) => selected?.edit(),
    },
    {
      name: 'roster.clear',
      keys: ['x'],
      does: "Clear the provider's cooldowns",
      hint: 'clear cooldown',
      when: ({ selected }) => selected?.clearCooldown !== undefined,
      run: ({ selected }) => selected?.clearCooldown?.(),
    },
    {
      name: 'roster.section',
      keys: horizontal,
      does: 'Go to providers, posts or settings',
      hint: 'section',
      run: (roster, key) => roster.stepSection(way(key)),
    },
    {
      name: 'roster.toggle',
      keys: ['space'],
      does: 'Turn it on or off',
      hint: 'on or off',
      when: ({ selected }) => selected?.toggle !== undefined,
      run: ({ selected }) => selected?.toggle?.(),
    },
    { name: 'roster.details', keys: ['i'], does: "Read the row's full details", run: (roster) => roster.showDetails() },
    ...selecting<RosterView>('roster', ({ list }) => list),
  ],
};
