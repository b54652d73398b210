import markdownIt, { type Token } from 'markdown-it';
import { fault } from './faults.ts';
import type { Source } from './project-files.ts';

// Parses blocks only, so inline text stays as it was typed.
const parser = markdownIt({ html: true }).disable(['lheading', 'reference']);
parser.core.ruler.enableOnly(['normalize', 'block']);

/** Each line keeps its ending, so joining the lines restores the text. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

export const endingOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

/** Lines count from 0. Accepts Chinese typing: a wide space after `##` or `-`, or no space before a bracket. */
export function blocksOf(text: string): Token[] {
  const usual = text
    .replace(/^(#{1,6}|[ \t]*[-*])[\u3000\u00a0]/gm, '$1 ')
    .replace(/^#{2,6}(?=[[\u3010\uff3b\p{Script=Han}])/gmu, '$& ');
  return parser.parse(usual, {});
}

export const spanOf = (token: Token): [number, number] => token.map ?? [0, 0];

export const withoutComments = (text: string): string => text.replace(/<!--[^]*?(?:-->|$)/g, '');

/** Appends a block after a blank line, in the file's line endings. First closes an open code block or comment. */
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
