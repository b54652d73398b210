// Works around the grammar's mistakes in everyday scripts. Any other mistake makes a script unreadable.
import type { Parse, Syntax } from './syntax-tree.ts';

const holdsWords = ['command', 'file_redirect', 'redirected_statement'];
const mostTries = 20;

/** The returned source may have a `;` added at the end of some lines. Returns undefined for a syntax error. */
export function mendedTree(source: string, parse: Parse): { source: string; root: Syntax } | undefined {
  for (let tries = 0; tries < mostTries; tries++) {
    const root = parse(source);
    if (!root) return undefined;
    const end = missedLineEnd(root, source);
    if (end === undefined) return { source, root: withWholeWords(root, source) };
    source = `${source.slice(0, end)};${source.slice(end)}`;
  }
  return undefined;
}

/** After a pipeline of three commands, the grammar can mistake the next lines for arguments of the last command. */
function missedLineEnd({ type, children }: Syntax, source: string): number | undefined {
  for (const [at, child] of children.entries()) {
    const inner = missedLineEnd(child, source);
    if (inner !== undefined) return inner;
    const next = children[at + 1];
    if (next && holdsWords.includes(type) && /^[ \t]*\n|^[ \t]+#/.test(source.slice(child.end, next.start + 1)))
      return child.end;
  }
  return undefined;
}

/** The grammar splits `$a/$b.c` in two, and drops the `-` of `python3 - <<EOF`. */
function withWholeWords(node: Syntax, source: string): Syntax {
  const children: Syntax[] = [];
  for (const child of node.children.map((each) => withWholeWords(each, source))) {
    const last = children.at(-1);
    const gap = last && holdsWords.includes(node.type) ? source.slice(last.end, child.start) : undefined;
    if (last && gap === '' && last.text.endsWith('$') && /^\w/.test(child.text) && !child.type.endsWith('_redirect')) {
      const joined = { type: 'concatenation', end: child.end, text: last.text + child.text, children: [last, child] };
      children[children.length - 1] = { ...last, ...joined };
      continue;
    }
    if (last && gap === ' - ')
      children.push({ type: 'word', start: last.end + 1, end: last.end + 2, text: '-', children: [] });
    children.push(child);
  }
  return { ...node, children };
}
