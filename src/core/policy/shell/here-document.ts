// Parses here-documents again by hand. The grammar misses substitutions in them, and can end them too early.
import type { Parse, Syntax } from './syntax-tree.ts';
import { misread } from './words.ts';

export interface HereDocument {
  body: string;
  /** With a quoted delimiter, the shell expands nothing in the body. */
  isQuoted: boolean;
  /** The rest of the line that opens the here-document: further words, redirects and commands. */
  rest: Syntax[];
}

export function hereDocumentOf({ children, text, start }: Syntax, source: string): HereDocument {
  const opening = children.findIndex(({ type }) => type === 'heredoc_start');
  const rest = children.slice(opening + 1).filter(({ type }) => !['heredoc_body', 'heredoc_end'].includes(type));
  const written = /^(?:([\w.-]+)|'([\w. -]+)'|"([\w. -]+)"|\\([\w.-]+))$/.exec(children[opening]?.text ?? '');
  const delimiter = written?.slice(1).join('');
  const afterLine = /^[ \t]*\n(.*)$/s.exec(text.slice((rest.at(-1) ?? children[opening])!.end - start))?.[1];
  if (!delimiter || afterLine === undefined || rest.some((node) => node.text.includes('\n'))) throw misread();

  const isQuoted = written?.[1] === undefined;
  const dropsTabs = children[opening - 1]?.type === '<<-';
  const lines = (isQuoted ? afterLine : afterLine.replace(/\\./gs, (pair) => (pair === '\\\n' ? '' : pair))).split(
    '\n',
  );
  const end = lines.findIndex((line) => (dropsTabs ? line.replace(/^\t+/, '') : line) === delimiter);
  if (end !== lines.length - 1 || (source[start + text.length] ?? '\n') !== '\n') throw misread();
  // Shells disagree on whether a continued line can be the delimiter.
  if (!isQuoted && /\\\n[^\n]*$/.test(afterLine)) throw misread();
  return { body: lines.slice(0, end).join('\n'), isQuoted, rest };
}

/** The scripts of the substitutions in a body that the shell expands. */
export function* substitutionsIn(body: string, parse: Parse): Generator<string> {
  const opening = /\\.|`([^`\\]*)`|`|\$\((?!\()/gs;
  for (let found; (found = opening.exec(body));) {
    if (found[1] !== undefined) yield found[1];
    else if (found[0] === '`') throw misread();
    else if (found[0] === '$(') {
      let end = found.index;
      do end = body.indexOf(')', end + 1);
      while (end > 0 && !parse(body.slice(found.index, end + 1)));
      if (end < 0) throw misread();
      yield body.slice(opening.lastIndex, end);
      opening.lastIndex = end;
    }
  }
}
