import type { Palette, Tone } from '../../render/palette.ts';
import { piecesOf } from '../../render/rows.ts';
import { withHiddenMarked, wrapCode, type Span } from '../../render/spans.ts';
import { codeColours, diffColours, type Colours } from '../../render/syntax.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { permissionParts, type Permission } from '../../text/permission-parts.ts';
import { revealed } from '../../text/safe-text.ts';
import { widthOf } from '../../text/width.ts';

/** One line of a seat's request. `text` is untrusted and unchanged. `lead` is a prefix that the room writes. */
export interface DialogLine {
  lead: string;
  text: string;
  tone: Tone;
  leadTone?: Tone;
  /** This line continues the previous one. */
  continues?: boolean;
  /** For code: `text` with syntax colours, and with hidden characters made visible. */
  spans?: () => Span[];
}

/** Lines after the first are indented under `lead`, so that none of them can pass for another field. */
export function linesOf(lead: string, text: string, tone: Tone, colours?: Colours): DialogLine[] {
  const lines: DialogLine[] = [];
  const indent = ' '.repeat(widthOf(lead));
  for (const [number, line] of text.split('\n').entries()) {
    const pieces = piecesOf(line);
    const spans = colours && pieces.length === 1 ? () => colours(number) : undefined;
    for (const [index, piece] of pieces.entries())
      lines.push({ lead: lines.length === 0 ? lead : indent, text: piece, tone, continues: index > 0, spans });
  }
  return lines;
}

/** The dialog never dims text: what looks like a comment or a heading may still be run or written. */
const isFaint = (tone: Tone): boolean => tone === 'comment' || tone === 'quiet';

/** With `markWraps`, a wrapped row starts with `↳`. In a command, a wrap must not be mistaken for a line feed. */
export function scrollableOf(lines: DialogLine[], columns: number, palette: Palette, markWraps: boolean): Scrollable {
  const cache = new Map<number, string[]>();

  function rowsOf({ lead, text, tone, leadTone = 'quiet', continues, spans }: DialogLine): string[] {
    const indent = widthOf(lead);
    const wrapped = (markWraps ? '↳ ' : '').padStart(indent);
    const toned = (spans?.() ?? [{ text: revealed(text), tones: [] }]).map((span): Span => ({
      text: span.text,
      tones: [tone, ...span.tones.filter((each) => !isFaint(each))],
    }));
    // Wrapped rows get no extra indentation, because a space in a command is significant.
    return wrapCode(withHiddenMarked(toned), columns - indent, palette, 0).map((row, index) => {
      const start = index > 0 || continues ? palette.quiet(wrapped) : palette[leadTone](lead);
      return start + row;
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

const tones = { subject: 'strong', folder: 'quiet', field: 'plain', diff: 'plain' } as const;

export function permissionLines(ask: Permission, taskFolder: string): DialogLine[] {
  const { action } = ask;
  return permissionParts(ask, taskFolder).flatMap(({ role, mark, text }) => {
    if (role === 'diff' && action.type === 'edit') {
      const diff = withoutHeading(text, ask);
      return linesOf(mark, diff, tones.diff, diffColours(diff.split('\n'), action.paths[0], revealed));
    }
    const isCommand = role === 'subject' && action.type === 'command';
    return linesOf(mark, text, tones[role], isCommand ? codeColours(text.split('\n'), 'bash', revealed) : undefined);
  });
}

/**
 * Drops the `---`/`+++` lines of a one-file diff. The file is already named above it, and a small dialog needs the
 * rows.
 */
function withoutHeading(diff: string, { action }: Permission): string {
  const [path, ...others] = action.type === 'edit' ? action.paths : [];
  const heading = `--- ${path}\n+++ ${path}\n`;
  return others.length === 0 && diff.startsWith(`${heading}@@`) ? diff.slice(heading.length) : diff;
}
