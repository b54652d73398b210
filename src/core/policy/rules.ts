// Matches commands against patterns. An allow rule matches word for word. A deny rule also matches close variants.
import { parsePattern, type Pattern } from '../../settings/rule-pattern.ts';
import { programOf } from './shell/launches.ts';
import type { Word } from './shell/script.ts';

export interface Rule extends Pattern {
  /** The setting that the rule comes from, and its pattern: `rules.allow: npm test *`. */
  name: string;
}

export function rulesFrom(source: string, patterns: string[]): Rule[] {
  return patterns.map((text) => {
    const pattern = parsePattern(text);
    if (typeof pattern === 'string') throw new Error(`The pattern ${text} ${pattern}.`);
    return { ...pattern, name: `${source}: ${text}` };
  });
}

/**
 * A word's text for matching. A path such as `~/x` has no fixed value, so it matches a pattern spelled the same way.
 */
const spelling = ({ value, source }: Word): string | undefined =>
  value ?? (/^~[\w./-]*$/.test(source) ? source : undefined);

export function allows({ words, isOpen }: Pattern, command: Word[]): boolean {
  const hasRightLength = isOpen ? command.length >= words.length : command.length === words.length;
  return hasRightLength && words.every((word, at) => spelling(command[at]!) === word);
}

const isOption = (word: string | undefined): word is string => /^-./.test(word ?? '');

/**
 * Whether a deny pattern matches. The program may have any path, and options may be anywhere: `git push --force *`
 * matches `/usr/bin/git -C x push origin --force`. Returns `maybe` if the command has an expansion where the pattern
 * has a word.
 */
export function denies(
  { words: [program = '', ...rest], isOpen }: Pattern,
  [name, ...args]: Word[],
): 'yes' | 'maybe' | 'no' {
  if (programOf(name?.value ?? '') !== programOf(program)) return 'no';
  const given = args.map((word) => spelling(word) ?? word.glob ?? (isOption(word.source) ? word.source : undefined));
  const options = rest.filter(isOption);
  if (!options.every((option) => hasOption(given, option))) return 'no';
  const operands = rest.filter((word) => !isOption(word));

  // Each state is a number of operands matched so far, and whether that is certain.
  let states = new Map([[0, true]]);
  for (const [at, word] of given.entries()) {
    const before = given[at - 1];
    const mayBeValue = isOption(before) && !/^--no-|=|^--$/.test(before);
    const next = new Map<number, boolean>();
    const reach = (matched: number, isCertain: boolean): unknown => next.set(matched, isCertain || !!next.get(matched));
    for (const [matched, isCertain] of states) {
      if (matched === operands.length) {
        if (isOpen || (isOption(word) && hasOption(options, word))) reach(matched, isCertain);
        continue;
      }
      if (isOption(word) || mayBeValue) reach(matched, isCertain);
      if (word === operands[matched]) reach(matched + 1, isCertain);
      else if (word === undefined || (args[at]?.glob !== undefined && !/[./]/.test(word)))
        for (let count = matched; count <= operands.length; count++) reach(count, false);
    }
    states = next;
  }
  const isCertain = states.get(operands.length);
  return isCertain === undefined ? 'no' : isCertain ? 'yes' : 'maybe';
}

/** `-rf` also matches `-fr` and `-r -f`. */
function hasOption(given: (string | undefined)[], option: string): boolean {
  if (given.some((word) => word === option || word?.startsWith(`${option}=`))) return true;
  const letters = given.filter((word) => /^-[a-z]+$/i.test(word ?? '')).join('');
  return /^-[a-z]+$/i.test(option) && [...option].every((letter) => letters.includes(letter));
}
