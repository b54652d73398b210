// Blocks are read a line at a time, so that a stream's last line can be drawn without parsing all before it.
import { longestPiece, pieceEnd } from '../rows.ts';

export interface Fence {
  marks: string;
  indent: number;
  isDiff: boolean;
}

/** What the lines before have left open. */
export interface Block {
  fence?: Fence;
  inList?: boolean;
  /** This is a further piece of a line that is too long. */
  inLine?: boolean;
}

/** It is replaced and never changed, so that its rows can be cached by it. */
export interface Line {
  text: string;
  block: Block;
}

export const atStart: Block = {};
const inList: Block = { inList: true };
export const listItem = /^(\s*)([-*+•]|\d{1,9}[.)]) +/;

/** The fence that a line opens, and the words after its marks. */
export function fenceIn(text: string): (Fence & { info: string }) | undefined {
  const [lead, indent = '', marks] = /^(\s*)(`{3,}|~{3,})/.exec(text) ?? [];
  if (!lead || !marks) return undefined;
  const info = text.slice(lead.length).trim();
  if (marks.startsWith('`') && info.includes('`')) return undefined;
  return { marks, indent: indent.length, info, isDiff: /^(u?diff|patch)\b/i.test(info) };
}

export function closes(fence: Fence, text: string): boolean {
  const found = fenceIn(text);
  return !!found && found.info === '' && found.marks.startsWith(fence.marks) && found.indent < fence.indent + 4;
}

/** What is open after a line. `goesOn` when it is a piece, and not the last. */
export function blockAfter({ text, block }: Line, goesOn: boolean): Block {
  const after = block.inLine ? { ...block, inLine: false } : afterStart(text, block);
  return goesOn ? { ...after, inLine: true } : after;
}

function afterStart(text: string, block: Block): Block {
  if (text.trim() === '') return block;
  if (block.fence) return closes(block.fence, text) ? { inList: block.inList } : block;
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
