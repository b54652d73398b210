import type { Language } from '../../../text/preamble.ts';
import { wholeProject } from './departments.ts';
import { fault, sizeLimits } from './faults.ts';
import { blocksOf, endingOf, linesOf, spanOf, withBlock } from './markdown.ts';
import { partOf, sectionsOf, textOf, type Section } from './parts.ts';
import type { Source } from './project-files.ts';
import { fold, splitList, vocabulary } from './spelling.ts';

export interface Globs {
  may: string[];
  mayNot: string[];
}
type Side = keyof Globs;

// These differ from agent-team's Chinese headings on purpose: those sections contain prose, not globs.
const titles: Record<Language, Record<Side, string>> = {
  en: { may: 'May write', mayNot: 'May not write' },
  zh: { may: '可写路径', mayNot: '禁写路径' },
};
const none = { en: 'none', zh: '无' };
const sideOf = vocabulary<Side>(titles.en, titles.zh, { may: 'can write', mayNot: ['must not write', 'cannot write'] });

/** `may` or `mayNot` is absent if the file has no section for it. */
export function readGlobs({ path, text }: Source): Partial<Globs> {
  const lines = linesOf(text);
  const sections = sectionsOf(text, sideOf);
  const globs: Partial<Globs> = {};
  for (const [index, section] of sections.entries()) {
    const to = Math.min(section.to, sections[index + 1]?.from ?? Infinity);
    const found = (globs[section.name] ??= []);
    const listed = textOf(lines, { ...section, to });
    const stray = lineBetweenLists(listed);
    if (stray !== undefined) {
      const next = 'Make it a heading, such as "## May not write", or join the lists.';
      throw fault(path, section.from + stray + 1, 'this text stands between two lists of globs.', next);
    }
    for (const item of partOf(listed).items) {
      const refuse = (cause: string): never => {
        const line = lines.findIndex((each, at) => at >= section.from && each.includes(item.split('\n')[0]!));
        // An item that contained a comment matches no line, so report its heading's line.
        throw fault(
          path,
          Math.max(line, section.from) + 1,
          cause,
          'List one glob on each line, in backticks, such as `src/**/*.ts`.',
        );
      };
      found.push(...globsIn(item).map((glob) => checked(glob, refuse)));
      if (found.length > sizeLimits.globs) refuse(`a list has at most ${sizeLimits.globs} globs.`);
    }
  }
  return globs;
}

/** Text between lists may be a heading that lost its `##`. The denials under it must not become permissions. */
function lineBetweenLists(text: string): number | undefined {
  const blocks = blocksOf(text).filter(({ level, map, type }) => level === 0 && map && type !== 'html_block');
  const isList = blocks.map(({ type }) => type.endsWith('list_open'));
  const stray = blocks.find((_, at) => isList[at - 1] && !isList[at] && isList.includes(true, at));
  return stray && spanOf(stray)[0];
}

function globsIn(item: string): { typed: string; isCode: boolean }[] {
  const spans = [...item.matchAll(/`([^`]+)`/g)].map(([, typed]) => ({ typed: typed!.trim(), isCode: true }));
  if (spans.length > 0 || ['none', 'nothing', 'nothingelse', '无'].includes(fold(item))) return spans;
  return (/[{}]/.test(item) || item === wholeProject ? [item] : splitList(item)).map((typed) => ({
    typed,
    isCode: false,
  }));
}

function checked({ typed, isCode }: { typed: string; isCode: boolean }, refuse: (cause: string) => never): string {
  const glob = typed.replaceAll('\\', '/').replace(/^\.?\//, '');
  if (!isCode && /[\s\u3002\uff08]/.test(glob)) refuse(`"${typed}" is not a glob.`);
  if (glob.split('/').includes('..') || /^(~|[a-z]:)\//i.test(glob)) refuse(`"${typed}" leads outside the project.`);
  if (glob.startsWith('!')) refuse(`"${typed}" belongs in the other list, without its "!".`);
  if (glob.length > sizeLimits.globCharacters || (glob.match(/\*+/g)?.length ?? 0) > sizeLimits.globWildcards)
    refuse(`a glob has at most ${sizeLimits.globCharacters} characters and ${sizeLimits.globWildcards} wildcards.`);
  return ['', '.', '**/*', '**/'].includes(glob) ? wholeProject : glob;
}

export function globSection(side: Side, globs: string[], language: Language): string {
  const items = globs.map((glob) => `- \`${glob}\``).join('\n');
  return `## ${titles[language][side]}\n\n${items || `- ${none[language]}`}`;
}

/** Makes the file list the `wanted` globs, changing as few lines as possible. */
export function withGlobs({ path, text }: Source, wanted: Globs, language: Language): string {
  for (const side of ['may', 'mayNot'] as const) {
    const listed = readGlobs({ path, text })[side];
    const sections = sectionsOf(text, sideOf).filter(({ name }) => name === side);
    if (!listed) {
      text = withBlock({ path, text }, globSection(side, wanted[side], language));
      continue;
    }
    const lines = linesOf(text);
    const added = wanted[side].filter((glob) => !listed.includes(glob));
    const dropped = listed.filter((glob) => !wanted[side].includes(glob));
    for (const section of sections) dropGlobs(lines, section, dropped, added.length > 0);
    if (added.length > 0) addGlobs(lines, sections[0]!, added, endingOf(text));
    text = lines.join('');
  }
  return text;
}

function dropGlobs(lines: string[], { from, to }: Section<Side>, globs: string[], dropsNone: boolean): void {
  for (let at = from; at < to; at++) {
    const line = lines[at]!;
    const left = line.replace(/`([^`]+)`|[^\s`,]+/g, (word, code?: string) =>
      globs.includes(code ?? word) ? '' : word,
    );
    const isSpent =
      left === line ? dropsNone && Object.values(none).includes(fold(line)) : !/[`/.*]/.test(left.slice(2));
    lines[at] = isSpent && at > from ? '' : left;
  }
}

function addGlobs(lines: string[], { from, to, form }: Section<Side>, globs: string[], ending: string): void {
  const lastItem = lines.findLastIndex((line, at) => at > from && at < to && /^\s*[-*+]\s/.test(line));
  const at = lastItem < 0 ? from : lastItem;
  const bullet = lastItem < 0 ? `${form === 'item' ? '  ' : ''}- ` : /^\s*[-*+]\s/.exec(lines[at]!)![0];
  lines[at] +=
    (/[\r\n]$/.test(lines[at]!) ? '' : ending) + globs.map((glob) => `${bullet}\`${glob}\`${ending}`).join('');
}
