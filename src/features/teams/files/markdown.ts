import markdownIt, { type Token } from 'markdown-it';
import { fault } from './faults.ts';
import type { Source } from './project-files.ts';

// Blocks only: what stands in them is kept as it was typed.
const parser = markdownIt({ html: true }).disable(['lheading', 'reference']);
parser.core.ruler.enableOnly(['normalize', 'block']);

/** Each with its own ending, so that joining them gives the text back. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

export const endingOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

/** Lines count from 0, as in `linesOf`. A Chinese keyboard puts a wide space after `##` or `-`, or none before a bracket. */
export function blocksOf(text: string): Token[] {
  const usual = text
    .replace(/^(#{1,6}|[ \t]*[-*])[\u3000\u00a0]/gm, '$1 ')
    .replace(/^#{2,6}(?=[[\u3010\uff3b\p{Script=Han}])/gmu, '$& ');
  return parser.parse(usual, {});
}

export const spanOf = (token: Token): [number, number] => token.map ?? [0, 0];

export const withoutComments = (text: string): string => text.replace(/<!--[^]*?(?:-->|$)/g, '');

/** Adds a block after a blank line, in the file's own line endings. A code block or comment left open is closed first. */
export function withBlock({ path, text }: Source, block: string): string {
  const gap = /^$|(\n\r?\n|\r\r)$/.test(text) ? '' : /[\r\n]$/.test(text) ? '\n' : '\n\n';
  const ending = endingOf(text);
  const last = blocksOf(`${text}${`${gap}# end`.replaceAll('\n', ending)}`).findLast(({ map }) => map);
  let closing = '';
  if (last?.type === 'fence') closing = `${last.markup}\n\n`;
  else if (last?.type === 'html_block') {
    if (!last.content.trimStart().startsWith('<!--'))
      throw fault(path, spanOf(last)[0] + 1, 'this HTML is never closed, and would hide what is added below it.');
    closing = '-->\n\n';
  }
  return text + `${gap}${closing}${block.trimEnd()}\n`.replace(/\r\n?|\n/g, ending);
}
