import type { Palette } from '../../render/palette.ts';
import { spread } from '../../render/rows.ts';
import { isBefore, move, Viewport, type Place, type Scrollable, type Visible } from '../../render/viewport.ts';
import { unstyled } from '../../text/width.ts';
import type { Scroller } from '../input/key-table.ts';
import { highlighted } from './highlight.ts';
import { Search, type Match } from './search.ts';
import { Selection } from './selection.ts';

const rowsAroundMatch = 2;

/** Where the person is in a text: the scroll position, the match and the selection. */
export class Reading implements Scroller {
  search?: Search;
  selection?: Selection;
  /** The index of the match that the person is at. */
  current = -1;
  private readonly viewport: Viewport;
  private content: Scrollable = { first: 0, end: 0, rowsOf: () => [] };
  private height = 1;
  /** Where the person was when they began to type the query. Each further letter searches from there again. */
  private origin?: Place;

  /** `onChange` is called when a search ends. */
  constructor(
    private readonly start: 'start' | 'end',
    private readonly onChange: () => void,
    private readonly placeFromEnd?: Place,
  ) {
    this.viewport = new Viewport(start);
  }

  get match(): Match | undefined {
    return this.search?.matches[this.current];
  }

  show(content: Scrollable, height: number): void {
    const wasEmpty = this.content.end === this.content.first;
    this.content = content;
    this.height = height;
    const { placeFromEnd: place } = this;
    if (wasEmpty) this.forgetOrigin();
    if (wasEmpty && place) this.viewport.goTo({ ...place, item: content.end + place.item });
    if (wasEmpty && this.selection) this.select();
  }

  /** Searches, and scrolls to the nearest match. With `stay`, keeps that match current and does not scroll. */
  find(query: string, stay?: Match): void {
    this.search?.stop();
    this.current = -1;
    const from = stay ?? (this.origin ??= this.place);
    const search = new Search(this.content, query, () => {
      this.current = search.nearest(from);
      if (!stay) this.showMatch();
      this.onChange();
    });
    this.search = query ? search : undefined;
    this.search?.start();
  }

  /** The next query is searched from wherever the person is by then. */
  forgetOrigin(): void {
    this.origin = undefined;
  }

  /** Goes to the next or previous match, wrapping around at the ends. */
  stepMatch(by: number): void {
    const count = this.search?.matches.length;
    if (!count) return;
    this.current = (this.current + by + count) % count;
    this.showMatch();
  }

  /**
   * Puts the copy cursor on `visibleRow`. By default it goes to the current match if that is visible, or else to the
   * top row (the bottom row for a text that opens at its end).
   */
  select(visibleRow?: number): void {
    const { content, top, height, match } = this;
    const isInSight = match && !isBefore(match, top) && isBefore(match, move(content, top, height));
    const cursor = visibleRow === undefined && isInSight ? match : undefined;
    this.selection ??= new Selection(top);
    this.selection.cursor = cursor ?? top;
    this.selection.moveBy(content, cursor ? 0 : (visibleRow ?? (this.start === 'end' ? height - 1 : 0)));
  }

  selectedText(): string {
    return this.selection?.text(this.content) ?? '';
  }

  /** Scrolls the text. In copy mode, moves the cursor instead. */
  scroll(by: number, unit: 'rows' | 'pages'): void {
    const { content, height, selection } = this;
    const rows = unit === 'pages' ? by * Math.max(1, height - 1) : by;
    if (!selection) return void this.viewport.scroll(content, height, rows);
    selection.moveBy(content, rows);
    this.viewport.revealRow(content, height, selection.cursor);
  }

  visible(columns: number, palette: Palette): Visible {
    const { content, height } = this;
    const marked = { ...content, rowsOf: (item: number) => this.markedRows(item, columns, palette) };
    return this.viewport.visible(this.search || this.selection ? marked : content, height);
  }

  private get top(): Place {
    return this.viewport.topOf(this.content, this.height);
  }

  /** Where a search starts. At the end of a text that opens at its end, that is past the last row. */
  private get place(): Place {
    const { content, height, selection } = this;
    const isAtEnd = this.start === 'end' && !this.viewport.visible(content, height).moreBelow;
    return isAtEnd ? { item: Infinity, row: 0 } : (selection?.cursor ?? this.top);
  }

  private showMatch(): void {
    const { content, height, match, selection } = this;
    if (!match) return;
    this.viewport.revealRow(content, height, match, Math.min(rowsAroundMatch, Math.floor((height - 1) / 2)));
    if (selection) selection.cursor = match;
  }

  private markedRows(item: number, columns: number, palette: Palette): string[] {
    const { search, selection, match } = this;
    const rows = this.content.rowsOf(item);
    const stretches = (search?.within(rows) ?? []).flatMap((found, nth) => {
      const isCurrent = match?.item === item && match.nth === nth;
      const style = isCurrent ? (text: string) => palette.strong(palette.selected(text)) : palette.mark;
      return found.map((stretch) => ({ ...stretch, style }));
    });
    return rows.map((text, row) => {
      if (selection?.holds({ item, row }))
        return palette[selection.anchor ? 'selected' : 'cursor'](spread(unstyled(text), '', columns));
      return highlighted(
        text,
        stretches.filter((stretch) => stretch.row === row),
      );
    });
  }
}
