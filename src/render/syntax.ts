// Syntax colours for a block of code or a diff. Draw the spans with `painted`, `cutSpans` or `wrapCode` from spans.ts.
import { highlighted } from './highlighter.ts';
import { readable } from './rows.ts';
import { marked, type Range, type Span } from './spans.ts';
import { changedWords } from './word-marks.ts';

/** The spans of a line, by its index. Only the page of lines around it is coloured, once, when it is first asked for. */
export type Colours = (line: number) => Span[];

/** Makes one untrusted line safe. */
type Show = (line: string) => string;

const page = { lines: 200, characters: 16_000 };
/** A longer line is data or minified, and stays plain. */
const longestLine = 2000;
/** In a longer run of changed lines, the remaining lines get no word marks. */
const longestRun = 200;

/** `language` is a name such as `ts` or `python`, or a file's path. Code in an unknown language stays plain. */
export function codeColours(lines: readonly string[], language: string, show: Show = readable): Colours {
  const starts = pageStarts(lines);
  const pages = new Map<number, Span[][]>();

  function colour(index: number): Span[][] {
    const own = lines.slice(starts[index], starts[index + 1]);
    const texts = own.map((line) => (line.length > longestLine ? '' : show(line)));
    return highlighted(texts, language) ?? [];
  }

  return (line) => {
    const text = lines[line] ?? '';
    if (text === '') return [];
    if (text.length > longestLine) return [{ text: show(text), tones: [] }];
    const index = starts.findLastIndex((start) => start <= line);
    if (!pages.has(index)) pages.set(index, colour(index));
    return pages.get(index)![line - starts[index]!] ?? [{ text: show(text), tones: [] }];
  };
}

/** Each page is coloured on its own, so it starts, if possible, where a comment or a string is unlikely to be open. */
function pageStarts(lines: readonly string[]): number[] {
  const starts = [0];
  let characters = 0;
  for (const [index, line] of lines.entries()) {
    const fullness = Math.max((index - starts.at(-1)!) / page.lines, characters / page.characters);
    if (fullness >= 1 || (fullness >= 0.5 && lines[index - 1] === '' && /^\S/.test(line))) {
      starts.push(index);
      characters = 0;
    }
    if (line.length <= longestLine) characters += line.length;
  }
  return starts;
}

/**
 * For the lines of a unified diff, or of a part of one. The first span of a line of code is its sign, and the words that
 * changed are marked. `path` gives the language until a heading names a file. Headings are `quiet`.
 */
export function diffColours(lines: readonly string[], path = '', show: Show = readable): Colours {
  const hunks: { start: number; end: number; path: string; colours?: Colours }[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    // A removed line can start with `-- ` too, so a heading is known by the lines after it.
    if (line.startsWith('--- ') && lines[index + 1]?.startsWith('+++ ') && /^(@@|$)/.test(lines[index + 2] ?? '')) {
      const named = lines[++index] === '+++ /dev/null' ? line : lines[index]!;
      path = named.slice('+++ '.length).replace(/"?(\t.*)?$/, '');
    } else if (/^([-+ \\]|$)/.test(line)) {
      if (hunks.at(-1)?.end === index) hunks.at(-1)!.end++;
      else hunks.push({ start: index, end: index + 1, path });
    }
  }
  return (line) => {
    const text = lines[line] ?? '';
    const hunk = hunks.findLast(({ start }) => start <= line);
    if (!hunk || line >= hunk.end || text.startsWith('\\')) return [{ text: show(text), tones: ['quiet'] }];
    hunk.colours ??= hunkColours(lines.slice(hunk.start, hunk.end), hunk.path, show);
    return hunk.colours(line - hunk.start);
  };
}

/**
 * For lines that all have a diff sign. The old and new sides are coloured separately, as their mix is not valid code.
 */
export function hunkColours(lines: string[], path: string, show: Show): Colours {
  const sides: [was: string[], is: string[]] = [[], []];
  /** For each line: its index on its side, and the run of changed lines that it is in. */
  const places: { at: number; run: Run }[] = [];
  let run: Run = { starts: [0, 0], counts: [0, 0] };
  for (const line of lines) {
    const side = line[0] === '-' ? 0 : 1;
    places.push({ at: sides[side].length, run });
    if (line[0] === '-' || line[0] === '+') {
      sides[side].push(line.slice(1));
      run.counts[side]++;
    } else if (line[0] !== '\\') {
      for (const each of sides) each.push(line.slice(1));
      run = { starts: [sides[0].length, sides[1].length], counts: [0, 0] };
    }
  }
  const colours = [codeColours(sides[0], path, show), codeColours(sides[1], path, show)] as const;
  const textsOf = ({ starts, counts }: Run, side: 0 | 1): string[] =>
    sides[side]
      .slice(starts[side], starts[side] + Math.min(counts[side], longestRun))
      .map((text) => (text.length > longestLine ? '' : show(text)));

  return (line) => {
    const sign = lines[line]!.slice(0, 1);
    const { at, run } = places[line]!;
    const side = sign === '-' ? 0 : 1;
    const code = colours[side](at);
    if (sign !== '-' && sign !== '+') return [{ text: sign, tones: [] }, ...code];
    const tone = side ? 'added' : 'removed';
    run.marks ??= run.counts.includes(0) ? [[], []] : changedWords(textsOf(run, 0), textsOf(run, 1));
    const words = marked(code, run.marks[side][at - run.starts[side]] ?? [], `${tone}_word`);
    return [
      { text: sign, tones: [tone, side ? 'good' : 'bad'] },
      ...words.map(({ text, tones }): Span => ({ text, tones: [tone, ...tones] })),
    ];
  };
}

/** Removed lines and the added lines beside them. Each pair is `[removed, added]`. */
interface Run {
  starts: [number, number];
  counts: [number, number];
  marks?: [Range[][], Range[][]];
}
