import type { Hit } from '../../protocol/history.ts';
import { wrapParagraph } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import { nextAgeChange } from '../ages.ts';
import { combined } from '../components/combined.tsx';
import { panel } from '../components/panel.tsx';
import { bind, selecting, vertical, way, type KeyTable, type LiveBinding, type Scroller } from '../input/key-table.ts';
import { bottomOf, inside, splitAt, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage, View, ViewName } from '../room.ts';
import { openForm } from '../sheets/form.ts';
import { SearchBox } from '../sheets/search-box.ts';
import { exported, exportForm } from './export-form.ts';
import { hitRow, lookOf, snippetRow } from './hit-rows.ts';
import { Hits, idOf } from './hits.ts';
import { Previews } from './previews.ts';
import { recordReader } from './record-content.ts';

const columnsForSideBySide = 120;
const rowsForBoth = 12;

/** Every task and meeting, or those that match a search, beside the details of the selected one. */
export class HistoryView implements View {
  readonly title = 'History';
  readonly search: SearchBox;
  private readonly hits: Hits;
  readonly previews: Previews;
  private previewed?: string;
  private stamp = '';
  /** The hit whose record is being fetched for a reader. It is cleared if the person moves on, so no reader opens. */
  private opening?: Hit;

  constructor(private readonly room: Room) {
    this.hits = new Hits(room);
    this.previews = new Previews(room);
    this.search = new SearchBox(room, (query) => this.hits.find(query));
  }

  get typing(): Sheet['typing'] {
    return this.search.typing;
  }

  get selected(): Hit | undefined {
    const { cursor, trouble } = this.hits;
    return trouble ? undefined : cursor.selected && this.latest(cursor.selected);
  }

  keys(): LiveBinding[] {
    return this.search.isOpen ? [...bind(whileSearchingKeys, this), ...this.search.keys()] : bind(historyKeys, this);
  }

  /** Reloads the hits only when a task starts or ends, a meeting changes or the link's state changes. */
  update(): void {
    const { tasks, meetings, link } = this.room.state;
    const times = [...tasks.values()]
      .map((task) => task.ended_at ?? 0)
      .concat([...meetings.values()].map((each) => each.updated_at));
    const stamp = `${link.state} ${times.length} ${times.reduce((sum, time) => sum + time, 0)}`;
    if (stamp !== this.stamp) this.hits.invalidate();
    if (link.state !== 'connected') this.previews.forget();
    this.stamp = stamp;
  }

  /** By the id of a task or a meeting. */
  reveal(id: string): void {
    this.search.clear();
    this.hits.wanted = id;
  }

  hide(): void {
    this.opening = undefined;
    this.previews.forget();
  }

  scroll(by: number, unit: 'rows' | 'pages'): void {
    this.opening = this.hits.wanted = undefined;
    this.hits.cursor.scroll(by, unit);
  }

  read(): void {
    const { room, selected: hit } = this;
    if (!hit) return;
    this.opening = hit;
    room.attempt(room.link.request('show', { id: idOf(hit), include_private: true }), (record) => {
      if (this.opening === hit && !this.search.isOpen) room.open(recordReader(room, hit, record));
    });
  }

  export(): void {
    const { room, selected: hit } = this;
    this.opening = undefined;
    if (hit) openForm(room, `export ${idOf(hit)}`, () => exportForm(room, hit));
  }

  copy(): void {
    const { room, selected: hit } = this;
    if (hit) room.attempt(exported(room, hit, 'markdown'), (text) => room.copy(text));
  }

  visit(): void {
    const home = this.home;
    if (home) this.room.show(...home);
  }

  draw({ area, now }: Stage): Drawing {
    this.hits.seek();
    const { selected } = this;
    const [listArea, previewArea] = selected ? split(area) : [area];
    const list = this.drawList(listArea, now);
    return selected && previewArea ? combined([list, this.drawPreview(selected, previewArea)]) : list;
  }

  private drawList(area: Rect, now: number): Drawing {
    const { hits, search } = this;
    const { cursor } = hits;
    const { palette } = this.room;
    const inner = inside(area);
    const padded = { ...inner, left: inner.left - 1, width: inner.width + 2 };
    const rowsEach = hits.answered ? 2 : 1;
    const { items, above, below } = cursor.window(Math.max(1, Math.floor(inner.height / rowsEach)));
    hits.fill(below);

    const note = this.note();
    const shown = note ? [] : items;
    const rows = shown.flatMap((hit) => [
      hitRow(this.latest(hit), this.room, hit === cursor.selected, padded.width, now),
      ...(rowsEach > 1 ? [snippetRow(hit.snippet, padded.width, palette)] : []),
    ]);
    const at = above + shown.findIndex((hit) => hit === cursor.selected) + 1;
    const place = shown.length > 0 ? `${at}/${cursor.items.length}${hits.next === undefined ? '' : '+'}` : '';
    const noteRows = note ? wrapParagraph(note, inner.width).map(palette[hits.trouble ? 'attention' : 'quiet']) : [];
    const click = ({ row }: { row: number }): void => {
      const index = Math.floor(row / rowsEach);
      if (shown[index] && shown[index] === cursor.selected && !search.isOpen) this.read();
      else if (shown[index]) cursor.selectRow(index);
    };
    return panel({
      area,
      palette,
      tone: search.isOpen ? 'accent' : 'border',
      title: (columns) => search.row(columns) || palette.quiet(t('History')),
      state: palette.quiet(place),
      rows: noteRows,
      listRows: rows,
      targets: [{ area: padded, click, wheel: (by) => this.scroll(Math.sign(by), 'rows') }],
      staleAt: nextAgeChange(
        shown.map((hit) => ({ at: hit.created_at })),
        now,
      ),
    });
  }

  private drawPreview(hit: Hit, area: Rect): Drawing {
    const { previews } = this;
    const { palette } = this.room;
    const id = idOf(hit);
    if (id !== this.previewed) previews.area.rewind();
    this.previewed = id;
    const inner = inside(area);
    const { rows, moreBelow } = previews.area.visible(previews.content(hit, inner.width), inner.height);
    const { glyph, word, tone } = lookOf(hit, this.room.state);
    return panel({
      area,
      palette,
      title: hit.title,
      state: palette[tone](`${glyph} ${word}`),
      foot: id,
      corner: moreBelow ? palette.quiet(t('↓ more below')) : '',
      patch: () => rows,
      targets: [{ area, wheel: (by) => previews.area.scroll(by, 'rows') }],
    });
  }

  private note(): string | undefined {
    const { trouble, answered, cursor } = this.hits;
    if (trouble) return `△ ${trouble}`;
    if (answered === undefined || cursor.items.length > 0) return undefined;
    return t(
      answered
        ? 'Nothing in history contains all these words.'
        : 'No history yet. Every task and meeting is kept here.',
    );
  }

  /** Overlays the room's live card on a hit, as the card is newer than a page that was fetched earlier. */
  private latest(hit: Hit): Hit {
    const { tasks, meetings } = this.room.state;
    return { ...hit, ...(tasks.get(idOf(hit)) ?? meetings.get(idOf(hit))) };
  }

  /** The view and id of the selected hit's meeting, or of its seat if the room still lists that seat. */
  get home(): [ViewName, id: string] | undefined {
    const { selected: hit } = this;
    if (!hit) return undefined;
    if ('group_id' in hit) return ['meetings', hit.group_id];
    if (hit.meeting) return ['meetings', hit.meeting.round_id];
    return this.room.state.latestOn(hit.seat_id) ? ['seats', hit.seat_id] : undefined;
  }
}

function split(area: Rect): [list: Rect, preview?: Rect] {
  if (area.width >= columnsForSideBySide) return splitAt(area, Math.min(84, Math.round(area.width * 0.45)));
  if (area.height < rowsForBoth) return [area];
  // An even height, as a match takes two rows.
  const height = 2 * Math.round(area.height * 0.225);
  return [{ ...area, height }, bottomOf(area, area.height - height)];
}

const hasSelection = ({ selected }: HistoryView): boolean => selected !== undefined;

export const historyKeys: KeyTable<HistoryView> = {
  title: 'History',
  bindings: [
    {
      name: 'history.search',
      keys: ['/'],
      does: 'Search all history',
      hint: 'search',
      run: ({ search }) => search.open(),
    },
    {
      name: 'history.clear',
      keys: ['esc'],
      does: 'Clear the search',
      hint: 'clear',
      when: ({ search }) => search.query !== '',
      run: ({ search }) => search.clear(),
    },
    {
      name: 'history.read',
      keys: ['enter'],
      does: 'Read the whole transcript or minutes',
      hint: 'read',
      when: hasSelection,
      run: (view) => view.read(),
    },
    {
      name: 'history.export',
      keys: ['e'],
      does: 'Export the record, with secrets masked',
      hint: 'export',
      when: hasSelection,
      run: (view) => view.export(),
    },
    {
      name: 'history.copy',
      keys: ['Y'],
      does: 'Copy the record as Markdown',
      when: hasSelection,
      run: (view) => view.copy(),
    },
    {
      name: 'history.go',
      keys: ['o'],
      does: 'Go to its seat or its meeting',
      hint: 'go to it',
      when: ({ home }) => home !== undefined,
      run: (view) => view.visit(),
    },
    {
      name: 'history.details',
      keys: ['J', 'K'],
      does: 'Scroll its details',
      hint: 'details',
      when: hasSelection,
      run: ({ previews }, key) => previews.area.scroll(way(key), 'pages'),
    },
    ...selecting<HistoryView>('history', (view) => view).map((binding) => ({ ...binding, hint: undefined })),
  ],
};

/** The arrows reach the list while the search box is open. */
const whileSearchingKeys: KeyTable<Scroller> = {
  title: 'History',
  bindings: selecting<Scroller>('history', (view) => view).filter(({ keys }) => keys === vertical),
};
