import { eachCharacter } from '../text/width.ts';
import type { Palette, Tone } from './palette.ts';

/** Safe text in some tones, the outermost first. */
export interface Span {
  text: string;
  tones: Tone[];
}

/** Chinese punctuation that may not start a row. */
const closing = /[\u3001\u3002\u300b\u300d\u300f\u3011\uff01\uff09\uff0c\uff1a\uff1b\uff1f]/;

export const plainOf = (spans: Span[]): string => spans.map(({ text }) => text).join('');

/** Wraps at spaces and between wide characters, and within a word only when no row could hold it. */
export function wrapSpans(spans: Span[], columns: number, palette: Palette, outer: Tone[] = []): string[] {
  const text = plainOf(spans);
  let span = 0;
  let spanStart = 0;
  return rowRanges(text, columns).map(([start, end]) => {
    let row = '';
    for (let current = spans[span]; current && spanStart < end; current = spans[++span]) {
      const part = current.text.slice(Math.max(0, start - spanStart), end - spanStart);
      row += [...outer, ...current.tones].reduceRight((inner, tone) => palette[tone](inner), part);
      if (spanStart + current.text.length > end) break;
      spanStart += current.text.length;
    }
    return row;
  });
}

/** The spaces at which a row ends belong to no row. */
function rowRanges(text: string, columns: number): [start: number, end: number][] {
  const ranges: [number, number][] = [];
  let start = 0;
  let used = 0;
  let word = { start: 0, usedBefore: 0, lastEnd: 0 };
  let inkEnd = 0;
  let last: 'space' | 'wide' | 'narrow' = 'narrow';
  eachCharacter(text, (index, width) => {
    const character = text[index]!;
    if (last !== 'space') inkEnd = index;
    const mayBreak = last === 'space' || ((last === 'wide' || width > 1) && !closing.test(character));
    last = character === ' ' ? 'space' : width > 1 ? 'wide' : 'narrow';
    if (last !== 'space') {
      if (mayBreak) word = { start: index, usedBefore: used, lastEnd: inkEnd };
      if (used + width > columns && word.start > start) {
        if (word.lastEnd > start) ranges.push([start, word.lastEnd]);
        start = word.start;
        used -= word.usedBefore;
      }
      if (used + width > columns && index > start) {
        ranges.push([start, index]);
        start = index;
        used = 0;
      }
    }
    used += width;
  });
  return [...ranges, [start, (last as string) === 'space' ? Math.max(start, inkEnd) : text.length]];
}
