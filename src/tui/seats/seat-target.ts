import type { TaskCard } from '../../protocol/room.ts';
import type { Place } from '../../render/viewport.ts';
import type { Room } from '../room.ts';

/** What the keys of the selected seat act on. */
export interface SeatTarget {
  room: Room;
  /** Its latest task. */
  task: TaskCard;
  isZoomed: boolean;
  /** Where its pane is scrolled back to, if it is. */
  placeFromEnd(): Place | undefined;
}
