// The supervisor writes its messages in English for a boss, so they name tools and arguments. The history stores that
// text. The control room rewords it for the person, one sentence at a time. Text with no wording, such as git's output,
// is left unchanged.
import { Refusal } from '../../protocol/refusal.ts';
import type { Language } from '../preamble.ts';
import { abilities } from './abilities.ts';
import { adoption } from './adoption.ts';
import { fields, fragments, statuses } from './fragments.ts';
import { meetings, teams } from './groups.ts';
import { pipelines } from './pipelines.ts';
import { providers } from './providers.ts';
import { roster } from './roster.ts';
import { steps } from './steps.ts';
import { supervisor } from './supervisor.ts';
import { tasks } from './tasks.ts';
import { work } from './work.ts';
import type { Wording } from './wording.ts';

export const sentences: Wording = {
  ...abilities,
  ...adoption,
  ...supervisor,
  ...roster,
  ...providers,
  ...tasks,
  ...work,
  ...pipelines,
  ...meetings,
  ...teams,
};

interface Pattern {
  /** The text around the holes. There is one more literal than there are holes. */
  literals: string[];
  holes: string[];
  told: Record<Language, string>;
}

const hole = /\{(\w+)\}/g;
/** A full stop inside quotes does not end a sentence. */
const sentence = /((?=\S)(?:"[^"]*"|`[^`]*`|.)+?(?:(?<=[.?])(?= |$)|$))( *)/gs;
/**
 * At the start of a sentence, only these holes match several words. Others would match the start of a CLI's own text.
 */
const holesOfSeveralWords = ['path', 'list', 'kind'];
/** These holes match only one word or a quoted text, in any position. */
const holesOfOneWord = ['id', 'provider', 'department', 'member', 'node', 'branch', 'post', 'count'];
/** The deepest nesting of causes in any of the supervisor's sentences. */
const deepest = 6;
/** A longer line must be some program's output, so it is left unchanged. */
const longestLine = 20_000;
/** A step that names an argument or speaks of the person was written for a boss. */
const forBoss = /\b[a-z]+_[a-z_]+\b|\bOmit\b|\b[Tt]he person\b/;

/** Sorts the patterns with the most literal text first, so that the most specific one matches. */
function patternsOf(wording: Wording): Pattern[] {
  const patterns = Object.entries(wording).map(([written, told]): Pattern => {
    const parts = written.split(hole);
    const [en, zh] = typeof told === 'string' ? [written, told] : (told ?? ['', '']);
    return {
      literals: parts.filter((_, at) => at % 2 === 0),
      holes: parts.filter((_, at) => at % 2 === 1),
      told: { en, zh },
    };
  });
  return patterns.sort((one, other) => other.literals.join('').length - one.literals.join('').length);
}

const sentencePatterns = patternsOf(sentences);
const statusPatterns = patternsOf(statuses);
const fragmentPatterns = patternsOf(fragments);
const patternsByHole: Record<string, Pattern[] | undefined> = {
  cause: sentencePatterns,
  status: statusPatterns,
  field: patternsOf(fields),
  kind: fragmentPatterns,
  why: fragmentPatterns,
  files: fragmentPatterns,
};

/** Returns the text in each hole. Each literal matches at its first occurrence, so there is no backtracking. */
function valuesIn(text: string, { literals, holes }: Pattern): string[] | undefined {
  const [first = '', last = ''] = [literals[0], literals.at(-1)];
  if (holes.length === 0) return text === first ? [] : undefined;
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const values: string[] = [];
  let from = first.length;
  for (const [index, name] of holes.entries()) {
    const literal = literals[index + 1]!;
    const to = index === holes.length - 1 ? text.length - last.length : text.indexOf(literal, from);
    if (to < from) return undefined;
    const value = text.slice(from, to);
    const isOneWord = from === 0 ? !holesOfSeveralWords.includes(name) : holesOfOneWord.includes(name);
    if (isOneWord && value.includes(' ') && !value.startsWith('"')) return undefined;
    if (name === 'status' && !Object.hasOwn(statuses, value)) return undefined;
    values.push(value);
    from = to + literal.length;
  }
  return values;
}

/** Undefined when no pattern fits. */
function told(text: string, patterns: Pattern[], language: Language, depth = 0): string | undefined {
  for (const pattern of depth < deepest ? patterns : []) {
    const values = valuesIn(text, pattern);
    if (!values) continue;
    return pattern.told[language].replace(hole, (_, name: string) => {
      const value = values[pattern.holes.indexOf(name)] ?? '';
      if (name === 'time') return localTime(value);
      return told(value, patternsByHole[name] ?? [], language, depth + 1) ?? value;
    });
  }
  return undefined;
}

function localTime(iso: string): string {
  const time = new Date(iso);
  // Swedish writes a time as 2027-01-03 14:30:00.
  return Number.isNaN(time.getTime()) ? iso : time.toLocaleString('sv').slice(0, 16);
}

/** `unknown` returns the text to show for a sentence that has no wording. */
export function retell(text: string, language: Language, unknown = (said: string): string => said): string {
  const lines = text.split('\n').flatMap((line) => {
    if (line.length > longestLine) return line;
    const retold = line.replace(sentence, (_, said: string, gap: string) => {
      const words = told(said, sentencePatterns, language) ?? unknown(said);
      return words === '' || (words !== said && /[。？]$/.test(words)) ? words : words + gap;
    });
    if (retold === line) return line;
    return retold.trim() === '' ? [] : retold.trimEnd();
  });
  return lines.join('\n');
}

/**
 * Drops a next step that has no wording and is written for a boss. If nothing is left, shows the default step for the
 * refusal's code. In Chinese, the default step also comes before a step that could not be translated.
 */
export function retellRefusal({ code, message, next, replacement }: Refusal, language: Language): Refusal {
  let hasUnknown = false;
  const own = retell(next, language, (said) => {
    if (forBoss.test(said)) return '';
    hasUnknown = true;
    return said;
  });
  const needsStep = next !== '' && (own === '' || (hasUnknown && language === 'zh'));
  // A newer supervisor may have a code that this room does not know.
  const [en, zh] = steps[code] ?? steps.internal_error;
  const step = [needsStep && { en, zh }[language], own].filter(Boolean).join(' ');
  return new Refusal(code, retell(message, language), { next: step, replacement });
}
