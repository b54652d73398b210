// Parses the globs in a line that a person typed, such as `"billing/", keys/ (ask first)`.
import { wholeProject } from './departments.ts';
import { sizeLimits } from './faults.ts';

const inQuotes =
  /`([^`]{1,999})`|"([^"]{1,999})"|(?<!\w)'([^']{1,999})'(?!\w)|[\u201c\u2018\u300c\u300e\u3010\u300a\u00ab]([^\u201d\u2019\u300d\u300f\u3011\u300b\u00bb]{1,999})[\u201d\u2019\u300d\u300f\u3011\u300b\u00bb]/g;
const quotedFirst = new RegExp(`^(?:\\*\\*)?(?:${inQuotes.source})(?:\\*\\*)?`);
const bareFirst = /^(?:\{[^{}]{0,256}\}|[^\s,;:\uff0c\uff1b\uff1a\u3001\u3002\uff08\u2014]|:(?=[\\/]))+/;
const separator = /^\s*(?:[,;\uff0c\uff1b\u3001]\s*(?:(?:and|or)\s+)?|(?:and|or|&|和|及|或)\s+)?/i;
const endOfGlobs = /^\s*(?:$|[,;:(#.\uff0c\uff1b\uff1a\u3001\u3002\uff08\u2013\u2014\u2190]|--?\s|\/\/|(?:and|or)\s)/i;
const longestLine = 4000;

/** Whether a word can only be a path: `billing/`, `*.pem`, `docs/spec.md` or `.env`. */
const isPath = (word: string): boolean =>
  /[\p{L}\p{N}*)\]][/\\]$|^\*\*$|\*[./\\]|[./\\]\*|[\p{L}\p{N}_]\.[a-z]{2,5}$|(^|\/)\.\w+$/u.test(word);

/** Normalises full-width punctuation, and removes invisible characters and Markdown's escapes and emphasis. */
function plain(word: string): string {
  const usual = word.replace(/\p{Cf}/gu, '').replace(/[\uff0f\uff0a\uff0e\uff3c]/g, (wide) => wide.normalize('NFKC'));
  const inner = /^\*\*([^*/].*)\*\*$/.exec(usual)?.[1] ?? /^_{1,2}([^_].*\/)_{1,2}$/.exec(usual)?.[1] ?? usual;
  return inner.includes('\\*\\*') ? inner.replace(/\\([*_])/g, '$1') : inner;
}

/** The globs with which a line begins, and the remark after them. A line of prose has no globs. */
export function splitGlobs(text: string): { globs: string[]; remark: string } {
  const globs: string[] = [];
  let rest = text;
  while (rest !== '' && globs.length <= sizeLimits.globs) {
    const gap = separator.exec(rest)![0];
    const from = rest.slice(gap.length, gap.length + longestLine);
    const quoted = quotedFirst.exec(from);
    // In `app/(shop)/` the brackets are part of a name. In `billing/(ask first)` they open a remark.
    const typed = quoted?.[0] ?? bareFirst.exec(from)?.[0].replace(/\([^)]*$|(?<=[^./])\.$|(?<=\/)\.$/, '') ?? '';
    const glob = quoted ? quoted.slice(1).find(Boolean)!.trim() : plain(typed);
    const isAlone = endOfGlobs.test(from.slice(typed.length)) && (globs.length === 0 || gap.trim() !== '');
    const isOdd = /^[(|<#>']|^-*$|^\/\/|["`\p{Pi}\p{Pf}\p{So}\u3008-\u3011]|~~|\]\(|[)!]$|\/\]|\\_/u.test(glob);
    // Chinese has no spaces, so a whole sentence is one word.
    const isSentence = /^[\p{Script=Han}]{5,}$/u.test(glob);
    if (!quoted && (isOdd || isSentence || !(isAlone || isPath(glob)))) break;
    globs.push(glob);
    rest = rest.slice(gap.length + typed.length);
  }
  return { globs, remark: rest.trim() };
}

/** Extracts all text in backticks, and any quoted text that is a path. `rest` is the sentence without them. */
export function quotedIn(text: string): { quoted: string[]; rest: string } {
  const quoted: string[] = [];
  const rest = text.replace(inQuotes, (found) => {
    const inner = found.slice(1, -1).trim();
    if (!found.startsWith('`') && !isPath(inner)) return found;
    quoted.push(inner);
    return '';
  });
  return { quoted, rest };
}

/** The paths that a sentence names. */
export function pathsIn(text: string): string[] {
  const { quoted, rest } = quotedIn(text);
  const words = rest.split(/[\s,;:()"'!?\uff0c\uff1b\uff1a\u3001\u3002\uff08\uff09\u201c\u201d]+/).flatMap((word) => {
    if (word.length > sizeLimits.globCharacters) return [];
    const whole = plain(word.replace(/\.$/, ''));
    // Chinese runs into a path with no space between them.
    const runs = whole.match(/[\w.*][\w./*-]*/g) ?? [];
    const hasOwnRun = runs.some((run) => /\w\/|\w\.[a-z]/.test(run));
    return isPath(whole) && !hasOwnRun
      ? [whole]
      : runs.filter((run) => run !== '**' && (isPath(run) || /\w\/.+\//.test(run)));
  });
  return [...quoted.filter((each) => isPath(each) || each.includes('/')), ...words];
}

export const negation =
  /\b(?:not|no|never|except|excluding|without|avoid|forbid\w*|ban(?:s|ned)?|den(?:y|ied)|disallow\w*|prohibit\w*|protected|cannot|off[- ]limits|hands off|(?:keep|stay) out|read[- ]only)\b|n['\u2019]t\b|[不禁勿除]|只读/i;
export const exception = /\b(?:except|excluding|but|unless)\b|除[了非外]|不含|不包括/i;
export const isNegative = (text: string): boolean => negation.test(text);

/** Returns the normalised glob. Calls `refuse` if the glob is invalid. */
export function checkedGlob(typed: string, refuse: (cause: string) => never): string {
  const glob = typed
    .replace(/[\\\uff0f]/g, '/')
    .replace(/\p{Cf}/gu, '')
    .replace(/^\.?\//, '');
  if (glob.split('/').includes('..') || /^(~|[a-z]:)\//i.test(glob)) refuse(`"${typed}" leads outside the project.`);
  if (glob.startsWith('!')) refuse(`"${typed}" belongs in the other list, without its "!".`);
  if (/[,;\uff0c\u3001]\s|\uff0c|\u3001/.test(glob.replace(/\{[^{}]*\}/g, '')))
    refuse(`"${typed}" is more than one glob.`);
  if (/[/*]\s[(#-]|[/*]\s?\uff08/.test(glob)) refuse(`"${typed}" has a remark inside its quotes.`);
  if (glob.length > sizeLimits.globCharacters || (glob.match(/\*+/g)?.length ?? 0) > sizeLimits.globWildcards)
    refuse(`a glob has at most ${sizeLimits.globCharacters} characters and ${sizeLimits.globWildcards} wildcards.`);
  return ['', '.', '**/*', '**/'].includes(glob) ? wholeProject : glob;
}
