// The named parts of a page, marked by a heading, a `**Label:** text` line or a `- Label: text` item.
import type { Token } from 'markdown-it';
import { blocksOf, linesOf, spanOf, withoutComments } from './markdown.ts';
import { splitLabel } from './spelling.ts';

export interface Part {
  text: string;
  /** Its list items, table rows or subsections, or else its lines. */
  items: string[];
}

/** Lines count from 0, and `to` is exclusive. */
export interface Section<Name> {
  name: Name;
  form: 'title' | 'heading' | 'label' | 'item';
  from: number;
  to: number;
  /** What follows the label on its own line. */
  rest: string;
}

/** In document order, outer sections first. `standsOut` is true if the label is a heading or a bold line. */
export function sectionsOf<Name>(
  text: string,
  nameOf: (label: string, standsOut: boolean) => Name | undefined,
): Section<Name>[] {
  const tokens = blocksOf(text);
  const lines = linesOf(text);
  const end = lines.length;
  const sections: Section<Name>[] = [];
  // The sections that a later heading or label may end. A label ranks below every heading.
  const open: { rank: number; section: Section<Name> }[] = [];
  const close = (rank: number, line: number): void => {
    while ((open.at(-1)?.rank ?? 0) >= rank) open.pop()!.section.to = line;
  };
  const start = (line: string, form: Section<Name>['form'], from: number, to: number): Section<Name> | undefined => {
    const { label, rest } = splitLabel(line) ?? { label: line, rest: '' };
    const standsOut = form === 'heading' || (form === 'label' && isBold(line));
    const name = label !== line || form !== 'item' || isBold(line) ? nameOf(label, standsOut) : undefined;
    if (name === undefined) return undefined;
    sections.push({ name, form, from, to, rest });
    return sections.at(-1);
  };

  for (const [index, token] of tokens.entries()) {
    const [from, to] = spanOf(token);
    const content = tokens[index + 1]?.content ?? '';
    if (token.type === 'list_item_open' && tokens[index + 1]?.type === 'paragraph_open') {
      start(tokens[index + 2]!.content.split('\n')[0]!, 'item', from, to);
    } else if (token.type === 'heading_open' && token.level === 0) {
      const rank = Number(token.tag.slice(1));
      close(rank, from);
      const section = start(content, rank === 1 ? 'title' : 'heading', from, end);
      if (section) open.push({ rank, section });
    } else if (token.type === 'paragraph_open') {
      for (const [offset, line] of content.split('\n').entries()) {
        const at = from + offset;
        // With no blank line before it, Markdown parses a label as a continuation of the list item above.
        const isUnderlined = /^(-{3,}|={3,})\s*$/.test(lines[at + 1] ?? '');
        const isLabel = token.level > 0 ? offset > 0 && isBold(line) : isBold(line) || isUnderlined || splitLabel(line);
        if (!isLabel) continue;
        const section = start(line, 'label', at, end);
        // In a run of labels, even an unknown label ends the section before it. "**P1:** …" is a finding.
        const isNextInRun = /^(\*\*|__)[^\d:\uff1a]+[:\uff1a]/.test(lines[at]!) && open.at(-1)?.section.rest;
        if (section ?? isNextInRun) close(7, at);
        if (section) open.push({ rank: 7, section });
      }
    }
  }
  return sections;
}

const isBold = (line: string): boolean => /^\s*(\*\*|__)/.test(line);

const placeholder =
  /^(?:<(?!https?:)[^<>]*>|\{\{.*\}\}|_[(\uff08].*[)\uff09]_|[(\uff08]?(?:todo|tbd|待填写?)[)\uff09]?|[(\uff08]待填.*|\.{3}|\u2026+|-{3,}|)$/i;
const marker = /^\s*(?:[-*+]|\d+[.)])(?:\s+|$)(?:\[[ x]\]\s+)?/i;

/** Comments and unfilled placeholders are dropped. */
export function partOf(typed: string): Part {
  const text = withoutComments(typed.replace(/\r\n?/g, '\n'))
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line === '' || !placeholder.test(line.replace(marker, '').trim()))
    .join('\n');
  const tokens = blocksOf(text).filter(({ nesting }) => nesting >= 0);
  const top = tokens.filter(({ level }) => level === 0);
  if (top.length === 1 && top[0]!.type === 'fence')
    return { text: top[0]!.content.trim(), items: filled(top[0]!.content) };
  return { text: text.trim(), items: itemsOf(text, tokens) };
}

function itemsOf(text: string, tokens: Token[]): string[] {
  const lines = text.split('\n');
  const joined = (from: number, to?: number): string => filled(lines.slice(from, to).join('\n')).join('\n');
  const spans = (type: string, level: number): [number, number][] =>
    tokens.filter((token) => token.type === type && token.level === level).map(spanOf);

  const headings = spans('heading_open', 0);
  if (headings.length > 0 && joined(0, headings[0]![0]) === '')
    return headings.map(([from], index) => joined(from, headings[index + 1]?.[0]).replace(/^#+\s*/, ''));
  const items = spans('list_item_open', 1).map((span) => joined(...span).replace(marker, ''));
  const rows = spans('tbody_open', 1)
    .flatMap((span) => filled(joined(...span)))
    .map((row) => row.replace(/^\||\|$/g, '').trim());
  return items.length + rows.length > 0 ? [...items, ...rows] : filled(text).filter((line) => !/^(```|~~~)/.test(line));
}

function filled(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** The text of a section, without the lines that `isTaken` assigns to another section. */
export function textOf<Name>(lines: string[], section: Section<Name>, isTaken?: (line: number) => boolean): string {
  const own = lines.slice(section.from + 1, section.to).filter((_, index) => !isTaken?.(section.from + 1 + index));
  const indent = section.form === 'item' ? (own.find((line) => line.trim())?.search(/\S/) ?? 0) : 0;
  return `${section.rest}\n${own.map((line) => line.slice(Math.min(indent, line.search(/[^ \t]|$/)))).join('')}`;
}
