import { bind, scrolling, type LiveBinding } from '../input/key-table.ts';
import type { Drawing, Room, Stage, View } from '../room.ts';
import { SeatFloor } from './seat-floor.tsx';
import { seatKeys } from './seat-keys.ts';
import { seatsOf } from './seat.ts';

/** One seat's zoomed pane, as the only view of a room that hears of no other seat. */
export class AttachedSeat implements View {
  readonly title = 'Seat';
  private readonly floor: SeatFloor;

  constructor(private readonly room: Room) {
    this.floor = new SeatFloor(room);
  }

  keys(): LiveBinding[] {
    const { room, floor } = this;
    const { target } = floor;
    if (!target) return [];
    const { task } = target;
    const bindings = [
      ...bind({ title: 'Zoomed pane', bindings: scrolling('zoom', () => floor) }, floor),
      ...bind(seatKeys, target),
    ];
    // Only a key marks a seat as read: a pane can be in view with nobody there.
    return bindings.map((binding) => ({
      ...binding,
      run(key) {
        if (task.unread) room.link.markRead(task.invocation_id);
        binding.run(key);
      },
    }));
  }

  update(): void {
    this.floor.update(seatsOf(this.room.state, 'workspace').slice(0, 1));
    this.floor.zoomed = true;
  }

  hide(): void {
    this.floor.hide();
  }

  draw({ area, now }: Stage): Drawing {
    const { floor } = this;
    floor.layOut(area, undefined);
    return { ...floor.drawPanes(now), targets: [{ area, wheel: (by) => floor.scroll(by, 'rows') }] };
  }
}
