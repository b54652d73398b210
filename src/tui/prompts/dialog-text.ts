import type { Palette, Tone } from '../../render/palette.ts';
import { diffTone, piecesOf, styleRevealed, wrapExactly } from '../../render/rows.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { permissionParts, type Permission } from '../../text/permission-parts.ts';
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

/** Lines after the first are indented under `lead`, so that none of them can pass for another field. */
export function linesOf(lead: string, text: string, tone: Tone | ((line: string) => Tone)): DialogLine[] {
  const lines: DialogLine[] = [];
  const indent = ' '.repeat(widthOf(lead));
  for (const line of text.split('\n')) {
    const lineTone = typeof tone === 'string' ? tone : tone(line);
    for (const [index, piece] of piecesOf(line).entries())
      lines.push({ lead: lines.length === 0 ? lead : indent, text: piece, tone: lineTone, continues: index > 0 });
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
      const start = index > 0 || continues ? palette.quiet(wrapped) : palette[leadTone](lead);
      return start + styleRevealed(row, tone, palette);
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

const tones = { subject: 'strong', folder: 'quiet', field: 'plain', diff: diffTone } as const;

export function permissionLines(ask: Permission, taskFolder: string): DialogLine[] {
  return permissionParts(ask, taskFolder).flatMap(({ role, mark, text }) =>
    linesOf(mark, role === 'diff' ? withoutHeading(text, ask) : text, tones[role]),
  );
}

/** The one file of an edit is named above its diff, and a low dialog needs the rows. */
function withoutHeading(diff: string, { action }: Permission): string {
  const [path, ...others] = action.type === 'edit' ? action.paths : [];
  const heading = `--- ${path}\n+++ ${path}\n`;
  return others.length === 0 && diff.startsWith(`${heading}@@`) ? diff.slice(heading.length) : diff;
}
