import type { PaneSize } from '../../render/pane.ts';
import { nextAgeChange } from '../ages.ts';
import { bind, scrolling, type LiveBinding } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { Drawing, Room, Stage, View } from '../room.ts';
import { PaneFrame } from '../seats/components/pane-frame.tsx';
import { LivePanes } from '../seats/live-panes.ts';
import { seatsOf, sinceOf, type Seat } from '../seats/seat.ts';
import { seatKeys } from '../seats/seat-keys.ts';

/** One seat's zoomed pane, as the only view of a room that hears of no other seat. */
export class AttachedSeat implements View {
  readonly title = 'Seat';
  private seat?: Seat;
  private size?: PaneSize;
  private readonly panes: LivePanes;

  constructor(private readonly room: Room) {
    this.panes = new LivePanes(room.link, room.palette, () => room.streamed());
  }

  keys(): LiveBinding[] {
    const { room, seat } = this;
    if (!seat) return [];
    const { task } = seat;
    const bindings = [
      ...bind({ title: 'Zoomed pane', bindings: scrolling(() => this) }, this),
      ...seatKeys({
        room,
        task,
        isZoomed: true,
        placeFromEnd: () => this.size && this.panes.of(task).placeFromEnd(this.size),
      }),
    ];
    // Only a key marks a seat as read: a pane can be on screen with nobody there.
    return bindings.map((binding) => ({
      ...binding,
      run(key) {
        if (task.unread) room.link.markRead(task.invocation_id);
        binding.run(key);
      },
    }));
  }

  update(): void {
    [this.seat] = seatsOf(this.room.state, 'workspace');
  }

  scroll(by: number, unit: 'rows' | 'pages'): void {
    const { seat, size } = this;
    if (seat && size) this.panes.of(seat.task).scroll(size, unit === 'pages' ? by * (size.rows - 1) : by);
  }

  hide(): void {
    this.panes.keepOnly([]);
  }

  draw({ area, now }: Stage): Drawing {
    const { seat, room, panes } = this;
    if (!seat) return { element: <></> };
    const text = inside(area);
    const size = (this.size = { columns: text.width, rows: text.height, zoomed: true });
    panes.keepOnly([seat.task.invocation_id]);
    const { moreBelow } = panes.of(seat.task).visible(size);
    return {
      element: <PaneFrame tile={{ seat, area }} selected scrolledBack={moreBelow} now={now} palette={room.palette} />,
      patches() {
        const visible = panes.of(seat.task).visible(size);
        if (visible.moreBelow !== moreBelow) room.changed('soon');
        return [{ area: text, rows: visible.rows }];
      },
      targets: [{ area, wheel: (by) => this.scroll(by, 'rows') }],
      staleAt: nextAgeChange([sinceOf(seat.task)], now),
    };
  }
}
