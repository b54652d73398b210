import type { Snippet } from '../../protocol/history.ts';
import type { Mask } from '../../text/mask.ts';
import { safeText } from '../../text/safe-text.ts';

const before = 24;
const length = 200;

/** The text is masked before it is cut, as half a secret no longer looks like one. */
export function snippetOf(whole: string, pattern: RegExp, mask: Mask): Pick<Snippet, 'text' | 'marks'> {
  const masked = mask(safeText(whole));
  const at = Math.max(0, masked.search(pattern));
  const lineStart = masked.lastIndexOf('\n', at) + 1;
  const isInLine = at - before > lineStart;
  const lead = isInLine
    ? `…${masked.slice(at - before, at).replace(/^\w+ |^[\udc00-\udfff]/, '')}`
    : masked.slice(lineStart, at);
  const rest = masked.slice(at, at + length).replace(/[\ud800-\udbff]$/, '');
  const text = `${lead}${rest}${at + length < masked.length ? '…' : ''}`.replace(/\s+/g, ' ').trim();
  return { text, marks: [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]) };
}
