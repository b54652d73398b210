// Reads a word in a way that is true for bash, zsh and dash. The grammar is lenient, so all text is checked again.
import { Unreadable, type Word } from './script.ts';
import type { Syntax } from './syntax-tree.ts';

/** A run of literal characters, or an expansion if `text` is undefined. */
interface Piece {
  text?: string;
  isQuoted?: boolean;
}

export interface WordContext {
  /** Reads the commands of a substitution. */
  substitute(node: Syntax): void;
  /** Notes syntax that no pattern may allow, and looks for commands inside it. */
  distrust(node: Syntax, why: string): void;
}

const plainVariable = /^\$(?:[A-Za-z_]\w*|[\d?@*#$!]|\{[A-Za-z_]\w*\})$/;

export const misread = (): Unreadable => new Unreadable('shells may read it in different ways');

export function readWord(node: Syntax, context: WordContext): Word {
  const pieces = piecesOf(node, context);
  const source = node.text;
  // zsh treats `$name[…]` as a subscript, and evaluates it.
  if (pieces.some(({ text }, at) => text === undefined && /^(?::\w+)*\[/.test(pieces[at + 1]?.text ?? '')))
    context.distrust({ ...node, children: [], text: '' }, 'a subscript');
  // Quoted text is not special to the shell, so replace it with `_` before looking for special characters.
  const bare = pieces.map(({ text, isQuoted }) => (text === undefined || isQuoted ? '_' : text)).join('');
  // zsh can treat a lone brace as the start or the end of a group.
  if (/[{}]/.test(bare.replace(/\{[^{}]*\}/g, '').replace(/\{[^{}]*\}/g, ''))) throw misread();
  if (pieces.some(({ text }) => text === undefined)) return { source };
  // These have no fixed value: `~`, zsh's `=program` and `^pattern`, brace lists, and wildcards on which shells differ.
  if (/^=.|(?:^|[=:])~|(?:^|\/)\^|\{.*(?:,|\.\.).*\}|\[.*\]|\*\*/s.test(bare)) return { source };
  const value = pieces.map(({ text }) => text).join('');
  // zsh looks past empty quotes, so `''=ls` is the path of ls too.
  const first = pieces.find(({ text }) => text !== '');
  if (!first?.isQuoted && /^(?:=.|[~^])/s.test(value)) return { source };
  if (!/[*?]/.test(bare)) return { source, value };
  const isMixed = /[[\\]/.test(value) || pieces.some(({ text = '', isQuoted }) => isQuoted && /[*?]/.test(text));
  return isMixed ? { source } : { source, glob: value };
}

function piecesOf(node: Syntax, context: WordContext): Piece[] {
  const { type, text, children } = node;
  switch (type) {
    case 'command_name':
    case 'concatenation':
      if (children.map((child) => child.text).join('') !== text) throw misread();
      return children.flatMap((child) => piecesOf(child, context));
    case 'raw_string':
      if (!/^'[^']*'$/.test(text)) throw misread();
      return [{ text: text.slice(1, -1), isQuoted: true }];
    case 'string':
      return quotedPieces(node, context);
    case 'ansi_c_string':
      // dash has no `$'…'` strings, and would end the string at the first quote, even an escaped one.
      if (!/^\$'[^']*'$/.test(text) || /(?<!\\)(?:\\\\)*\\'$/.test(text)) throw misread();
      return [{}];
    case 'command_substitution':
    case 'process_substitution':
      context.substitute(node);
      return [{}];
    case 'simple_expansion':
    case 'expansion':
    case 'arithmetic_expansion':
    case 'translated_string':
    case 'array':
    case '$':
      if (!plainVariable.test(text)) context.distrust(node, `the expansion ${text}`);
      return [{}];
    default:
      return barePieces(text);
  }
}

function barePieces(text: string): Piece[] {
  const matches = [...text.matchAll(/\\([^\n])|[^ \t\n\\'"`$|&;<>()]+/gy)];
  if (text === '' || matches.map(([whole]) => whole).join('') !== text) throw misread();
  return matches.map(([whole, escaped]) => ({ text: escaped ?? whole, isQuoted: escaped !== undefined }));
}

function quotedPieces({ text, start, children }: Syntax, context: WordContext): Piece[] {
  if (!/^".*"$/s.test(text)) throw misread();
  const pieces: Piece[] = [];
  let from = 1;
  for (const child of children.filter(({ type }) => !['"', '$', 'string_content'].includes(type))) {
    // The grammar counts the blanks before an expansion as part of it.
    const trimmed = child.text.trimStart();
    pieces.push(quotedText(text.slice(from, child.end - start - trimmed.length)));
    pieces.push(...piecesOf({ ...child, start: child.end - trimmed.length, text: trimmed }, context));
    from = child.end - start;
  }
  return [...pieces, quotedText(text.slice(from, -1))];
}

function quotedText(text: string): Piece {
  const unescaped = text.replace(/\\[^\n]/g, '\\_');
  // A dollar sign is literal only before a character that starts no expansion in any shell.
  if (/["`]|\$(?![ \n|)/.,:;'%\]]|\\_|$)|\\$/.test(unescaped)) throw misread();
  return { text: text.replace(/\\([$`"\\\n])/g, (_, escaped: string) => escaped.replace('\n', '')), isQuoted: true };
}
