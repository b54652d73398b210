import markdownIt, { type Token } from 'markdown-it';
import { revealed, safeLine } from '../../text/safe-text.ts';
import type { Palette, Tone } from '../palette.ts';
import { readable } from '../rows.ts';
import { marked, type Range, type Span } from '../spans.ts';

const parser = markdownIt('zero', { html: true })
  .enable(['emphasis', 'strikethrough', 'backticks', 'escape', 'entity', 'html_inline', 'link', 'image', 'autolink'])
  // `text_join` would merge an entity into the surrounding text before `spansOf` can check which character it encodes.
  .disable('text_join');
// No link is followed, so none is rewritten.
parser.normalizeLink = parser.normalizeLinkText = (target) => target;
parser.validateLink = () => true;

/**
 * CommonMark requires a space outside `**` if punctuation is just inside it, but Chinese and Japanese have no spaces.
 */
parser.inline.State = class extends parser.inline.State {
  override scanDelims(start: number, canSplitWord: boolean): { can_open: boolean; can_close: boolean; length: number } {
    const found = super.scanDelims(start, canSplitWord);
    const [before, after] = [this.src[start - 1] ?? ' ', this.src[start + found.length] ?? ' '];
    if (!canSplitWord || found.length < 2 || !/[\u3001-\u9fff\uff01-\uff60]/.test(before + after)) return found;
    return { ...found, can_open: /\S/.test(after), can_close: /\S/.test(before) };
  }
};

const markup = /[*_`[<\\~&]|:\/\//;
const bareAddress = /\bhttps?:\/\/[!-~]*[\w/=]/g;
const tonesOf = new Map(
  Object.entries({
    strong: 'strong b summary',
    emphasis: 'em i',
    struck: 's del',
    code: 'code kbd',
    link: 'a',
  }).flatMap(([tone, tags]) => tags.split(' ').map((tag) => [tag, tone as Tone] as const)),
);

/** Parses the emphasis, code and links of one `readable` line. Returns several lines if it contains `<br>`. */
export function inlineLines(line: string, palette: Palette): Span[][] {
  if (!markup.test(line)) return [[{ text: line, tones: [] }]];
  const tokens = parser.parseInline(line, {})[0]?.children ?? [];
  pairTags(tokens);
  const lines: Span[][] = [[]];
  const open: Token[] = [];
  for (const token of tokens) {
    const spans = lines.at(-1)!;
    const tones = [...new Set(open.flatMap(({ tag }) => tonesOf.get(tag) ?? []))];
    if (token.nesting > 0) {
      open.push(token);
    } else if (token.nesting < 0) {
      // An HTML tag and a Markdown delimiter may overlap, so the token that closes is not always the last one opened.
      const [opener] = open.splice(
        open.findLastIndex(({ tag }) => tag === token.tag),
        1,
      );
      if (opener?.tag === 'a' && opener.markup !== 'autolink') spans.push(...targetOf(opener, 'href', spans.at(-1)));
    } else if (token.type === 'html_inline' && /^<br ?\/?>$/i.test(token.content)) {
      lines.push([]);
    } else {
      spans.push(...spansOf(token, tones, palette));
    }
  }
  return lines;
}

/**
 * An HTML tag counts only if the same line closes it. Otherwise it is probably a type or a placeholder, and is shown.
 */
function pairTags(tokens: Token[]): void {
  const open = new Map<string, Token>();
  for (const token of tokens.filter(({ type }) => type === 'html_inline')) {
    const [, slash, tag = ''] = /^<(\/?)(\w+)>$/.exec(token.content) ?? [];
    const opener = open.get(tag);
    if (!slash && tag !== 'a' && tonesOf.has(tag)) open.set(tag, token);
    if (!slash || !opener) continue;
    Object.assign(opener, { tag, nesting: 1 });
    Object.assign(token, { tag, nesting: -1 });
    open.delete(tag);
  }
}

function spansOf(token: Token, tones: Tone[], palette: Palette): Span[] {
  const { type, content, markup: written } = token;
  if (type === 'image') return [{ text: content, tones: [...tones, 'link'] }, ...targetOf(token, 'src')];
  if (type === 'code_inline') {
    // If the theme gives code no style, keep the backticks.
    const fence = palette.code('`') === '`' ? written : '';
    return [{ text: fence + content + fence, tones: [...tones, 'code'] }];
  }
  if (token.info === 'entity') {
    const text = content.replace('\u00a0', ' ');
    // An entity that encodes a control or invisible character is shown as written.
    return [{ text: /[\n\ufffd]/.test(text) || revealed(readable(text)) !== text ? written : text, tones }];
  }
  const addresses = [...content.matchAll(bareAddress)].map(({ 0: text, index }): Range => [index, index + text.length]);
  return marked([{ text: content, tones }], tones.length > 0 ? [] : addresses, 'link');
}

/** A link's text can lie about where it leads, so the target is shown after it. */
function targetOf(link: Token, attribute: string, words?: Span): Span[] {
  const title = link.attrGet('title');
  const target = safeLine(`${link.attrGet(attribute) ?? ''}${title ? ` "${title}"` : ''}`);
  return target === '' || (words?.text === target && words.tones.includes('link'))
    ? []
    : [{ text: ` (${target})`, tones: ['quiet'] }];
}
