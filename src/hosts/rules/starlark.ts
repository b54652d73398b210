// Reads the calls with literal arguments in a Starlark file, and runs nothing.

export type Literal = string | Literal[];

export interface Statement {
  /** Without comments, on one line. */
  text: string;
  /** Set only for a top-level call whose arguments are all string or list literals. */
  call?: { name: string; positional: Literal[]; named: Map<string, Literal> };
}

const tokenShape =
  /#.*|\\?\n|[^\S\n]+|r?(?:"""(?:\\[^]|[^\\])*?"""|'{3}(?:\\[^]|[^\\])*?'{3}|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*')|\w+|[^]/g;
const deepest = 100;
const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'", '\n': '' };

/** Throws if a quote or a bracket does not match, since the end of that statement is then unknown. */
export function statementsIn(source: string): Statement[] {
  const text = source.replace(/\r\n?/g, '\n');
  const statements: string[][] = [[]];
  const openAt: number[] = [];
  const fail = (offset: number, cause: string): never => {
    throw new Error(`line ${text.slice(0, offset).split('\n').length}: ${cause}.`);
  };
  for (const { 0: token, index } of text.matchAll(tokenShape)) {
    if (token === '"' || token === "'") fail(index, 'a quote is not closed');
    if (/^[([{]$/.test(token)) openAt.push(index);
    if (openAt.length > deepest) fail(index, `it is nested more than ${deepest} deep`);
    if (/^[)\]}]$/.test(token) && openAt.pop() === undefined) fail(index, `"${token}" closes nothing`);
    // An indented line belongs to the `def`, `if` or `for` above it.
    const isEnd = token === '\n' && openAt.length === 0 && !/[ \t#\n]/.test(text.charAt(index + 1));
    if (isEnd) statements.push([]);
    else if (!token.startsWith('#')) statements.at(-1)!.push(/^\\?\s+$/.test(token) ? ' ' : token);
  }
  if (openAt[0] !== undefined) fail(openAt[0], 'a bracket is not closed');
  return statements.flatMap((tokens) => {
    const solid = tokens.filter((token) => token !== ' ');
    const spelt = tokens.filter((token, index) => token !== ' ' || tokens[index - 1] !== ' ');
    return solid.length > 0 ? { text: spelt.join('').trim(), call: callIn(solid) } : [];
  });
}

function callIn([name = '', ...tokens]: string[]): Statement['call'] {
  const call = { name, positional: [] as Literal[], named: new Map<string, Literal>() };
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;
  /** Reads items up to `end`, with commas between them. */
  const items = (end: string, read: () => boolean): boolean => {
    while (!take(end)) if (!read() || !(take(',') || tokens[at] === end)) return false;
    return true;
  };
  const literal = (keep: (value: Literal) => unknown): boolean => {
    const list: Literal[] = [];
    const value = take('[')
      ? items(']', () => literal((item) => list.push(item))) && list
      : (stringOf(tokens[at++] ?? '') ?? false);
    if (value !== false) keep(value);
    return value !== false;
  };
  const argument = (): boolean => {
    const key = tokens[at + 1] === '=' ? tokens[at] : undefined;
    // Starlark allows no name twice, and no positional argument after a named one.
    if (key === undefined ? call.named.size > 0 : call.named.has(key)) return false;
    if (key !== undefined) at += 2;
    return literal((value) => (key === undefined ? call.positional.push(value) : call.named.set(key, value)));
  };
  return take('(') && items(')', argument) && at === tokens.length ? call : undefined;
}

/**
 * The value of a string token. Undefined for any other token, and for a string with an escape that is not in `escapes`.
 */
function stringOf(token: string): string | undefined {
  const [, raw, , body] = /^(r?)("""|'{3}|"|')([^]*)\2$/.exec(token) ?? [];
  if (body === undefined || raw) return body;
  const isKnown = [...body.matchAll(/\\([^])/g)].every(([, letter]) => letter! in escapes);
  return isKnown ? body.replace(/\\([^])/g, (_, letter: string) => escapes[letter]!) : undefined;
}
