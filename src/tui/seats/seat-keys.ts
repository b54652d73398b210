import { actionsSeatKeys } from '../actions/keys.ts';
import { bind, type LiveBinding } from '../input/key-table.ts';
import { readerSeatKeys } from '../reader/keys.ts';
import { reviewSeatKeys } from '../review/keys.ts';
import { screensSeatKeys } from '../screens/keys.ts';
import { tmuxKeys } from '../tmux-keys.ts';
import type { SeatTarget } from './seat-target.ts';

/** All that can be done to one seat. */
export function seatKeys(target: SeatTarget): LiveBinding[] {
  const tables = [actionsSeatKeys, reviewSeatKeys, readerSeatKeys, screensSeatKeys, tmuxKeys];
  return tables.flatMap((table) => bind(table, target));
}
