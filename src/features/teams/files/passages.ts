// A report's text, cut into the pieces that are read one by one: a heading, a list item, a table row or a line.
import { blocksOf, linesOf, spanOf } from './markdown.ts';
import type { PartName } from './part-names.ts';

export interface Passage {
  text: string;
  part?: PartName | 'summary';
  /** `code` is a line of a code block, such as the output of a test run. */
  form: 'text' | 'heading' | 'item' | 'row' | 'header' | 'quote' | 'code';
  /** The passage's context: its parent item, the line that introduces it, or its heading. */
  above: string;
}

/** The part that a line belongs to. If the line is the part's label, `rest` is what follows that. */
type Placing = (line: number) => { part?: PartName; rest?: string };

const marker = /^\s*(?:[-*+\u2022]|\d{1,3}[.)\u3001])\s+/;

export function passagesIn(body: string, placing: Placing): Passage[] {
  const forms = formsOf(body);
  // Comments are blanked line by line, so that the other lines keep their numbers.
  const lines = linesOf(body.replace(/<!--[^]*?(?:-->|$)/g, (comment) => comment.replace(/[^\r\n]/g, ' ')));
  const passages: Passage[] = [];
  // A stack of the passages that later lines may be nested under. Headings are outermost, and items nest by indent.
  const outer: { depth: number; text: string }[] = [];
  let open: Passage | undefined;
  for (const [at, line] of lines.entries()) {
    const { part, rest } = placing(at);
    const form = forms.get(at) ?? (marker.test(line) ? 'item' : 'text');
    const text = (rest ?? (form === 'code' ? line : line.replace(marker, '').replace(/^\s*(#+|>)\s*/, ''))).trim();
    if (rest !== undefined) outer.length = 0;
    if (!/[\p{L}\p{N}\p{So}]/u.test(text) || /^(```|~~~)/.test(text)) {
      open = undefined;
      continue;
    }
    if (open && form === 'text' && rest === undefined && isWrapped(lines[at - 1]!.trimEnd(), text)) {
      open.text += ` ${text}`;
      continue;
    }
    const depth = form === 'heading' ? -1 : form === 'text' && /^\S/.test(line) ? 0 : line.search(/\S/) + 1;
    while (outer.length > 0 && outer.at(-1)!.depth >= depth) outer.pop();
    open = { text, part, form: rest === undefined ? form : 'text', above: outer.at(-1)?.text ?? '' };
    passages.push(open);
    if (form === 'heading' || form === 'item' || /[:\uff1a]\W{0,3}$/.test(text)) outer.push({ depth, text });
    if (form !== 'text' && form !== 'item') open = undefined;
  }
  return passages;
}

/** Whether `next` continues a sentence that was wrapped at the end of `line`. */
function isWrapped(line: string, next: string): boolean {
  if (/[.!?:\u3002\uff01\uff1f\uff1a]$/.test(line) || /^(\*\*|\W{0,3}P\d|[^\s:\uff1a]{1,12}[:\uff1a])/.test(next))
    return false;
  return /^[a-z(]/.test(next) || line.length > 60;
}

function formsOf(body: string): Map<number, Passage['form']> {
  const byType: Record<string, Passage['form']> = {
    blockquote_open: 'quote',
    heading_open: 'heading',
    thead_open: 'header',
    tbody_open: 'row',
    fence: 'code',
  };
  const forms = new Map<number, Passage['form']>();
  for (const token of blocksOf(body)) {
    const [form, [from, to]] = [byType[token.type], spanOf(token)];
    for (let line = from; form && line < to; line++) if (forms.get(line) !== 'quote') forms.set(line, form);
  }
  return forms;
}
