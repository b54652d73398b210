import type { ReactElement } from 'react';
import type { Palette } from '../../render/palette.ts';
import { t } from '../../text/words.ts';
import { nextAgeChange } from '../ages.ts';
import { combined } from '../components/combined.tsx';
import { CenteredRows } from '../components/rows.tsx';
import { bind, type LiveBinding } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage, Target, View } from '../room.ts';
import { listKeys, seatsKeys, workKeys, zoomKeys } from './keys.ts';
import { Listing } from './listing.ts';
import { SeatFloor, type SeatsScene } from './seat-floor.tsx';
import { seatKeys } from './seat-keys.ts';
import { SeatList } from './seat-list.tsx';
import { sinceOf, thoseThatNeedYou, type Seat } from './seat.ts';

/** The list of seats, and a live pane for each that is at work or unread. */
export class SeatsView implements View {
  readonly title = 'Seats';
  private readonly floor: SeatFloor;
  private readonly listing: Listing;
  /** A task to select, whose card has not yet come. */
  private awaited?: string;

  constructor(protected readonly room: Room) {
    this.floor = new SeatFloor(room);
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
    const { target } = floor;
    return [
      ...bind(floor.zoomed ? zoomKeys : seatsKeys, floor),
      ...(floor.zoomed ? [] : bind(listKeys, listing)),
      ...bind(workKeys, room),
      ...(target ? bind(seatKeys, target) : []),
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
    const row = this.room.state.latestOn(seatId);
    const found = this.listing.all.find((seat) => seat.task === row);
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
    const { list, selected, page, pages } = scene;
    const ages = list?.rows.flatMap((row) => (row.type === 'seat' ? sinceOf(row.seat.task) : [])) ?? [];
    const element = list ? (
      <SeatList list={list} listing={listing} selected={selected} now={now} palette={palette} />
    ) : (
      <></>
    );
    return {
      ...combined([{ element, staleAt: nextAgeChange(ages, now) }, floor.drawPanes(now)]),
      targets: this.targetsOf(scene),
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
      wheel: (by) => (floor.zoomed ? floor.scroll(by, 'rows') : floor.stepPage(Math.sign(by))),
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

/** What an empty room says. */
function Welcome({ area, palette, hasBoss }: { area: Rect; palette: Palette; hasBoss?: boolean }): ReactElement {
  const command = (text: string): string => `  ${palette.accent(text)}`;
  const connecting = [t('Connect a boss, and ask it to hand out work:'), command('seatmux setup')];
  const rows = [
    palette.strong(t('No seats yet.')),
    '',
    ...(hasBoss ? [t('Ask the boss to hand out work.')] : connecting),
    '',
    t('Or press {key} to start a task yourself.', { key: palette.accent('c') }),
  ];
  return <CenteredRows area={area} rows={rows} />;
}
