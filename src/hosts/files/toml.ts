import { getStaticTOMLValue, type AST } from 'toml-eslint-parser';
import { lineEndOf, spliced } from '../../settings/json-edit.ts';
import { parseToml, tomlTree } from '../../settings/toml-syntax.ts';
import { isTable, type Format, type Path } from './format.ts';

/** A table's header, a key with its value, or an item of a list. */
interface Part {
  path: Path;
  node: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode;
}

const startsWith = (path: Path, start: Path): boolean => start.every((key, index) => path[index] === key);
const valueOf = ({ node }: Part): AST.TOMLNode => (node.type === 'TOMLKeyValue' ? node.value : node);
const endOfLine = (text: string, offset: number): number => offset + /^[^\r\n]*/.exec(text.slice(offset))![0].length;
const isOwnLine = ({ node }: Part): boolean => ['TOMLTable', 'TOMLTopLevelTable'].includes(node.parent.type);

export const toml: Format = {
  empty: '',
  parse: parseToml,
  set,
  remove,
};

function partsOf(nodes: Part['node'][], base: Path = []): Part[] {
  return nodes.flatMap((node, index) => {
    if (node.type === 'TOMLTable') return [{ path: node.resolvedKey, node }, ...partsOf(node.body, node.resolvedKey)];
    const part = { path: [...base, ...(node.type === 'TOMLKeyValue' ? getStaticTOMLValue(node.key) : [index])], node };
    return [part, ...partsOf(itemsOf(valueOf(part)) ?? [], part.path)];
  });
}

function itemsOf(node: AST.TOMLNode): Part['node'][] | undefined {
  if (node.type === 'TOMLArray') return node.elements;
  return node.type === 'TOMLInlineTable' ? node.body : undefined;
}

function set(text: string, path: Path, value: unknown): string {
  const parts = partsOf(tomlTree(text).body[0].body);
  const holder = parts.findLast((part) => startsWith(path, part.path) && part.node.type !== 'TOMLTable');
  if (holder) {
    const node = valueOf(holder);
    const rest = path.slice(holder.path.length);
    if (rest.length === 0) return spliced(text, ...node.range, inline(value));
    const item = node.type === 'TOMLArray' ? inline(value) : `${dotted(rest)} = ${inline(value)}`;
    const last = itemsOf(node)?.at(-1);
    const at = last ? last.range[1] : node.range[0] + 1;
    return spliced(text, at, at, last ? `, ${item}` : item);
  }

  // A table that already has a header or dotted keys cannot be declared again, so new keys go beside its existing ones.
  const parent = path.slice(0, -1);
  const depthOf = ({ node }: Part): number => {
    const table = node.type === 'TOMLTable' ? node : node.parent;
    return table.type === 'TOMLTable' ? table.resolvedKey.length : 0;
  };
  const beside = parts.findLast(
    (part) => isOwnLine(part) && startsWith(part.path, parent) && depthOf(part) <= parent.length,
  );
  const lineEnd = lineEndOf(text);
  // A table at the top, or just under it, reads best with a header.
  if (beside && !(isTable(value) && path.length <= 2)) {
    const at = endOfLine(text, beside.node.range[1]);
    return spliced(text, at, at, ['', ...lines(path.slice(depthOf(beside)), value)].join(lineEnd));
  }
  const [header, body] = isTable(value) ? headed(path, value) : [parent, lines(path.slice(-1), value)];
  const table = [`[${dotted(header)}]`, ...body].join(lineEnd);
  const at = text.replace(/\r?\n$/, '').length;
  return text === '' ? table + lineEnd : spliced(text, at, at, lineEnd + lineEnd + table);
}

/** Descends through single-child tables, to write `[a.b]` and not an `[a]` that holds only `b`. */
function headed(path: Path, table: Record<string, unknown>): [Path, string[]] {
  const [first, ...others] = Object.entries(table);
  if (first && others.length === 0 && isTable(first[1])) return headed([...path, first[0]], first[1]);
  return [path, lines([], table)];
}

function remove(text: string, path: Path): string {
  const tree = tomlTree(text);
  const parts = partsOf(tree.body[0].body);
  const found = parts.find((each) => startsWith(each.path, path));
  if (!found) return text;
  const part = lateHeaderOf(found, parts) ?? found;
  const shorter = isOwnLine(part) ? withoutLines(text, part) : withoutItem(text, part, tree.tokens);
  // Repeat, because a table may be spread over the file. Not in a list, where the next item now has this index.
  return typeof path.at(-1) === 'number' ? shorter : remove(shorter, path);
}

/**
 * Finds the header that `set` wrote for a lone key, below subtables that already imply the table. It goes with the key.
 */
function lateHeaderOf({ node }: Part, parts: Part[]): Part | undefined {
  const table = node.parent;
  if (table.type !== 'TOMLTable' || table.body.length > 1) return undefined;
  const first = parts.find(({ path }) => startsWith(path, table.resolvedKey));
  return first?.node === table ? undefined : { path: table.resolvedKey, node: table };
}

function withoutLines(text: string, { node }: Part): string {
  const gap = node.type === 'TOMLTable' ? /(\r?\n){1,2}$/ : /\r?\n$/;
  const before = text.slice(0, text.lastIndexOf('\n', node.range[0]) + 1);
  const after = text.slice(endOfLine(text, node.range[1]));
  return before === '' ? after.replace(/^\r?\n/, '') : before.replace(gap, '') + after;
}

function withoutItem(text: string, { node }: Part, tokens: AST.Token[]): string {
  const [start, end] = node.range;
  const before = tokens.findLast(({ range }) => range[1] <= start)!;
  const after = tokens.find(({ range }) => range[0] >= end)!;
  if (before.value === ',' && text.slice(before.range[1], start).trim() === '')
    return spliced(text, before.range[0], end);
  return spliced(after.value === ',' ? spliced(text, ...after.range) : text, start, end);
}

function lines(path: Path, value: unknown): string[] {
  if (!isTable(value)) return [`${dotted(path)} = ${inline(value)}`];
  return Object.entries(value).flatMap(([key, inner]) => lines([...path, key], inner));
}

function dotted(path: Path): string {
  return path.map((key) => (/^[\w-]+$/.test(`${key}`) ? key : inline(key))).join('.');
}

/** TOML writes strings, numbers and booleans as JSON does. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  return isTable(value) ? `{ ${lines([], value).join(', ')} }` : JSON.stringify(value);
}
