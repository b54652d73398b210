import { shortDuration, unitMs } from '../text/duration.ts';
import { t } from '../text/words.ts';

const { s: second, m: minute, h: hour, d: day } = unitMs;
/** Ages in minutes or more wait for each other, so that thirty seats do not cost thirty frames a minute. */
const slowInterval = 10 * second;

/** A moment that an age in view counts from. Only what is at work counts seconds. */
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

/** The whole second at which these ages are next to be drawn, or infinity. */
export function nextAgeChange(moments: Since[], now: number): number {
  return moments.reduce((earliest, { at, isAtWork }) => {
    const age = Math.max(0, now - at);
    const step = [day, hour, minute].find((unit) => age >= unit) ?? (isAtWork ? second : minute);
    const interval = step === second ? second : slowInterval;
    return Math.min(earliest, Math.ceil((now + step - (age % step)) / interval) * interval);
  }, Infinity);
}
