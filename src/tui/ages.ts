import { shortDuration } from '../text/duration.ts';
import { t } from '../text/words.ts';

const second = 1000;
const minute = 60 * second;
const hour = 60 * minute;
/** Ages in minutes or more wait for each other, so that thirty seats do not cost thirty frames a minute. */
const slowBeat = 10 * second;

/** A moment that an age on screen counts from. Only what is at work counts seconds. */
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
    const step = [24 * hour, hour, minute].find((unit) => age >= unit) ?? (isAtWork ? second : minute);
    const beat = step === second ? second : slowBeat;
    return Math.min(earliest, Math.ceil((now + step - (age % step)) / beat) * beat);
  }, Infinity);
}
