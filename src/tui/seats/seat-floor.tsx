import { hasEnded } from '../../protocol/status.ts';
import type { Pane, PaneSize } from '../../render/pane.ts';
import type { Place } from '../../render/viewport.ts';
import { nextAgeChange } from '../ages.ts';
import { above, inside, splitOffList, tile, tilesThatFit, type Rect } from '../layout.ts';
import type { Drawing, Room, SeatTarget } from '../room.ts';
import { LivePanes } from '../sheets/live-panes.ts';
import type { Patch } from '../terminal/painter.ts';
import { closingOf } from './closing.ts';
import { listWindow, type ListWindow } from './list-window.ts';
import { PaneFrame } from './pane-frame.tsx';
import { sinceOf, thoseThatNeedYou, wantsPane, type Seat, type Tile } from './seat.ts';

export interface SeatsScene {
  selected?: Seat;
  /** Absent while a pane is zoomed. */
  list?: ListWindow & { area: Rect };
  tiles: Tile[];
  page: number;
  pages: number;
}

/** Which seat is selected, which have panes, and where those are. */
export class SeatFloor {
  seats: Seat[] = [];
  zoomed = false;
  private selectedId?: string;
  /** Until the person selects a seat, the selection goes where the work is. */
  private chosen = false;
  private listTop = Infinity;
  private tiles: Tile[] = [];
  private pageSize = 1;
  private readonly panes: LivePanes;

  constructor(private readonly room: Room) {
    this.panes = new LivePanes(room);
  }

  get selected(): Seat | undefined {
    return this.seats.find((seat) => seat.id === this.selectedId);
  }

  get target(): SeatTarget | undefined {
    const { room, selected, zoomed } = this;
    return selected && { ...selected, room, isZoomed: zoomed, placeFromEnd: () => this.placeFromEnd() };
  }

  get withPanes(): Seat[] {
    return this.seats.filter((seat) => wantsPane(seat) || seat.id === this.selectedId);
  }

  get pages(): number {
    return Math.ceil(this.withPanes.length / this.pageSize);
  }

  update(seats: Seat[]): void {
    const at = this.seats.findIndex((seat) => seat.id === this.selectedId);
    this.seats = seats;
    // A pipeline's row passes to a follow-up on its thread, and a reviewer's row ends in that of its pipeline.
    const heir = this.room.state.latestOn(this.selectedId ?? '')?.seat_id;
    this.selectedId = heir ?? this.selectedId;
    // The seat that the person chose has left the list, so its neighbour takes its place.
    if (this.chosen && !this.selected) {
      this.selectedId = (seats[at] ?? seats.at(-1))?.id;
      this.zoomed = false;
    }
    const { selected } = this;
    if (selected && (this.chosen || !hasEnded(selected.task.status))) return;
    const running = this.seats.find((seat) => seat.task.status === 'running');
    const unread = selected?.task.unread ? selected : this.seats.findLast(wantsPane);
    this.selectedId = (running ?? unread ?? selected ?? this.seats.at(-1))?.id;
    this.zoomed = false;
  }

  /** Through the list. */
  step(by: number): void {
    this.stepAmong(this.seats, by);
  }

  stepPane(by: number): void {
    this.stepAmong(this.withPanes, by);
  }

  stepPage(by: number): void {
    const page = Math.max(0, Math.min(this.pages - 1, this.page() + by));
    if (page !== this.page()) this.select(this.withPanes[page * this.pageSize]);
  }

  nextThatNeedsYou(seats: Seat[]): Seat | undefined {
    const needy = thoseThatNeedYou(seats);
    // A seat that the room selected by itself has not been visited yet.
    const at = this.chosen ? needy.findIndex((seat) => seat.id === this.selectedId) : -1;
    return needy[(at + 1) % needy.length];
  }

  setZoom(zoomed: boolean): void {
    this.select(this.selected);
    this.zoomed = zoomed;
  }

  scroll(by: number, unit: 'rows' | 'pages'): void {
    const [zoomed] = this.tiles;
    if (!zoomed) return;
    const size = this.paneSize(zoomed);
    this.paneOf(zoomed).scroll(size, unit === 'pages' ? by * (size.rows - 1) : by);
  }

  private placeFromEnd(): Place | undefined {
    const [zoomed] = this.zoomed ? this.tiles : [];
    return zoomed && this.paneOf(zoomed).placeFromEnd(this.paneSize(zoomed));
  }

  layOut(body: Rect, dialog: Rect | undefined): SeatsScene {
    const { selected } = this;
    if (this.zoomed && selected) {
      this.show([{ seat: selected, area: above(body, dialog) }]);
      return { selected, tiles: this.tiles, page: 0, pages: 1 };
    }
    const columns = splitOffList(body);
    const area = above(columns.list, dialog);
    const window = listWindow(this.seats, selected, inside(area).height, this.listTop);
    this.listTop = window.top;

    const floor = above(columns.rest, dialog);
    this.pageSize = tilesThatFit(floor);
    const page = this.page();
    const onPage = this.withPanes.slice(page * this.pageSize, (page + 1) * this.pageSize);
    const areas = onPage.length > 0 ? tile(floor, onPage.length) : [];
    this.show(onPage.map((seat, index) => ({ seat, area: areas[index] ?? floor })));
    return { selected, list: { ...window, area }, tiles: this.tiles, page, pages: this.pages };
  }

  /** For when something else fills the terminal. */
  hide(): void {
    this.show([]);
  }

  /** The panes that were last laid out. */
  drawPanes(now: number): Drawing {
    const { room, tiles, selected } = this;
    const scrolledBack = this.zoomed && this.patches().some(({ moreBelow }) => moreBelow);
    const frames = tiles.map((each) => (
      <PaneFrame
        key={each.seat.id}
        tile={each}
        selected={each.seat === selected}
        scrolledBack={scrolledBack}
        now={now}
        palette={room.palette}
      />
    ));
    const patches = (): Patch[] => {
      const current = this.patches();
      // The zoomed pane's border tells whether it is scrolled back.
      if (current.some(({ moreBelow }) => moreBelow) !== scrolledBack) room.changed('soon');
      return current;
    };
    const ages = tiles.map(({ seat }) => sinceOf(seat.task));
    return { element: <>{frames}</>, patches, staleAt: nextAgeChange(ages, now) };
  }

  /** The inside of every pane in view. This is all that runs when a seat streams. */
  private patches(): (Patch & { moreBelow: boolean })[] {
    return this.tiles.map((shown) => ({
      area: inside(shown.area),
      ...this.paneOf(shown).visible(this.paneSize(shown)),
    }));
  }

  private show(tiles: Tile[]): void {
    this.tiles = tiles;
    this.panes.keepOnly(tiles.map(({ seat }) => seat.shown.invocation_id));
  }

  private paneOf({ seat: { task, shown } }: Tile): Pane {
    return this.panes.of(shown, closingOf(task, shown));
  }

  private paneSize({ area }: Tile): PaneSize {
    const { width, height } = inside(area);
    return { columns: width, rows: height, zoomed: this.zoomed };
  }

  private page(): number {
    const at = this.withPanes.findIndex((seat) => seat.id === this.selectedId);
    return Math.floor(Math.max(0, at) / this.pageSize);
  }

  private stepAmong(seats: Seat[], by: number): void {
    const at = seats.findIndex((seat) => seat.id === this.selectedId);
    this.select(seats[Math.max(0, Math.min(seats.length - 1, at + by))]);
  }

  /** Only a key marks a seat as read: a pane can be in view with nobody there. */
  select(seat: Seat | undefined): void {
    if (!seat) return;
    this.selectedId = seat.id;
    this.chosen = true;
    if (seat.task.unread) this.room.link.markRead(seat.task.invocation_id);
  }
}
