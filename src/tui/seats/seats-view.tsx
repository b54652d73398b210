import { t } from '../../text/words.ts';
import { workKeys } from '../actions/keys.ts';
import { nextAgeChange } from '../ages.ts';
import { bind, type LiveBinding } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage, Target, View } from '../room.ts';
import { PaneFrame } from './components/pane-frame.tsx';
import { SeatList } from './components/seat-list.tsx';
import { Welcome } from './components/welcome.tsx';
import { listKeys, seatsKeys, zoomKeys } from './keys.ts';
import { Listing } from './listing.ts';
import { LivePanes } from './live-panes.ts';
import { SeatFloor, type SeatsScene } from './seat-floor.ts';
import { seatKeys } from './seat-keys.ts';
import { sinceOf, thoseThatNeedYou, type Seat } from './seat.ts';

/** The list of seats, and a live pane for each that is at work or unread. */
export class SeatsView implements View {
  readonly title = 'Seats';
  private readonly floor: SeatFloor;
  private readonly listing: Listing;
  /** A task to select, whose card has not yet come. */
  private awaited?: string;

  constructor(private readonly room: Room) {
    this.floor = new SeatFloor(room.link, new LivePanes(room.link, room.palette, () => room.streamed()));
    this.listing = new Listing(room, (listed) => this.floor.update(listed));
  }

  get typing(): Sheet['typing'] {
    return this.listing.filter.typing;
  }

  get hasList(): boolean {
    return !this.floor.zoomed;
  }

  get waiting(): number {
    return thoseThatNeedYou(this.listing.all).length;
  }

  keys(): LiveBinding[] {
    const { room, floor, listing } = this;
    if (listing.filter.isOpen) return listing.filter.keys();
    const target = floor.selected && {
      room,
      task: floor.selected.task,
      isZoomed: floor.zoomed,
      placeFromEnd: () => floor.placeFromEnd(),
    };
    return [
      ...bind(floor.zoomed ? zoomKeys : seatsKeys, floor),
      ...(floor.zoomed ? [] : bind(listKeys, listing)),
      ...bind(workKeys, room),
      ...(target ? seatKeys(target) : []),
    ];
  }

  update(): void {
    this.listing.update();
    if (this.awaited !== undefined) this.reveal(this.awaited);
  }

  visitNext(): void {
    this.goTo(this.floor.nextThatNeedsYou(this.listing.all));
  }

  /** By the id of a seat, or of one of its tasks. */
  reveal(id: string): void {
    const seatId = this.room.state.tasks.get(id)?.seat_id ?? id;
    const found = this.listing.all.find((seat) => seat.id === seatId);
    this.awaited = found ? undefined : id;
    this.goTo(found);
  }

  hide(): void {
    this.floor.hide();
  }

  draw({ area, body, docked, now }: Stage): Drawing {
    const { floor, listing } = this;
    const { palette, state } = this.room;
    if (listing.all.length === 0) {
      floor.hide();
      const hasBoss = state.screens.some(({ kind }) => kind === 'boss');
      return { element: state.hasSnapshot ? <Welcome area={area} palette={palette} hasBoss={hasBoss} /> : <></> };
    }
    const scene = floor.layOut(body, docked);
    const { list, tiles, selected, page, pages } = scene;
    const scrolledBack = floor.zoomed && floor.patches().some(({ moreBelow }) => moreBelow);
    const listed = list?.rows.filter((row) => row.type === 'seat') ?? [];
    return {
      element: (
        <>
          {list && <SeatList list={list} listing={listing} selected={selected} now={now} palette={palette} />}
          {tiles.map((tile) => (
            <PaneFrame
              key={tile.seat.id}
              tile={tile}
              selected={tile.seat === selected}
              scrolledBack={scrolledBack}
              now={now}
              palette={palette}
            />
          ))}
        </>
      ),
      patches: () => {
        const patches = floor.patches();
        if (patches.some(({ moreBelow }) => moreBelow) !== scrolledBack) this.room.changed('soon');
        return patches;
      },
      targets: this.targetsOf(scene),
      staleAt: nextAgeChange(
        [...listed, ...tiles].map(({ seat }) => sinceOf(seat.task)),
        now,
      ),
      place: pages > 1 ? t('page {page}/{pages}', { page: page + 1, pages }) : undefined,
    };
  }

  private goTo(seat: Seat | undefined): void {
    if (seat) this.listing.uncover(seat);
    this.floor.select(seat);
  }

  /** A click selects a seat, and a click on the selected pane zooms it. */
  private targetsOf({ list, tiles, selected }: SeatsScene): Target[] {
    const { floor } = this;
    const panes = tiles.map(({ seat, area }): Target => ({
      area,
      click: () => (seat === selected ? floor.setZoom(true) : floor.select(seat)),
      wheel: (by) => (floor.zoomed ? floor.scroll(by, 'rows') : floor.turnPage(Math.sign(by))),
    }));
    if (!list) return panes;
    const seatAt = (row: number): void => {
      const found = list.rows[row];
      if (found && 'seat' in found) floor.select(found.seat);
    };
    return [
      ...panes,
      { area: inside(list.area), click: ({ row }) => seatAt(row), wheel: (by) => floor.step(Math.sign(by)) },
    ];
  }
}
