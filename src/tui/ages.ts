import { shortDuration, unitMs } from '../text/duration.ts';
import { t } from '../text/words.ts';

const { s: second, m: minute, h: hour, d: day } = unitMs;
/** Ages of a minute or more update together on this interval, so thirty seats do not cost thirty frames a minute. */
const slowInterval = 10 * second;

/** The time that an age on screen counts from. Only running work shows its age in seconds. */
export interface Since {
  at: number;
  isAtWork?: boolean;
}

/** Ages are read at whole seconds, so that all of them change in one frame. */
export function wholeSecond(now: number): number {
  return now - (now % second);
}

export function ageOf({ at, isAtWork }: Since, now: number): string {
  return now - at < minute && !isAtWork ? t('now') : shortDuration(now - at);
}

/** The whole second at which these ages next need a redraw, or Infinity if there are none. */
export function nextAgeChange(moments: Since[], now: number): number {
  return moments.reduce((earliest, { at, isAtWork }) => {
    const age = Math.max(0, now - at);
    const step = [day, hour, minute].find((unit) => age >= unit) ?? (isAtWork ? second : minute);
    const interval = step === second ? second : slowInterval;
    return Math.min(earliest, Math.ceil((now + step - (age % step)) / interval) * interval);
  }, Infinity);
}
