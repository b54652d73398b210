import type { Pane, PaneSize } from '../../render/pane.ts';
import type { Place } from '../../render/viewport.ts';
import { t } from '../../text/words.ts';
import { nextAgeChange } from '../ages.ts';
import { combined } from '../components/combined.tsx';
import { panel } from '../components/panel.tsx';
import type { Hint, Scroller } from '../input/key-table.ts';
import { inside, tile, tilesThatFit, type Rect } from '../layout.ts';
import type { Drawing, Room, Target } from '../room.ts';
import { LivePanes } from '../sheets/live-panes.ts';
import { BigPane } from './big-pane.tsx';
import { closingOf } from './closing.ts';
import { paneFrame } from './pane-frame.ts';
import { isRunning, liveTaskOf, withSteps, type Seat } from './seat.ts';
import { sinceOf } from './standing.ts';

/** What the mouse does to a pane. */
interface Clicks {
  pane(seat: Seat): void;
  input(): void;
}

/** The panes: a tile for each running seat, or one big pane for the selected seat. */
export class SeatFloor implements Scroller {
  zoomed = false;
  /** Tool calls are shown whole. */
  isUnfolded = false;
  /** Every seat that could have a tile. Oldest first, so that tiles keep their order. */
  seats: Seat[] = [];
  readonly big: BigPane;
  private switchedTo?: 'tiles' | 'single';
  /** The selected seat's transcript, as it was last drawn. */
  private selected?: { pane: Pane; size: PaneSize };
  private readonly panes: LivePanes;

  constructor(
    private readonly room: Room,
    private readonly clicks: Clicks,
  ) {
    this.panes = new LivePanes(room);
    this.big = new BigPane(room);
  }

  /** Whether the panes are tiles while this seat is selected. */
  isTiled(seat: Seat | undefined): boolean {
    return !this.zoomed && (this.switchedTo ?? this.usualLayout(seat)) === 'tiles';
  }

  switchLayout(seat: Seat | undefined): void {
    const wanted = this.isTiled(seat) ? 'single' : 'tiles';
    this.switchedTo = wanted === this.usualLayout(seat) ? undefined : wanted;
  }

  setZoom(zoomed: boolean): void {
    this.zoomed = this.isUnfolded = zoomed;
  }

  scroll(by: number, unit: 'rows' | 'pages'): void {
    if (!this.selected) return this.big.area.scroll(by, unit);
    const { pane, size } = this.selected;
    pane.scroll(size, unit === 'pages' ? by * Math.max(1, size.rows - 1) : by);
  }

  placeFromEnd(): Place | undefined {
    return this.selected?.pane.placeFromEnd(this.selected.size);
  }

  /** Call when something else fills the terminal. */
  hide(): void {
    this.selected = undefined;
    this.panes.keepOnly([]);
    this.big.hide();
  }

  /** `actions` are the hints for the actions that the selected seat's state suggests. */
  drawBig(area: Rect, seat: Seat, actions: Hint[], now: number): Drawing {
    const { big } = this;
    const whole = this.seats.find(({ task }) => task === seat.head) ?? seat;
    const { drawing, rest } = big.draw(area, seat, whole, actions, () => this.clicks.input());
    this.selected = undefined;
    this.panes.keepOnly([seat.shown.invocation_id]);
    const frame = this.framed(seat, area, big.tab === 'thread' ? rest : undefined, true, now);
    return combined([frame, drawing]);
  }

  /** The page of tiles that has the selected seat. */
  drawTiles(area: Rect, selected: Seat | undefined, now: number): Drawing {
    const own = selected ? withSteps(selected).filter(isRunning) : [];
    const here = own[0] ?? selected;
    const tiled = this.seats.filter((seat) => isRunning(seat) || seat.id === here?.id);
    const pageSize = tilesThatFit(area);
    const page = Math.floor(
      Math.max(
        0,
        tiled.findIndex(({ id }) => id === here?.id),
      ) / pageSize,
    );
    const pages = Math.ceil(tiled.length / pageSize);
    const onPage = tiled.slice(page * pageSize, (page + 1) * pageSize);

    this.selected = undefined;
    this.big.hide();
    this.panes.keepOnly(onPage.map(({ shown }) => shown.invocation_id));
    const areas = onPage.length > 0 ? tile(area, onPage.length) : [];
    const tiles = onPage.map((seat, index) =>
      this.framed(seat, areas[index]!, inside(areas[index]!), seat.id === here?.id, now),
    );
    return { ...combined(tiles), place: pages > 1 ? t('page {page}/{pages}', { page: page + 1, pages }) : undefined };
  }

  private usualLayout(seat: Seat | undefined): 'tiles' | 'single' {
    const { layout } = this.room.settings.current();
    if (layout !== 'auto') return layout;
    const all = seat ? withSteps(seat) : [];
    const isWorking = all.some(isRunning) && all.every(({ prompts }) => prompts.length === 0);
    // A seat that runs alone fills the area anyway, so use the big pane, which adds the tabs and the message line.
    return isWorking && this.seats.filter(isRunning).length > 1 ? 'tiles' : 'single';
  }

  /** Draws a border, with the seat's transcript in `within`. While the seat streams, only `patches` runs. */
  private framed(seat: Seat, area: Rect, within: Rect | undefined, isSelected: boolean, now: number): Drawing {
    const { room } = this;
    const pane = this.panes.of(seat.shown, closingOf(seat));
    const size = within && { columns: within.width, rows: within.height, zoomed: isSelected && this.isUnfolded };
    if (size && isSelected) this.selected = { pane, size };
    const moreBelow = size ? pane.visible(size).moreBelow : this.big.moreBelow;
    const target: Target = {
      area,
      click: () => this.clicks.pane(seat),
      wheel: (by) => (size ? pane.scroll(size, by) : this.big.area.scroll(by, 'rows')),
    };
    const frame = paneFrame(seat, { area, isSelected, moreBelow, context: pane.context, now, palette: room.palette });
    const staleAt = nextAgeChange([sinceOf(liveTaskOf(seat) ?? seat.task)], now);
    return {
      ...panel({ ...frame, targets: [target], staleAt }),
      patches() {
        if (!size) return [];
        const visible = pane.visible(size);
        // The border shows whether the pane is scrolled back, so redraw it when that changes.
        if (visible.moreBelow !== moreBelow) room.changed('soon');
        return [{ area: within, rows: visible.rows }];
      },
    };
  }
}
