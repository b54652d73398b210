import { widthOf } from '../../text/width.ts';
import type { Palette, Tone } from '../palette.ts';
import { readable, wrapExactly } from '../rows.ts';
import { wrapCode, wrapSpans, type Span } from '../spans.ts';
import { inlineLines } from './inline.ts';
import { fenceIn, fenceOf, listItem, type Fence, type Line } from './lines.ts';

/** A line inside a fence, in its colours. */
export function codeRows({ block }: Line, spans: Span[], columns: number, palette: Palette): string[] {
  const margin = marginOf(block.fence!, columns, palette);
  return wrapCode(spans, columns - widthOf(margin) - 2, palette).map((row) => `${margin}${palette.border('│')} ${row}`);
}

/** Any line that is not part of a table or of fenced code. */
export function lineRows({ text, block }: Line, columns: number, palette: Palette): string[] {
  const closed = fenceOf({ text, block });
  if (closed) return [marginOf(closed, columns, palette) + palette.border('└')];
  const line = readable(text);
  if (block.inLine) return inlineRows(line, columns, palette);
  const fence = fenceIn(text);
  if (fence) {
    const margin = marginOf(fence, columns, palette);
    return wrapExactly(readable(fence.info), columns - widthOf(margin) - 2).map((row, index) => {
      const lead = index ? margin : marginOf(fence, columns, palette, bulleted(fence.item));
      return lead + palette.border(index ? '│' : '┌') + palette.quiet(row && ` ${row}`);
    });
  }
  const isIndentedCode = line.startsWith('    ') && !block.inList && !listItem.test(line);
  return isIndentedCode ? wrapCode([{ text: line, tones: [] }], columns, palette) : proseRows(line, columns, palette);
}

function marginOf({ quotes, indent }: Fence, columns: number, palette: Palette, item = ''): string {
  const most = Math.floor(columns / 4);
  const bars = Math.min(quotes, Math.floor(most / 2));
  const width = Math.min(indent, most - 2 * bars);
  const shown = item.length <= width ? item : '';
  return `${palette.border('▎')} `.repeat(bars) + ' '.repeat(width - shown.length) + palette.quiet(shown);
}

/** A `+` marker is kept, because it may belong to a diff. */
const bulleted = (marker: string): string => marker.replace(/[-*]/, '•');

function inlineRows(text: string, columns: number, palette: Palette, tones?: Tone[]): string[] {
  return inlineLines(text, palette).flatMap((spans) => wrapSpans(spans, columns, palette, tones));
}

function proseRows(line: string, columns: number, palette: Palette): string[] {
  let rest = line;
  let first = '';
  let hanging = '';
  // Quotes and lists nest only while they leave half of the row for the text.
  for (let lead = leadOf(rest, palette); lead && !isRule(rest); lead = leadOf(rest, palette)) {
    if (widthOf(first + lead.first) > columns / 2) break;
    first += lead.first;
    hanging += lead.hanging;
    rest = rest.slice(lead.length);
  }
  const room = columns - widthOf(first);
  if (isRule(rest)) return [first + palette.border('─'.repeat(room))];
  if (/^={3,} *$/.test(rest)) return [first + palette.border('═'.repeat(room))];
  const [words, ...tones] = wordsOf(rest);
  return inlineRows(words, room, palette, tones).map((row, index) => (index ? hanging : first) + row);
}

/** Strips the markup of a heading, an alert or a `<details>` block. Returns the text, and any tone that replaces it. */
function wordsOf(text: string): [string, ...Tone[]] {
  const [marks] = /^#{1,6} +(?=\S)/.exec(text) ?? [];
  if (marks)
    return [text.slice(marks.length).replace(/ #{2,6} *$/, ''), marks.startsWith('###') ? 'strong' : 'heading'];
  const [, alert] = /^\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\] *$/i.exec(text) ?? [];
  // A `<details>` block is always shown open, so nothing is hidden.
  return alert ? [alert, 'strong'] : [text.replace(/^<\/?details(?: open)?> *(?=<summary>|$)/, '')];
}

function isRule(text: string): boolean {
  return /^ {0,3}([-*_])(?: *\1){2,} *$/.test(text);
}

/** A line's list marker, quote mark or indent, as drawn on its first row and on its wrapped rows. */
function leadOf(text: string, palette: Palette): { length: number; first: string; hanging: string } | undefined {
  const [item, indent = '', marker = ''] = listItem.exec(text) ?? [];
  if (item) {
    const [box = '', tick] = /^\[([ xX])\](?: +|$)/.exec(text.slice(item.length)) ?? [];
    // A task's box takes the place of a bullet, and follows a number.
    const marks = box && /[-*•]/.test(marker) ? [] : [palette.quiet(bulleted(marker))];
    if (box) marks.push(tick === ' ' ? '☐' : palette.good('✓'));
    const first = `${indent}${marks.join(' ')} `;
    return { length: item.length + box.length, first, hanging: ' '.repeat(widthOf(first)) };
  }
  const [lead] = /^ +|^>(?: |$|(?=>))/.exec(text) ?? [];
  if (!lead) return undefined;
  const drawn = lead.startsWith('>') ? `${palette.border('▎')} ` : lead;
  return { length: lead.length, first: drawn, hanging: drawn };
}
