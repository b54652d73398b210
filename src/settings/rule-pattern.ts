// A pattern is the words of one command, quoted as in a shell. A final `*` matches zero or more further words.
import { shellWord } from '../text/shell-word.ts';

export interface Pattern {
  words: string[];
  isOpen: boolean;
}

const piece = /\s+|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)/gsy;
const isGap = (found: RegExpExecArray | undefined): boolean => !found?.[0].trim();

/** Returns the pattern, or a string that says what is wrong with it. */
export function parsePattern(text: string): Pattern | string {
  const all = [...text.trimStart().matchAll(piece)];
  const textOf = (some: RegExpExecArray[]): string => some.map(([whole]) => whole).join('');
  if (textOf(all) !== text.trimStart()) return 'has a quote that is not closed';
  // Trim pieces and not the text, which could end in an escaped space.
  const trimmed = (some: RegExpExecArray[]): RegExpExecArray[] => (isGap(some.at(-1)) ? some.slice(0, -1) : some);
  const typed = trimmed(all);
  const isOpen = typed.at(-1)?.[0] === '*' && isGap(typed.at(-2));
  const pieces = isOpen ? trimmed(typed.slice(0, -1)) : typed;
  const body = textOf(pieces);
  if (body === '') return 'must begin with the name of a program, as in "npm test *"';
  if (/^\w+=/.test(body)) return 'must begin with the name of a program, not with a variable';
  if (body.startsWith('~')) return 'must name its program without "~"';

  const words = [''];
  for (const [, single, double, escaped, bare] of pieces) {
    if (bare?.includes('*'))
      return 'may have "*" only as its last word, after a space, as in "npm run *". Put quotes around a literal "*"';
    if (bare && /[|&;<>()`$]/.test(bare))
      return 'must be one simple command, with no pipe, list, redirect or expansion. Give each command a pattern of its own';
    const quoted = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped;
    if (quoted === undefined && bare === undefined) words.push('');
    else words.push(words.pop()! + (quoted ?? bare));
  }
  return { words, isOpen };
}

export function patternText({ words, isOpen }: Pattern): string {
  const quoted = words.map((word, at) => (at > 0 && /^[\w./:@%+,=-]+$/.test(word) ? word : shellWord(word)));
  return [...quoted, ...(isOpen ? ['*'] : [])].join(' ');
}
