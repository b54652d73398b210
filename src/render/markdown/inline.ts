import markdownIt, { type Token } from 'markdown-it';
import { safeLine } from '../../text/safe-text.ts';
import type { Palette, Tone } from '../palette.ts';
import type { Span } from '../spans.ts';

// Entities stay as written, as they could spell a control character. No link is followed, so none is rewritten.
const parser = markdownIt('zero').enable(['emphasis', 'backticks', 'escape', 'link', 'image', 'autolink']);
parser.normalizeLink = parser.normalizeLinkText = (target) => target;
parser.validateLink = () => true;

const markup = /[*_`[<\\]/;
const tonesOf: Record<string, Tone> = { strong: 'strong', em: 'emphasis', a: 'link' };

/** One readable line's emphasis, code and links. */
export function inlineSpans(line: string, palette: Palette): Span[] {
  if (!markup.test(line)) return [{ text: line, tones: [] }];
  return spansOf(parser.parseInline(line, {})[0]?.children ?? [], palette);
}

function spansOf(tokens: Token[], palette: Palette): Span[] {
  const spans: Span[] = [];
  const open: Token[] = [];
  for (const token of tokens) {
    const tones = open.flatMap(({ tag }) => tonesOf[tag] ?? []);
    if (token.nesting > 0) {
      open.push(token);
    } else if (token.nesting < 0) {
      const opener = open.pop();
      if (opener?.tag === 'a' && opener.markup !== 'autolink') spans.push(...targetOf(opener, 'href', spans.at(-1)));
    } else if (token.type === 'image') {
      spans.push({ text: token.content, tones: [...tones, 'link'] }, ...targetOf(token, 'src'));
    } else if (token.type === 'code_inline') {
      // Where code has no look of its own, its backticks stay.
      const fence = palette.code('`') === '`' ? token.markup : '';
      spans.push({ text: fence + token.content + fence, tones: [...tones, 'code'] });
    } else {
      spans.push({ text: token.content, tones });
    }
  }
  return spans;
}

/** A link's words can lie about where it leads, so its target follows them. */
function targetOf(link: Token, attribute: string, words?: Span): Span[] {
  const title = link.attrGet('title');
  const target = safeLine(`${link.attrGet(attribute) ?? ''}${title ? ` "${title}"` : ''}`);
  return target === '' || (words?.text === target && words.tones.includes('link'))
    ? []
    : [{ text: ` (${target})`, tones: ['quiet'] }];
}
