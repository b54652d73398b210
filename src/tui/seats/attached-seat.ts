import type { OpenPrompt } from '../../protocol/prompt.ts';
import { openMessage } from '../actions/message.ts';
import { bind, scrolling, type LiveBinding } from '../input/key-table.ts';
import { firstEqual } from '../prompts/equal-prompts.ts';
import type { Counts, Drawing, Room, Stage, View } from '../room.ts';
import { combined } from '../components/combined.tsx';
import { SeatFloor } from './seat-floor.ts';
import { actionHints, bindSeat } from './seat-keys.ts';
import { hasUnread, promptsOf, seatsOf, type Seat } from './seat.ts';
import { sectionOf } from './standing.ts';

/** One seat's zoomed pane. It is the only view of a room that is attached to that seat and receives no other. */
export class AttachedSeat implements View {
  readonly title = 'Seat';
  private readonly floor: SeatFloor;
  private seat?: Seat;

  constructor(private readonly room: Room) {
    this.floor = new SeatFloor(room, { pane() {}, input: () => this.seat && openMessage(room, this.seat.task) });
    this.floor.setZoom(true);
  }

  get counts(): Counts {
    const section = this.seat && sectionOf(this.seat, hasUnread(this.seat));
    return { needs: 0, ready: 0, working: 0, waiting: 0, ...(section && { [section]: 1 }) };
  }

  get prompts(): OpenPrompt[] {
    return firstEqual(this.seat ? promptsOf(this.seat) : [], this.room.state.tasks);
  }

  keys(): LiveBinding[] {
    const { room, floor, seat } = this;
    if (!seat) return [];
    // Only a key marks a seat as read: a pane can be in view with nobody there.
    const done = (): void => seat.unread.forEach((id) => room.link.markRead(id));
    const scroller = {
      scroll(by: number, unit: 'rows' | 'pages') {
        done();
        floor.scroll(by, unit);
      },
    };
    return [
      ...bind({ title: 'Zoomed pane', bindings: scrolling('zoom', () => scroller) }, floor),
      ...bindSeat({ room, floor, seat, chosen: [seat], done, unmark() {} }),
    ];
  }

  update(): void {
    [this.seat] = seatsOf(this.room.state);
  }

  leavePrompt(): void {
    this.update();
  }

  hide(): void {
    this.floor.hide();
  }

  draw({ area, now }: Stage): Drawing {
    const { floor, seat } = this;
    return seat ? floor.drawBig(area, seat, actionHints(this.keys()), now) : combined([]);
  }
}
