// jsonc-parser's own `modify` lays out the lines around an edit anew, and drops comments beside what it removes.
import { createScanner, findNodeAtLocation, parse, parseTree, type Node, type ParseError } from 'jsonc-parser';
import { checkSyntax } from '../../settings/parse-settings.ts';
import { lineEndOf, spliced, type Format, type Path } from './format.ts';

const lenient = { allowTrailingComma: true };
const endOf = ({ offset, length }: Node): number => offset + length;
const nodeAt = (text: string, path: Path): Node | undefined => findNodeAtLocation(parseTree(text, [], lenient)!, path);
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))![0];
const closingLine = (text: string, parent: Node): string => lineEndOf(text) + indentAt(text, parent.offset);

export const json: Format = {
  empty: '{}\n',
  parse(text) {
    checkSyntax(text);
    return JSON.parse(text) as unknown;
  },
  set,
  remove,
};

/** With comments and trailing commas. */
export const jsonc: Format = {
  ...json,
  parse(text) {
    const errors: ParseError[] = [];
    const data: unknown = parse(text, errors, lenient);
    if (errors[0]) throw new Error(`line ${text.slice(0, errors[0].offset).split('\n').length}: this is not JSON.`);
    return data;
  },
};

function set(text: string, path: Path, value: unknown): string {
  const old = nodeAt(text, path);
  if (old) return spliced(text, old.offset, endOf(old), JSON.stringify(value));

  const parent = nodeAt(text, path.slice(0, -1))!;
  const last = parent.children?.at(-1);
  const key = parent.type === 'object' ? `${JSON.stringify(path.at(-1))}: ` : '';
  const [lineEnd, step] = [lineEndOf(text), /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '];
  const onOwnLine = (indent: string): string =>
    `\n${key}${JSON.stringify(value, null, step)}`.replaceAll('\n', lineEnd + indent);
  // Past the comments that follow the last item, which stay beside it.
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

function remove(text: string, path: Path): string {
  const value = nodeAt(text, path)!;
  const item = value.parent!.type === 'property' ? value.parent! : value;
  const siblings = item.parent!.children!;
  const previous = siblings[siblings.indexOf(item) - 1];
  const start = text.slice(0, item.offset).trimEnd().length;
  const comma = commaAfter(text, item);
  if (comma !== undefined) return spliced(spliced(text, comma, comma + 1), start, endOf(item));
  if (!previous) {
    const closing = start === item.parent!.offset + 1 ? closingLine(text, item.parent!) : '';
    return spliced(text, start, endOf(item) + (text.startsWith(closing, endOf(item)) ? closing.length : 0));
  }
  const before = commaAfter(text, previous)!;
  return spliced(spliced(text, start, endOf(item)), before, before + 1);
}

function commaAfter(text: string, item: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(item));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
