// A Markdown parser ends a table or a list at the first malformed line, and would drop the entries after it.
// So settings are read line by line.
import { fault } from './faults.ts';
import { blocksOf, linesOf, spanOf } from './markdown.ts';
import type { Source } from './project-files.ts';

export interface TypedLine {
  /** From 0. */
  at: number;
  /** As it stands in the file, with its ending. */
  typed: string;
  /** With spaces in place of comments, so that positions in it are positions in `typed`. */
  shown: string;
  /** The line is in a fenced code block. */
  isCode: boolean;
  /** The line that opens the comment or code block that this line is in, if nothing closes it. */
  unclosedAt?: number;
}

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

export function typedLines(text: string): TypedLine[] {
  const lines = linesOf(text).map((typed, at): TypedLine => ({ at, typed, shown: typed, isCode: false }));
  for (const token of blocksOf(text)) {
    const isFence = token.type === 'fence';
    if (!isFence && !(token.type === 'html_block' && token.content.trimStart().startsWith('<!--'))) continue;
    const block = lines.slice(...spanOf(token));
    const last = block.at(-1);
    if (!last) continue;
    const isClosed = isFence ? block.length > 1 && last.typed.includes(token.markup) : last.typed.includes('-->');
    for (const line of block) {
      line.isCode = isFence;
      if (!isClosed) line.unclosedAt = block[0]!.at;
      const isEdge = line === block[0] || (isClosed && line === last);
      if (isFence && !isEdge) continue;
      const end = !isFence && isClosed && line === last ? line.typed.indexOf('-->') + 3 : line.typed.length;
      line.shown = blank(line.typed.slice(0, end)) + line.typed.slice(end);
    }
  }
  for (const line of lines)
    line.shown = line.shown.replace(/<!--[^]*?(-->|$)/g, (found, end: string) => (end ? blank(found) : found));
  return lines;
}

/** Refuses a comment that is never closed, because it would hide the rest of the file. */
export function closedLines({ path, text }: Source): TypedLine[] {
  const lines = typedLines(text);
  const hidden = lines.find(({ at, unclosedAt = at, isCode, typed }) => !isCode && at > unclosedAt && typed.trim());
  if (hidden)
    throw fault(
      path,
      hidden.unclosedAt! + 1,
      'this comment is never closed, and hides the rest.',
      'End it with "-->".',
    );
  return lines;
}

const bullet =
  /^[\s>]*(?:(?:[*+]\s|[-\u2022\u00b7\u25cf\u25cb\u25aa\u25e6\u2023\u30fb\u2013\u2014\uff0d]|\d{1,3}(?:[.)]\s|\u3001))\s*(?:\[[ x]\]\s+)?)?/i;

/** Splits off a line's indent, its quote marks and any kind of bullet or number. */
export function splitBullet(line: string): { opening: string; text: string; isItem: boolean } {
  const opening = bullet.exec(line)![0];
  return { opening, text: line.slice(opening.length).trimEnd(), isItem: /[^\s>]/.test(opening) };
}

/** A heading at any indent, with or without a space after its `#`. */
export function splitHeading(line: string): { level: number; text: string } | undefined {
  const [opening, marks] = /^\s*([#\uff03]{1,6})\s*/.exec(line) ?? [];
  if (opening === undefined || marks === undefined) return undefined;
  const text = line.slice(opening.length).trimEnd();
  return { level: marks.length, text: text.replace(/\s#{1,6}$/, '').trimEnd() };
}
