// Parses a program's arguments against a list of its harmless options. Any other option fails, even an abbreviation.
import type { Word } from '../shell/script.ts';

export interface Arguments {
  /** Each option as it is listed, with its value. */
  options: [name: string, value?: string][];
  operands: Word[];
  /** The words from the first operand on. A BSD program treats them all as files, even the options. */
  fromFirstOperand: Word[];
}

/**
 * `listed` is a space-separated list of options, such as `-l --all`. An option that ends in `:` takes a value, attached
 * or as the next word. An option that ends in `?` takes only an attached value. `-NUMBER` matches a numeric option such
 * as `-5`.
 */
export function readArguments(args: Word[], listed: string): Arguments | undefined {
  const known = new Set(listed.split(/\s+/));
  const read: Arguments = { options: [], operands: [], fromFirstOperand: [] };
  let hasOptionsEnded = false;
  for (let at = 0; at < args.length; at++) {
    const word = args[at]!;
    const text = word.value ?? word.glob;
    if (text === undefined) return undefined;
    if (hasOptionsEnded || !/^-./s.test(text)) {
      if (read.operands.push(word) === 1) read.fromFirstOperand = args.slice(at);
    } else if (text === '--') hasOptionsEnded = true;
    else if (/^-\d+$/.test(text) && known.has('-NUMBER')) read.options.push(['-NUMBER']);
    else {
      // Whatever `--include=*.ts` expands to is still that option.
      if (word.glob !== undefined && !/^--[\w-]+=/.test(text)) return undefined;
      const options = text.startsWith('--') ? longOption(text, known) : shortOptions(text, known);
      const last = options?.at(-1);
      if (!options || !last) return undefined;
      if (known.has(`${last[0]}:`) && last[1] === undefined) {
        last[1] = args[++at]?.value;
        // Reject a value that looks like an option: a version of the program that takes no value here would obey it.
        if (last[1] === undefined || (/^-\D/.test(last[1]) && last[0] !== '-e')) return undefined;
      }
      read.options.push(...options);
    }
  }
  return read;
}

export function hasOption({ options }: Arguments, ...names: string[]): boolean {
  return options.some(([name]) => names.includes(name));
}

function longOption(text: string, known: Set<string>): Arguments['options'] | undefined {
  const [, name = '', value] = /^(--[\w-]+)(?:=(.*))?$/s.exec(text) ?? [];
  const isKnown = known.has(`${name}:`) || known.has(`${name}?`) || (value === undefined && known.has(name));
  return name && isKnown ? [[name, value]] : undefined;
}

function shortOptions(text: string, known: Set<string>): Arguments['options'] | undefined {
  const options: Arguments['options'] = [];
  for (let at = 1; at < text.length; at++) {
    const name = `-${text[at]}`;
    if (known.has(`${name}:`) || known.has(`${name}?`)) return [...options, [name, text.slice(at + 1) || undefined]];
    if (!known.has(name)) return undefined;
    options.push([name]);
  }
  return options;
}
