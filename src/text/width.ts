import stringWidth from 'string-width';

/** Created on first use, because that takes a tenth of a command's start-up time. */
let segmenter: Intl.Segmenter | undefined;
/** The segmenter takes quadratic time, so it gets the text in windows of this length. */
const windowLength = 512;
/** ASCII, Latin letters and the room's own lines and marks: one column each, in every terminal. */
export const narrow = ' -~\\u00a1-\\u00ac\\u00ae-\\u024f\\u2010-\\u2027‹›←-↓↳\\u2500-\\u25cf✓✗';
/** Chinese and Japanese letters and their punctuation: two columns each. */
const wide = '\\u3000-\\u3029\\u3041-\\u3096\\u30a1-\\u30ff\\u4e00-\\u9fff\\uff01-\\uff60';
const notNarrow = new RegExp(`[^${narrow}]`);
const notCommon = new RegExp(`[^${narrow}${wide}]`);
const styles = /\x1b\[[\d;]*m/g;

/** A row without its colours. */
export function unstyled(row: string): string {
  return row.replace(styles, '');
}

/** Terminal columns: CJK and emoji take two. */
export function widthOf(text: string): number {
  const plain = unstyled(text);
  if (!notNarrow.test(plain)) return plain.length;
  if (plain.length <= windowLength && notCommon.test(plain)) return stringWidth(plain);
  let width = 0;
  eachCharacter(plain, (_, columns) => void (width += columns));
  return width;
}

/** Visits each grapheme until `visit` returns `false`. Segmenting is slow, so common text skips it. */
export function eachCharacter(text: string, visit: (index: number, columns: number) => boolean | void): void {
  if (notCommon.test(text)) {
    for (const { segment, index } of segmentsOf(text))
      if (visit(index, notNarrow.test(segment) ? stringWidth(segment) : segment.length) === false) return;
    return;
  }
  for (let index = 0; index < text.length; index++)
    if (visit(index, text.charCodeAt(index) < 0x3000 ? 1 : 2) === false) return;
}

interface Grapheme {
  segment: string;
  index: number;
}

/** The build also gives this to Ink and its libraries, in place of their own segmenters. */
export function graphemesOf(text: string): Iterable<Grapheme> {
  if (notCommon.test(unstyled(text))) return (segmenter ??= new Intl.Segmenter()).segment(text);
  return text.split('').map((segment, index) => ({ segment, index }));
}

function* segmentsOf(text: string): Generator<Grapheme> {
  for (let at = 0; at < text.length;) {
    const found = [...graphemesOf(text.slice(at, at + windowLength))];
    // Leave the last two segments for the next window. The last may continue there, and a surrogate pair that was cut
    // in two may belong to the segment before it.
    const whole = at + windowLength < text.length ? found.slice(0, Math.max(1, found.length - 2)) : found;
    for (const { segment } of whole) {
      yield { segment, index: at };
      at += segment.length;
    }
  }
}

/** Cuts one line of safe text to `columns`, ending in an ellipsis when something is left out. */
export function cutToWidth(text: string, columns: number): string {
  let used = 0;
  let roomForEllipsis = 0;
  eachCharacter(text, (index, width) => {
    if (used < columns) roomForEllipsis = index;
    used += width;
    return used <= columns;
  });
  if (used <= columns || text === '') return text;
  return columns > 0 ? `${text.slice(0, roomForEllipsis)}…` : '';
}

/** Cuts or pads one line of safe text to exactly `columns`. */
export function fitToWidth(text: string, columns: number): string {
  const cut = cutToWidth(text, columns);
  return cut + ' '.repeat(Math.max(0, columns - widthOf(cut)));
}
