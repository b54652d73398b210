// Dates and times in the local time zone.
import { unitMs } from './duration.ts';

export function startOfDay(moment: number): number {
  return new Date(moment).setHours(0, 0, 0, 0);
}

/** Such as `2026-03-01`. */
export function dayOf(moment: Date): string {
  const two = (number: number): string => String(number).padStart(2, '0');
  return `${moment.getFullYear()}-${two(moment.getMonth() + 1)}-${two(moment.getDate())}`;
}

/** Local time, such as `14:30`. It has the month and the day too, if it is twenty hours or more from now. */
export function clockTime(moment: string | number, now: number): string {
  const at = new Date(moment);
  const time = at.toTimeString().slice(0, 5);
  return Math.abs(at.getTime() - now) < 20 * unitMs.h ? time : `${dayOf(at).slice(5)} ${time}`;
}
