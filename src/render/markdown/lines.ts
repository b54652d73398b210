// Blocks are read a line at a time, so that a stream's last line can be drawn without parsing all before it.
import { longestPiece, pieceEnd } from '../rows.ts';

export interface Fence {
  marks: string;
  /** How many block quotes enclose the fence. `indent` is measured from the last `>`. */
  quotes: number;
  indent: number;
  language: string;
  isDiff: boolean;
}

/** What the lines before have left open. */
export interface Block {
  fence?: Fence;
  inList?: boolean;
  /** This line continues a line that was too long and was split into pieces. */
  inLine?: boolean;
}

/** Immutable, so that it can be the cache key for its rows. */
export interface Line {
  text: string;
  block: Block;
}

export const atStart: Block = {};
const inList: Block = { inList: true };
export const listItem = /^(\s*)([-*+•]|\d{1,9}[.)]) +/;

const quoteMark = / {0,8}> ?/y;
const deepestQuote = 8;

/** Strips up to `most` leading `>` marks, and counts them. */
function unquoted(text: string, most: number): { rest: string; quotes: number } {
  let [end, quotes] = [0, 0];
  for (quoteMark.lastIndex = 0; quotes < most && quoteMark.test(text); quotes++) end = quoteMark.lastIndex;
  return { rest: text.slice(end), quotes };
}

/** The fence that a line opens, the list marker before its marks, and the words after them. */
export function fenceIn(text: string, mostQuotes = deepestQuote): (Fence & { item: string; info: string }) | undefined {
  if (!text.includes('```') && !text.includes('~~~')) return undefined;
  const { rest, quotes } = unquoted(text, mostQuotes);
  const [lead, item = '', marks] = /^\s*((?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})/.exec(rest) ?? [];
  if (!lead || !marks) return undefined;
  const info = rest.slice(lead.length).trim();
  if (marks.startsWith('`') && info.includes('`')) return undefined;
  // Models write `ts`, `ts title="a"`, `ts:src/a.ts`, `rust,ignore`, `src/a.ts` and `12:20:src/a.ts`.
  const language = /^(?:\d+:\d+:)?([^\s:,{]*)/.exec(info)![1]!;
  const isDiff = /^(u?diff|patch)\b/i.test(info);
  return { marks, quotes, indent: lead.length - marks.length, language, isDiff, item, info };
}

/** The fence that a line is in. A fence inside a quote ends with the quote. */
export function fenceOf({ text, block: { fence, inLine } }: Line): Fence | undefined {
  return !fence?.quotes || inLine || unquoted(text, fence.quotes).quotes === fence.quotes ? fence : undefined;
}

export function closes(fence: Fence, text: string): boolean {
  const found = fenceIn(text, fence.quotes);
  return found?.info === '' && !found.item && found.marks.startsWith(fence.marks) && found.indent < fence.indent + 4;
}

/** A fenced line, without the quote marks and list indentation in front of it. */
export function codeOf({ text, block: { fence, inLine } }: Line): string {
  if (!fence || inLine) return text;
  const { rest } = unquoted(text, fence.quotes);
  return rest.slice(Math.min(fence.indent, rest.search(/\S|$/)));
}

/** The block state after a line. `goesOn` is set if the line is a piece of a longer line, and not its last. */
export function blockAfter({ text, block }: Line, goesOn: boolean): Block {
  const after = block.inLine ? { ...block, inLine: false } : afterStart(text, block);
  return goesOn ? { ...after, inLine: true } : after;
}

function afterStart(text: string, block: Block): Block {
  const open = fenceOf({ text, block });
  if (open) return closes(open, text) ? { inList: block.inList } : block;
  if (text.trim() === '') return block.fence ? atStart : block;
  const staysInList = listItem.test(text) || (block.inList && /^\s/.test(text));
  const fence = fenceIn(text);
  if (fence) return { fence, inList: staysInList };
  return staysInList ? inList : atStart;
}

/** The line or piece that starts at `start`: where it ends, and where the next one starts. */
export function extentAt(text: string, start: number): { end: number; next: number } {
  const ahead = text.slice(start, start + longestPiece + 1);
  const feed = ahead.indexOf('\n');
  if (feed < 0 && ahead.length > longestPiece) {
    const end = start + pieceEnd(ahead);
    return { end, next: end };
  }
  const end = start + (feed < 0 ? ahead.length : feed);
  return { end, next: end + 1 };
}
