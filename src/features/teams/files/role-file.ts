import type { Language } from '../../../text/preamble.ts';
import { fault, sizeLimits, type Warn } from './faults.ts';
import { isNegative, pathsIn, splitGlobs } from './glob-line.ts';
import { banTitle, entryIn, oneGlobEach, unchecked, type Entry, type Side } from './limit-entry.ts';
import { endingOf, linesOf, withBlock } from './markdown.ts';
import { misspelt } from './misspelling.ts';
import type { Source } from './project-files.ts';
import { splitLabel, vocabulary } from './spelling.ts';
import { closedLines, splitBullet, splitHeading, type TypedLine } from './typed-lines.ts';

export interface Globs {
  may: string[];
  mayNot: string[];
}

// These differ from agent-team's Chinese headings on purpose: those sections contain prose, not globs.
const titles: Record<Language, Record<Side, string>> = {
  en: { may: 'May write', mayNot: 'May not write' },
  zh: { may: '可写路径', mayNot: '禁写路径' },
};
const none = { en: 'none', zh: '无' };
const bans = ['may not', 'must not', 'cannot', "can't", 'do not', "don't", 'never'].flatMap((not) =>
  ['write', 'write to', 'edit', 'touch', 'change', 'modify'].map((verb) => `${not} ${verb}`),
);
const sideOf = vocabulary<Side>(titles.en, titles.zh, {
  may: ['can write', 'may write to'],
  mayNot: [...bans, '不可写路径', '禁止写入路径'],
});

/** The headings under which agent-team states the limits in prose. */
export const proseSideOf = vocabulary<Side>({ may: ['可写范围', '可写文件 / 目录', '可写文件'], mayNot: '禁止写入' });

/** The sections that may name paths and set no limit. */
export const isAboutJob = vocabulary({
  job: [
    ...['Not your job', 'Inputs', 'Outputs', 'About these limits', 'What the person must confirm'],
    ...['负责', '不负责', '负责什么', '不负责什么', '输入', '输出', '关于写入范围'],
    ...['须由用户确认的事', '必须请用户确认的节点'],
  ],
});

interface List {
  side: Side;
  title: Title;
  entries: Entry[];
}

interface Title {
  at: number;
  label: string;
  /** What follows the label on its line. */
  rest: string;
  /** 1 to 6 for a heading. */
  level?: number;
  /** Set if the title is a list item. */
  indent?: number;
}

/** `may` or `mayNot` is absent if the file has no list for it. */
export function readGlobs(source: Source, warn?: Warn): Partial<Globs> {
  const globs: Partial<Globs> = {};
  for (const { side, entries } of listsIn(source, warn)) {
    const found = (globs[side] ??= []);
    for (const entry of entries) {
      found.push(...entry.globs.slice(0, sizeLimits.globs + 1));
      if (found.length > sizeLimits.globs)
        throw fault(source.path, entry.at + 1, `a list has at most ${sizeLimits.globs} globs.`, oneGlobEach);
    }
  }
  return globs;
}

function titleIn({ at, shown }: TypedLine, next?: TypedLine): Title {
  const heading = splitHeading(shown);
  const { opening, text, isItem } = splitBullet(shown);
  const typed = heading?.text ?? text;
  const isUnderlined = !isItem && text !== '' && /^(={3,}|-{3,})$/.test(next?.shown.trim() ?? '');
  return {
    at,
    ...(splitLabel(typed) ?? { label: typed, rest: '' }),
    level: heading?.level ?? (isUnderlined && pathsIn(text).length === 0 ? 2 : undefined),
    indent: isItem ? opening.search(/\S/) : undefined,
  };
}

function listsIn(source: Source, warn?: Warn): List[] {
  const { path } = source;
  const lines = closedLines(source);
  const lists: List[] = [];
  const others: OtherSection[] = [];
  let list: List | undefined;
  // The last prose line seen in a "May write" list.
  // It may be meant as a title for bans, so globs below it must not be read as permissions.
  let between: number | undefined;
  for (const line of lines) {
    const { at, typed, shown, isCode } = line;
    if (isCode && line.unclosedAt !== undefined && sideOf(titleIn(line).label))
      throw fault(path, line.unclosedAt + 1, 'this code block is never closed, and hides the limits below it.');
    if (list?.side === 'may' && shown.trim() === '' && sideOf(typed) === 'mayNot') between = at;
    if (/^[\s>=_-]*$/.test(shown) || shown.trim() === '***' || (isCode && (!list || splitHeading(shown)))) continue;
    const followsEntry = list?.entries.at(-1)?.at === at - 1;
    const title = titleIn(line, followsEntry ? undefined : lines[at + 1]);
    const side = isCode ? undefined : sideIn(path, title);
    // As in a .gitignore, "# money" among the globs is a comment.
    const isComment = followsEntry && title.level === 1 && list?.title.level !== 1;

    if (side) {
      lists.push((list = { side, title, entries: [] }));
      between = undefined;
      const opening = shown.slice(0, shown.lastIndexOf(title.rest));
      const entry = title.rest && entryIn({ path, at, side, opening, text: title.rest, isItem: true }, warn);
      if (entry) list.entries.push(entry);
    } else if (list && (isComment || !ends(list.title, title, shown))) {
      if (title.level && pathsIn(shown).length > 0) warn?.(at + 1, unchecked);
      const above = list.entries.at(-1);
      const place = { path, at, side: list.side, above };
      const entry = title.level ? undefined : entryIn({ ...place, ...splitBullet(shown) }, warn);
      if (entry && between !== undefined) {
        const next = 'Make it a heading, such as "## May not write", or join the lists.';
        throw fault(path, between + 1, 'this text is between two lists of globs.', next);
      }
      if (entry) list.entries.push(entry);
      else if (list.side === 'may' && (above || isNegative(shown))) between = at;
    } else {
      if (list || title.level || isLabel(shown)) others.push({ title, followsList: list !== undefined, lines: [] });
      list = undefined;
      others.at(-1)?.lines.push(line);
    }
  }
  for (const section of others) checkOtherSection(path, section, lists, warn);
  return lists;
}

/** Which list a title opens, if any. Throws if the title looks like a misspelling of a list's title. */
function sideIn(path: string, { at, label }: Title): Side | undefined {
  const side = sideOf(label);
  const meant = misspelt(label, [...Object.values(titles.en), ...Object.values(titles.zh)]);
  if (side || !meant || proseSideOf(label) || pathsIn(label).length > 0) return side;
  throw fault(path, at + 1, `"${label}" is not read as a list of limits. Did you mean "${meant}"?`);
}

interface OtherSection {
  title: Title;
  followsList: boolean;
  /** The section's lines, including its title. */
  lines: TypedLine[];
}

/**
 * Paths under an unknown title may be meant as limits. Throws if the title reads as a ban and paths are listed under
 * it. Warns if such a title only has paths in prose, or if the section is where bans would be expected.
 */
function checkOtherSection(
  path: string,
  { title, followsList, lines }: OtherSection,
  lists: List[],
  warn?: Warn,
): void {
  const hasBans = lists.some(({ side }) => side === 'mayNot');
  // `team adopt` deals with agent-team's prose, and leaves it in place above the lists.
  if (isAboutJob(title.label) || (proseSideOf(title.label) && (lists.length === 0 || hasBans))) return;
  const forbids = isNegative(title.label);
  const listed = lines.find(({ at, shown }) => {
    const { text, isItem } = at === title.at ? { text: title.rest || title.label, isItem: false } : splitBullet(shown);
    const { globs, remark } = splitGlobs(text);
    const isPath = pathsIn(globs.join(' ')).length > 0;
    return isItem ? isPath || (forbids && globs.length > 0 && remark === '') : isPath && remark === '';
  });
  if (listed && forbids) throw fault(path, title.at + 1, `"${title.label}" is not read as a list of limits.`, banTitle);
  const doubted = forbids ? lines.find(({ shown }) => pathsIn(shown).length > 0) : listed;
  if (doubted && (forbids || followsList || (lists.length > 0 && !hasBans))) warn?.(doubted.at + 1, unchecked);
}

const isLabel = (line: string): boolean =>
  /^\s*(\*\*|__)[^/*]{1,80}([:\uff1a]\s?\1|\1\s?([:\uff1a]|$))/.test(line.trimEnd());

function ends(list: Title, { level, indent, label }: Title, line: string): boolean {
  if (level) return level <= Math.max(list.level ?? 6, 2) || isAboutJob(label) !== undefined;
  if (list.level) return false;
  const isSibling = list.indent !== undefined && indent !== undefined && indent <= list.indent;
  return isLabel(line) || (isSibling && splitLabel(line) !== undefined && pathsIn(label).length === 0);
}

/** The "May write" and "May not write" sections of a new role file. */
export function globSections({ may, mayNot }: Globs, language: Language): string {
  return `${globSection('may', may, language)}\n\n${globSection('mayNot', mayNot, language)}`;
}

function globSection(side: Side, globs: string[], language: Language): string {
  const items = globs.map((glob) => `- \`${glob}\``).join('\n');
  return `## ${titles[language][side]}\n\n${items || `- ${none[language]}`}`;
}

/** Makes the file list the `wanted` globs, changing as few lines as possible. */
export function withGlobs({ path, text }: Source, wanted: Globs, language: Language): string {
  const ending = endingOf(text);
  for (const side of ['may', 'mayNot'] as const) {
    const lists = listsIn({ path, text }).filter((list) => list.side === side);
    const [first] = lists;
    if (!first) {
      text = withBlock({ path, text }, globSection(side, wanted[side], language));
      continue;
    }
    const lines = linesOf(text);
    const listed = lists.flatMap(({ entries }) => entries.flatMap(({ globs }) => globs));
    const added = wanted[side].filter((glob) => !listed.includes(glob));
    for (const { title, entries } of lists) {
      for (const { at, opening, globs, remark } of entries) {
        const kept = globs.filter((glob) => wanted[side].includes(glob)).map((glob) => `\`${glob}\``);
        if (kept.length === globs.length && (kept.length > 0 || added.length === 0)) continue;
        const line = kept.length > 0 ? `${opening}${kept.join(', ')} ${remark}` : at === title.at ? opening : '';
        lines[at] = line && line.trimEnd() + ending;
      }
    }
    const last = first.entries.at(-1);
    const at = last?.at ?? first.title.at;
    const indent = first.title.indent === undefined ? '' : ' '.repeat(first.title.indent + 2);
    const bullet = last && at > first.title.at ? last.opening : `${indent}- `;
    const gap = added.length > 0 && /[^\r\n]$/.test(lines[at]!) ? ending : '';
    lines[at] += gap + added.map((glob) => `${bullet}\`${glob}\`${ending}`).join('');
    text = lines.join('');
  }
  return text;
}
