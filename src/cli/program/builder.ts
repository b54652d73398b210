import { InvalidArgumentError, type Command } from 'commander';
import { safeText } from '../../text/safe-text.ts';
import type { Context, ExitCode } from '../context.ts';

type Action = (context: Context, ...args: never[]) => ExitCode;

export interface Builder {
  command: (usage: string, description: string) => Command;
  /** A command that takes `--json`. */
  listing: (usage: string, description: string) => Command;
  /** A command's code is loaded only when it is called. */
  load: (find: () => Promise<Action>) => (...args: unknown[]) => Promise<void>;
}

export function builderFor(program: Command, context: Context, setExitCode: (code: number) => void): Builder {
  program.configureOutput({ outputError: (error, write) => write(safeText(error) + hintFor(error)) });
  const command: Builder['command'] = (usage, description) => program.command(usage).description(description);
  return {
    command,
    listing: (usage, description) => command(usage, description).option('--json', 'print JSON'),
    load:
      (find) =>
      async (...args) =>
        setExitCode((await (await find())(context, ...(args as never[]))) ?? 0),
  };
}

/** For a text that the shell split, or that was taken for an option. */
function hintFor(error: string): string {
  if (/too many arguments.*Expected [1-9]/.test(error)) return 'Put a text of several words in quotes.\n';
  const isText = /unknown option '(?!--?[a-z][\w-]*[='])/i.test(error);
  return isText ? 'If that is your text, give the options first, then "--", then the text.\n' : '';
}

export function parseLimit(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 1000) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 1000.');
}
