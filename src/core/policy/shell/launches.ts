// Finds the programs that a script starts, including through wrappers such as `env`. Only the deny rules need this.
import { basename } from 'node:path';
import type { ReadScript } from './read-script.ts';
import type { Script, Word } from './script.ts';

export interface Launch {
  /** The simple command that starts the program, as written. */
  text: string;
  /** Undefined if the program cannot be determined. */
  words?: Word[];
}

/** For each wrapper: its short options that take a value, and the number of operands before the wrapped command. */
const wrappers: Record<string, [valued: string, operands?: number]> = {
  ...Object.fromEntries(
    'builtin busybox command coproc nocorrect noglob nohup setsid unbuffer bunx - ! then do else'
      .split(' ')
      .map((name) => [name, ['']]),
  ),
  caffeinate: ['tw'],
  chrt: ['', 1],
  doas: ['uC'],
  env: ['uCPa'],
  exec: ['a'],
  flock: ['wE', 1],
  ionice: ['cn'],
  nice: ['n'],
  npx: ['p'],
  repeat: ['', 1],
  stdbuf: ['ioe'],
  sudo: ['CDghpRrTtUu'],
  taskset: ['', 1],
  time: ['fo'],
  timeout: ['ks', 1],
  watch: ['n'],
  xargs: ['adEIJLnPRSs'],
};
const shells = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash'];
const deepest = 8;
const unknown: Word = { source: '' };

/** Lower case, because macOS finds a program whatever the case of its name. */
export const programOf = (name: string): string => basename(name).toLowerCase();

export function launchesOf(script: Script, source: string, read: ReadScript, depth = 0): Launch[] {
  const found = script.commands.flatMap(({ text, words, input }) => {
    const inScript = (inner: string | undefined): Launch[] =>
      inner === undefined || depth >= deepest ? [{ text }] : launchesOf(read(inner), inner, read, depth + 1);
    let steps = 0;

    const through = ([name, ...args]: Word[]): Launch[] => {
      if (!name) return [];
      if (name.value === undefined || name.value.includes('{}') || ++steps > 32) return [{ text }];
      const program = programOf(name.value);
      const own = { text, words: [name, ...args] };
      if (shells.includes(program)) return [own, ...scriptsOfShell(args, input).flatMap(inScript)];
      if (program === 'trap') return [own, ...args.slice(0, 1).flatMap(({ value }) => inScript(value))];
      if (program === 'eval') return [own, { text }, ...inScript(args.map(({ value }) => value ?? '$_').join(' '))];
      if (program === 'alias' && args.length > 0) return [own, { text }];
      if (program === 'find') return [own, ...commandsOfFind(args).flatMap(through)];
      // Wrappers such as `watch` and `flock -c` pass a single word to a shell as a script.
      const run = (inner: Word[]): Launch[] =>
        /\s/.test(inner[0]?.value ?? '') ? inScript(inner[0]?.value) : through(inner);
      return [own, ...commandsOfWrapper(program, args).flatMap(run)];
    };
    return through(words);
  });
  return script.unreadable ? [...found, { text: source }] : found;
}

/**
 * The scripts that a shell is given. An undefined entry is a script whose text is unknown. A script file is not
 * inspected, just as no other program is.
 */
function scriptsOfShell(args: Word[], input: string | undefined): (string | undefined)[] {
  let flags = '';
  for (let at = 0; at < args.length; at++) {
    const { value } = args[at]!;
    if (value === '--version' || value === '--help') return [];
    if (value === undefined || !/^[-+]/.test(value)) {
      if (flags.includes('c')) return [value];
      if (value === undefined && args.length > at + 1 && flags === '' && /^["']?\$\w+["']?$/.test(args[at]!.source))
        return [undefined];
      return flags.includes('s') || value === '/dev/stdin' ? [input] : [];
    }
    if (!value.startsWith('--')) flags += value;
    if (/^[-+]\w*[oO]$|^--(?:rc|init-)file$/.test(value)) at++;
  }
  return [input];
}

function commandsOfFind(args: Word[]): Word[][] {
  return args.flatMap(({ value }, at) => {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(value ?? '')) return [];
    const end = args.findIndex((word, index) => index > at && (word.value === ';' || word.value === '+'));
    return [args.slice(at + 1, end < 0 ? undefined : end)];
  });
}

/** The commands that a wrapper may run. There are several if a long option may or may not take the next word. */
function commandsOfWrapper(program: string, args: Word[]): Word[][] {
  if (!Object.hasOwn(wrappers, program)) return [];
  const [valued, operands = 0] = wrappers[program]!;
  const commands: Word[][] = [];
  let toSkip = operands;
  let mayBeValue = false;
  for (let at = 0; at < args.length; at++) {
    const { source, value = source } = args[at]!;
    if (program === 'command' && /^-p?[vV]/.test(value)) return [];
    if (program === 'env' && /^-\w*S|^--s/.test(value)) return [[unknown]];
    if (value.startsWith('-')) {
      mayBeValue = /^--[^=]+$/.test(value);
      const first = [...value].findIndex((letter) => valued.includes(letter));
      if (!value.startsWith('--') && first === value.length - 1) at++;
    } else if (!/^"?\w+=/.test(value)) {
      if (toSkip <= 0) commands.push(program === 'xargs' ? [...args.slice(at), unknown] : args.slice(at));
      if (toSkip <= 0 && !mayBeValue) break;
      // If this word was an option's value, the command starts one word later.
      if (mayBeValue && toSkip > 0) commands.push(args.slice(at + toSkip));
      if (!mayBeValue) toSkip--;
      mayBeValue = false;
    }
  }
  return commands;
}
