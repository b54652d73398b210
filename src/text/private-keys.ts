// A private key is found by its BEGIN or END line, because anything can appear between its lines: line numbers, file
// names, diff markers, quotes or JSON escapes.
import type { Span } from './secret-shapes.ts';

const marker = /-----(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** An escaped line break is matched too, so that its letter does not start a run. */
const base64Run = /\\[nrt]|((?:[A-Za-z\d+/=]|\\\/){1,4096})/g;
const lineEnd = /^[ "',+$]{0,4}(?:[\r\n]|\\+[rn]|-----END|$)/;
/** The longest gap between two lines of one key, in characters. */
const longestGap = 300;

/** The lines of each private key, also of a key whose start or end was cut off. */
export function privateKeySpans(text: string): Span[] {
  const markers = [...text.matchAll(marker)];
  return markers.flatMap((found, index) => {
    const [previous, next] = [markers[index - 1], markers[index + 1]];
    const isAdded = text[found.index - 1] === '+';
    if (found[1] === 'BEGIN') {
      const start = found.index + found[0].length;
      const lines = keyLines(text, [start, next?.index ?? text.length], isAdded, next?.[1] === 'END');
      const stray = lines.findIndex(([from], at) => from - (lines[at - 1]?.[1] ?? start) > longestGap);
      return joined(text, stray < 0 ? lines : lines.slice(0, stray));
    }
    if (previous?.[1] === 'BEGIN') return [];
    const lines = keyLines(text, [previous ? previous.index + previous[0].length : 0, found.index], isAdded, true);
    const stray = lines.findLastIndex(([, to], at) => (lines[at + 1]?.[0] ?? found.index) - to > longestGap);
    return joined(text, lines.slice(stray + 1));
  });
}

/** The position of a last BEGIN line that has no END line yet. */
export function openKeyStart(text: string): number | undefined {
  const last = [...text.matchAll(marker)].at(-1);
  return last?.[1] === 'BEGIN' ? last.index : undefined;
}

/** `isAdded` says that each line starts with the plus of a diff, and `isClosed` that an END line follows. */
function keyLines(text: string, [start, end]: Span, isAdded: boolean, isClosed: boolean): Span[] {
  const lines: Span[] = [];
  let shortLine: Span | undefined;
  for (const { 1: run, index } of text.slice(start, end).matchAll(base64Run)) {
    if (run === undefined || run === '+') continue;
    const span: Span = [start + index + (isAdded && run.startsWith('+') ? 1 : 0), start + index + run.length];
    const after = text.slice(span[1], span[1] + 16);
    const endsLine = lineEnd.test(after);
    const isFileName = /^(?:[:_]|[.-]\w)/.test(after);
    const looksRandom = run.length >= 60 || (run.length >= 16 && /[A-Z]/.test(run) && /[\d+/]/.test(run));
    if ((looksRandom && !isFileName) || (endsLine && lines.length > 0 && /^.{2,}=$/.test(run))) {
      lines.push(span);
      shortLine = undefined;
    } else if (endsLine && lines.length > 0) {
      if (run.length >= 16) lines.push(span);
      else shortLine ??= span;
    }
  }
  // A key's last line may look like an ordinary word, so it counts only if an END line follows.
  return isClosed && shortLine ? [...lines, shortLine].sort(([a], [b]) => a - b) : lines;
}

/** Lines with only a line break between them are hidden as one. */
function joined(text: string, lines: Span[]): Span[] {
  return lines.map(([from, to], index) => {
    const next = lines[index + 1]?.[0];
    return [from, next !== undefined && /^\r?\n$/.test(text.slice(to, next)) ? next : to];
  });
}
