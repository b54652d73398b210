import type { Argument, Command, Option } from 'commander';

/** What the word under the cursor is for. */
export interface Position {
  command: Command;
  /** The flag or the argument that it is the value of. */
  valueOf?: Option | Argument;
  mayBeFlag: boolean;
  typed: string;
}

/** `words` are those after `seatmux`, and end with the one under the cursor. */
export function positionIn(program: Command, words: string[]): Position {
  const typed = words.at(-1) ?? '';
  let command = program;
  let waiting: Option | undefined;
  let operands = 0;
  let hasFlags = true;
  const takingValue = (flag: string): Option | undefined =>
    command.options.find(({ long, short, required }) => required && (long === flag || short === flag));

  for (const word of words.slice(0, -1)) {
    const child = command.commands.find((each) => each.name() === word);
    if (waiting) waiting = undefined;
    else if (hasFlags && word === '--') hasFlags = false;
    else if (hasFlags && /^-./.test(word)) waiting = takingValue(word);
    else if (child && operands === 0) command = child;
    else if (word !== 'help' || command.commands.length === 0) operands++;
  }
  if (waiting) return { command, valueOf: waiting, mayBeFlag: false, typed };
  const [, flag, value = ''] = (hasFlags && /^(--[^=]*)=(.*)/s.exec(typed)) || [];
  if (flag) return { command, valueOf: takingValue(flag), mayBeFlag: false, typed: value };
  const last = command.registeredArguments.at(-1);
  const valueOf = command.registeredArguments[operands] ?? (last?.variadic ? last : undefined);
  return { command, valueOf, mayBeFlag: hasFlags, typed };
}
