// The list of nodes in the Team section of docs/progress.md. Each has a line such as "- Open: `login` The login form".
// Only the label at the start of a line is ever rewritten, so whatever people add to the line or around it stays.
import type { Language } from '../../../text/preamble.ts';
import { blocksOf, endingOf, linesOf, spanOf, withBlock } from './markdown.ts';
import { pages } from './pages.ts';
import type { Source } from './project-files.ts';
import { oneLine, vocabulary } from './spelling.ts';

export type Standing = 'open' | 'postponed' | 'dropped' | 'uncommitted' | 'released';

export interface ProgressRow {
  node: string;
  title: string;
  standing: Standing;
  /** Added to the line when its label changes. */
  reason?: string;
}

const labels: Record<Language, Record<Standing, string>> = {
  en: {
    open: 'Open',
    postponed: 'Postponed',
    dropped: 'Dropped',
    uncommitted: 'Released, not yet committed',
    released: 'Released',
  },
  zh: { open: '未结束', postponed: '已暂缓', dropped: '已放弃', uncommitted: '已放行，尚未提交', released: '已放行' },
};
const headings: Record<Language, string> = { en: 'Team', zh: '团队' };
const standingOf = vocabulary<Standing>(labels.en, labels.zh);
const isTeamHeading = vocabulary({ team: Object.values(headings) });
const nodeLine = /^([-*+] +)([^:\uff1a`]{1,40})[:\uff1a] *`([^`]+)`(.*)/s;
/** The lines that set-up wrote about a team with no nodes. They are removed once there is a node. */
const setUpLines = Object.values(pages).flatMap(({ progress }) => progress.match(/^- .*/gm) ?? []);

export function withProgress(source: Source, rows: ProgressRow[], language: Language): string {
  const colon = language === 'zh' ? '\uff1a' : ': ';
  const lineOf = ({ node, standing, reason }: ProgressRow, rest: string, bullet = '- '): string => {
    const label = labels[language][standing] + colon;
    return `${bullet}${label}\`${node}\`${rest}${reason ? ` (${label}${oneLine(reason)})` : ''}`;
  };
  const newLine = (row: ProgressRow): string => lineOf(row, ` ${oneLine(row.title)}`);
  const section = teamSection(source.text);
  if (!section) {
    const text = source.text || `${pages[language].progressTitle}\n`;
    return withBlock({ ...source, text }, [`## ${headings[language]}\n`, ...rows.map(newLine)].join('\n'));
  }

  const lines = linesOf(source.text);
  const unlisted = new Map(rows.map((row) => [row.node, row]));
  let listEnd: number | undefined;
  for (const [start, end] of section.items) {
    const text = lines[start]!.replace(/[\r\n]+$/, '');
    const [, bullet, label = '', node = '', rest = ''] = nodeLine.exec(text) ?? [];
    const standing = standingOf(label);
    const row = standing && unlisted.get(node);
    const isPlaceholder = setUpLines.includes(text) && lines.slice(start + 1, end).every((line) => !line.trim());
    if (standing || isPlaceholder) listEnd = Math.max(start + 1, endOfText(lines, end));
    if (isPlaceholder) lines[start] = '';
    if (row && row.standing !== standing) lines[start] = lineOf(row, rest, bullet) + lines[start]!.slice(text.length);
    if (row) unlisted.delete(node);
  }
  if (unlisted.size === 0) return lines.join('');

  const ending = endingOf(source.text);
  const at = listEnd ?? endOfText(lines, section.end);
  const [above, below] = [lines.slice(0, at).join(''), lines.slice(at).join('')];
  const added = [...unlisted.values()].map(newLine);
  const withList =
    listEnd === undefined
      ? withBlock({ ...source, text: above }, added.join('\n'))
      : above + (/[\r\n]$/.test(above) ? '' : ending) + added.join(ending) + ending;
  return withList + below;
}

/** Steps back from `end` over blank lines. */
const endOfText = (lines: string[], end: number): number =>
  lines.slice(0, end).findLastIndex((line) => line.trim()) + 1;

/** Finds the Team section: the line spans of its list items, and the line at which the section ends. */
function teamSection(text: string): { items: [number, number][]; end: number } | undefined {
  const tokens = blocksOf(text);
  const titles = tokens.flatMap(({ type, level, tag }, index) =>
    type === 'heading_open' && level === 0 && tag <= 'h2' ? index : [],
  );
  const first = titles.find((index) => tokens[index]!.tag === 'h2' && isTeamHeading(tokens[index + 1]!.content));
  if (first === undefined) return undefined;
  const next = titles.find((index) => index > first);
  return {
    items: tokens
      .slice(first, next)
      .filter(({ type, level }) => type === 'list_item_open' && level === 1)
      .map(spanOf),
    end: next === undefined ? linesOf(text).length : spanOf(tokens[next]!)[0],
  };
}
