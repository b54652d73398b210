// Edits JSON in place, and leaves every byte outside the edited path unchanged. jsonc-parser's own `modify` reformats
// the lines around an edit, and drops the comments next to a removed item.
import { createScanner, findNodeAtLocation, parseTree, visit, type Node } from 'jsonc-parser';

export type Path = (string | number)[];

export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

export const spliced = (text: string, start: number, end: number, put = ''): string =>
  text.slice(0, start) + put + text.slice(end);

export function nodeAt(text: string, path: Path): Node | undefined {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, path);
}

const endOf = ({ offset, length }: Node): number => offset + length;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))![0];
const closingLine = (text: string, parent: Node): string => lineEndOf(text) + indentAt(text, parent.offset);

/** The parent of `path` must exist. An index past the end of a list appends. */
export function setJson(text: string, path: Path, value: unknown): string {
  const old = nodeAt(text, path);
  if (old) return spliced(text, old.offset, endOf(old), JSON.stringify(value));

  const parent = nodeAt(text, path.slice(0, -1))!;
  const last = parent.children?.at(-1);
  const key = parent.type === 'object' ? `${JSON.stringify(path.at(-1))}: ` : '';
  const [lineEnd, step] = [lineEndOf(text), /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '];
  const onOwnLine = (indent: string): string =>
    `\n${key}${JSON.stringify(value, null, step)}`.replaceAll('\n', lineEnd + indent);
  // Insert after any comments that follow the last item, so that they stay next to that item.
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length;
  if (!last) {
    const closing = at === parent.offset + 1 ? closingLine(text, parent) : '';
    return spliced(text, at, at, onOwnLine(indentAt(text, parent.offset) + step) + closing);
  }

  const isOneLine = !text.slice(parent.offset, endOf(parent)).includes('\n');
  const item = isOneLine ? ` ${key}${JSON.stringify(value)}` : onOwnLine(indentAt(text, last.offset));
  if (commaAfter(text, last) !== undefined) return spliced(text, at, at, `${item},`);
  return spliced(spliced(text, at, at, item), endOf(last), endOf(last), ',');
}

export function removeJson(text: string, path: Path): string {
  const value = nodeAt(text, path)!;
  const item = value.parent!.type === 'property' ? value.parent! : value;
  const siblings = item.parent!.children!;
  const previous = siblings[siblings.indexOf(item) - 1];
  const comma = commaAfter(text, item);
  if (comma !== undefined) return without(spliced(text, comma, comma + 1), item);
  if (previous) {
    const before = commaAfter(text, previous)!;
    return spliced(without(text, item), before, before + 1);
  }
  const [rest, inside, closing] = [without(text, item), item.parent!.offset + 1, closingLine(text, item.parent!)];
  const isEmptyNow = rest.startsWith(closing, inside) && /^\s*[}\]]/.test(rest.slice(inside));
  return isEmptyNow ? spliced(rest, inside, inside + closing.length) : rest;
}

/**
 * Removes an item and the line break before it. Keeps the line break if the rest of the item's line is a comment, or
 * would become part of one.
 */
function without(text: string, item: Node): string {
  const start = text.slice(0, item.offset).trimEnd().length;
  const [, gap = '', next = ''] = /^([ \t]*)(\S?)/.exec(text.slice(endOf(item)))!;
  let followsComment = false;
  visit(text, { onComment: (offset, length) => void (followsComment ||= offset < start && start <= offset + length) });
  const keepsLine = next === '/' || (next !== '' && followsComment);
  return keepsLine ? spliced(text, item.offset, endOf(item) + gap.length) : spliced(text, start, endOf(item));
}

function commaAfter(text: string, item: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(item));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
