import type { Argument, Command, Option } from 'commander';

/** What the word under the cursor is for. */
export interface Position {
  command: Command;
  /** The flag or argument whose value is being typed. */
  valueOf?: Option | Argument;
  mayBeFlag: boolean;
  typed: string;
  /** The arguments before the cursor. `flags` has the values of the earlier flags, by their long names. */
  operands: string[];
  flags: Map<string | undefined, string>;
}

/** A position that takes a model or an effort. */
export interface ModelQuery {
  wanted: 'model' | 'effort';
  /** A provider or a post. */
  who: string;
  /** The model whose efforts to list. The default is the default model of `mode`. */
  model?: string;
  mode: 'task' | 'meeting';
}

const joined = /^(--[^=]*)=(.*)/s;

/** `words` are those after `seatmux`, and end with the one under the cursor. */
export function positionIn(program: Command, words: string[]): Position {
  const typed = words.at(-1) ?? '';
  let command = program;
  let waiting: Option | undefined;
  const operands: string[] = [];
  const flags: Position['flags'] = new Map();
  let hasFlags = true;
  const takingValue = (flag: string): Option | undefined =>
    command.options.find(({ long, short, required }) => required && (long === flag || short === flag));

  for (const word of words.slice(0, -1)) {
    const child = command.commands.find((each) => each.name() === word);
    const [, flag, value = ''] = (hasFlags && joined.exec(word)) || [];
    if (waiting || flag) {
      flags.set(waiting?.long ?? flag, waiting ? word : value);
      waiting = undefined;
    } else if (hasFlags && word === '--') hasFlags = false;
    else if (hasFlags && /^-./.test(word)) waiting = takingValue(word);
    else if (child && operands.length === 0) command = child;
    else if (word !== 'help' || command.commands.length === 0) operands.push(word);
  }
  const before = { command, operands, flags };
  if (waiting) return { ...before, valueOf: waiting, mayBeFlag: false, typed };
  const [, flag, value = ''] = (hasFlags && joined.exec(typed)) || [];
  if (flag) return { ...before, valueOf: takingValue(flag), mayBeFlag: false, typed: value };
  const last = command.registeredArguments.at(-1);
  const valueOf = command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined);
  return { ...before, valueOf, mayBeFlag: hasFlags, typed };
}

const modelSetting = /^(?:providers\.([\w-]+)\.(task|meeting)|posts\.([\w-]+))\.(model|effort)$/;

/** Recognises the value of `--model` or `--effort` after a provider or post, and of a model or effort setting. */
export function modelQueryAt({ valueOf, operands: [first], flags }: Position): ModelQuery | undefined {
  const name = valueOf?.name();
  if (first === undefined) return undefined;
  if (name === 'model' || name === 'effort')
    return { wanted: name, who: first, model: flags.get('--model'), mode: 'task' };
  const [, provider, mode, post = '', key] = (name === 'value' && modelSetting.exec(first.toLowerCase())) || [];
  if (key !== 'model' && key !== 'effort') return undefined;
  return { wanted: key, who: provider ?? post, mode: mode === 'meeting' ? mode : 'task' };
}
