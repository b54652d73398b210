import { widthOf } from '../../text/width.ts';
import type { Palette, Tone } from '../palette.ts';
import { diffTone, readable, wrapExactly } from '../rows.ts';
import { wrapSpans } from '../spans.ts';
import { inlineSpans } from './inline.ts';
import { closes, fenceIn, listItem, type Fence, type Line } from './lines.ts';

/** Any line but one of a table. */
export function lineRows({ text, block }: Line, columns: number, palette: Palette): string[] {
  if (block.fence) {
    const isEnd = !block.inLine && closes(block.fence, text);
    const margin = marginOf(block.fence, columns);
    if (isEnd) return [margin + palette.border('└')];
    const code = readable(text.slice(Math.min(block.fence.indent, block.inLine ? 0 : text.search(/\S|$/))));
    const tone = block.fence.isDiff && !block.inLine ? diffTone(code) : 'plain';
    return wrapExactly(code, columns - margin.length - 2).map(
      (row) => `${margin}${palette.border('│')} ${palette[tone](row)}`,
    );
  }
  const line = readable(text);
  if (block.inLine) return wrapSpans(inlineSpans(line, palette), columns, palette);
  const fence = fenceIn(text);
  if (fence) {
    const margin = marginOf(fence, columns);
    return wrapExactly(readable(fence.info), columns - margin.length - 2).map(
      (row, index) => margin + palette.border(index ? '│' : '┌') + palette.quiet(row && ` ${row}`),
    );
  }
  const isIndentedCode = line.startsWith('    ') && !block.inList && !listItem.test(line);
  return isIndentedCode ? wrapExactly(line, columns) : proseRows(line, columns, palette);
}

function marginOf({ indent }: Fence, columns: number): string {
  return ' '.repeat(Math.min(indent, Math.floor(columns / 4)));
}

function proseRows(line: string, columns: number, palette: Palette): string[] {
  let rest = line;
  let first = '';
  let hanging = '';
  // Quotes and lists nest, for as long as they leave half of the row to the words.
  for (let lead = leadOf(rest, palette); lead && !isRule(rest); lead = leadOf(rest, palette)) {
    if (widthOf(first + lead.first) > columns / 2) break;
    first += lead.first;
    hanging += lead.hanging;
    rest = rest.slice(lead.length);
  }
  const room = columns - widthOf(first);
  if (isRule(rest)) return [first + palette.border('─'.repeat(room))];
  const [marks = ''] = /^#{1,6} +(?=\S)/.exec(rest) ?? [];
  const tones: Tone[] = marks ? [marks.startsWith('###') ? 'strong' : 'heading'] : [];
  return wrapSpans(inlineSpans(rest.slice(marks.length), palette), room, palette, tones).map(
    (row, index) => (index ? hanging : first) + row,
  );
}

function isRule(text: string): boolean {
  return /^ {0,3}([-*_])(?: *\1){2,} *$/.test(text);
}

/** What a line starts with, as drawn on its first row and on the others. */
function leadOf(text: string, palette: Palette): { length: number; first: string; hanging: string } | undefined {
  const [item, indent = '', marker = ''] = listItem.exec(text) ?? [];
  if (item) {
    // A plus stays, as it may be a diff's.
    const first = `${indent}${palette.quiet(/[-*]/.test(marker) ? '•' : marker)} `;
    return { length: item.length, first, hanging: ' '.repeat(indent.length + marker.length + 1) };
  }
  const [lead] = /^ +|^>(?: |$|(?=>))/.exec(text) ?? [];
  if (!lead) return undefined;
  const drawn = lead.startsWith('>') ? `${palette.border('▎')} ` : lead;
  return { length: lead.length, first: drawn, hanging: drawn };
}
