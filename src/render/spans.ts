import { cutToWidth, eachCharacter, widthOf } from '../text/width.ts';
import type { Palette, Tone } from './palette.ts';

/** Safe text with its tones, the outermost first. */
export interface Span {
  text: string;
  tones: Tone[];
}

/** Chinese punctuation that may not start a row. */
const closing = /[\u3001\u3002\u300b\u300d\u300f\u3011\uff01\uff09\uff0c\uff1a\uff1b\uff1f]/;

export const plainOf = (spans: Span[]): string => spans.map(({ text }) => text).join('');

export type Range = [start: number, end: number];

export function painted(spans: Span[], palette: Palette, outer: Tone[] = []): string {
  const paint = ({ text, tones }: Span): string =>
    [...outer, ...tones].reduceRight((inner, tone) => palette[tone](inner), text);
  return spans.map(paint).join('');
}

/** The spans of each range. The ranges are in order, and do not overlap. */
function sliced(spans: Span[], ranges: Range[]): Span[][] {
  let span = 0;
  let spanStart = 0;
  return ranges.map(([start, end]) => {
    const parts: Span[] = [];
    for (let current = spans[span]; current && spanStart < end; current = spans[++span]) {
      const text = current.text.slice(Math.max(0, start - spanStart), end - spanStart);
      if (text) parts.push({ text, tones: current.tones });
      if (spanStart + current.text.length > end) break;
      spanStart += current.text.length;
    }
    return parts;
  });
}

/** Gives each range this tone in place of its own. */
export function marked(spans: Span[], ranges: Range[], tone: Tone): Span[] {
  if (ranges.length === 0) return spans;
  const edges = [0, ...ranges.flat(), Infinity];
  const stretches = edges.slice(1).map((end, index): Range => [edges[index]!, end]);
  return sliced(spans, stretches).flatMap((parts, index) =>
    index % 2 ? [{ text: plainOf(parts), tones: [tone] }] : parts,
  );
}

/** For `revealed` text: makes the stand-ins for hidden characters stand out. */
export function withHiddenMarked(spans: Span[]): Span[] {
  const found = [...plainOf(spans).matchAll(/(?:[\u2400-\u241f]|‹U\+[0-9A-F]+›)+/g)];
  const ranges = found.map(({ 0: text, index }): Range => [index, index + text.length]);
  return marked(spans, ranges, 'mark');
}

/** One row of at most `columns`, which ends in an ellipsis when something is left out. */
export function cutSpans(spans: Span[], columns: number, palette: Palette): string {
  const text = plainOf(spans);
  const cut = cutToWidth(text, columns);
  if (cut === text) return painted(spans, palette);
  return cut && `${painted(sliced(spans, [[0, cut.length - 1]])[0]!, palette)}…`;
}

/** Wraps at spaces and between wide characters, and within a word only when no row could hold it. */
export function wrapSpans(spans: Span[], columns: number, palette: Palette, outer: Tone[] = []): string[] {
  return sliced(spans, rowRanges(plainOf(spans), columns)).map((row) => painted(row, palette, outer));
}

/**
 * Wraps a line of code and drops nothing, not even a space. Further rows keep the line's indentation, or start after
 * `hang` columns. A diff's sign counts as indentation.
 */
export function wrapCode(spans: Span[], columns: number, palette: Palette, hang?: number): string[] {
  const text = plainOf(spans);
  if (widthOf(text) <= columns) return [painted(spans, palette)];
  const lead = /^[-+]? */.exec(text)![0].length;
  const indent = Math.min(hang ?? lead, Math.floor(columns / 2));
  const ranges: Range[] = [];
  let start = 0;
  let used = 0;
  let word = { start: 0, usedBefore: 0 };
  eachCharacter(text, (index, width) => {
    if (index > lead && text[index - 1] === ' ' && text[index] !== ' ') word = { start: index, usedBefore: used };
    while (used + width > columns && index > start) {
      // A word moves down whole, unless that would leave half of the row empty.
      const cut = word.start > start && word.usedBefore > columns / 2 ? word : { start: index, usedBefore: used };
      ranges.push([start, cut.start]);
      start = cut.start;
      used += indent - cut.usedBefore;
    }
    used += width;
  });
  return sliced(spans, [...ranges, [start, text.length]]).map(
    (row, index) => ' '.repeat(index ? indent : 0) + painted(row, palette),
  );
}

/** The range of text on each row. The spaces at a line break belong to neither row. */
function rowRanges(text: string, columns: number): Range[] {
  const ranges: Range[] = [];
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
