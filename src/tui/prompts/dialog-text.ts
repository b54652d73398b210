import type { Palette, Tone } from '../../render/palette.ts';
import { longestPiece, pieceEnd, wrapExactly } from '../../render/rows.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { revealed } from '../../text/safe-text.ts';
import { widthOf } from '../../text/width.ts';

/** One line of what a seat asks. `text` is untrusted and unchanged. `lead` is the room's own. */
export interface DialogLine {
  lead: string;
  text: string;
  tone: Tone;
  leadTone?: Tone;
  /** The line before goes on here. */
  continues?: boolean;
}

const marks = /([\u2400-\u241f]|‹U\+[0-9A-F]+›)/;

/** Lines after the first are indented under `lead`, so that none of them can pass for another field. */
export function linesOf(lead: string, text: string, tone: Tone | ((line: string) => Tone)): DialogLine[] {
  const lines: DialogLine[] = [];
  const indent = ' '.repeat(widthOf(lead));
  for (let rest of text.split('\n')) {
    const lineTone = typeof tone === 'string' ? tone : tone(rest);
    let continues = false;
    do {
      const end = rest.length > longestPiece ? pieceEnd(rest) : rest.length;
      lines.push({ lead: lines.length === 0 ? lead : indent, text: rest.slice(0, end), tone: lineTone, continues });
      rest = rest.slice(end);
      continues = true;
    } while (rest !== '');
  }
  return lines;
}

/** With `markWraps`, a row that only goes on from the one above says so: in a command, a line feed has a meaning. */
export function scrollableOf(lines: DialogLine[], columns: number, palette: Palette, markWraps: boolean): Scrollable {
  const cache = new Map<number, string[]>();

  function rowsOf({ lead, text, tone, leadTone = 'quiet', continues }: DialogLine): string[] {
    const indent = widthOf(lead);
    const wrapped = (markWraps ? '↳ ' : '').padStart(indent);
    return wrapExactly(revealed(text), columns - indent).map((row, index) => {
      const parts = row.split(marks).map((part, position) => palette[position % 2 ? 'mark' : tone](part));
      return (index > 0 || continues ? palette.quiet(wrapped) : palette[leadTone](lead)) + parts.join('');
    });
  }

  return {
    first: 0,
    end: lines.length,
    rowsOf(item) {
      const line = lines[item];
      const rows = cache.get(item) ?? (line ? rowsOf(line) : []);
      cache.set(item, rows);
      return rows;
    },
  };
}
