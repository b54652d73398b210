import { InvalidArgumentError, type Command } from 'commander';
import { safeText } from '../../text/safe-text.ts';
import type { Context, ExitCode } from '../context.ts';

type Action = (context: Context, ...args: never[]) => ExitCode | void;

type AddCommand<Name extends string> = (usage: Name | `${Name} ${string}`, description?: string) => Command;

export interface Builder {
  /** Adds commands that run the module's export of their name. The module is loaded only when one is called. */
  from: <Name extends string>(
    importModule: () => Promise<Record<Name, Action>>,
  ) => {
    /** A command without a description is hidden. */
    command: AddCommand<Name>;
    /** A command that takes `--json`. */
    listing: AddCommand<Name>;
  };
  /** For subcommands, such as those of `team`. */
  group: (name: string, description: string) => Builder;
}

export function builderFor(parent: Command, context: Context, setExitCode: (code: number) => void): Builder {
  parent.configureOutput({ outputError: (error, write) => write(safeText(error) + hintFor(error)) });
  return {
    from(importModule) {
      const command = (usage: string, description = ''): Command => {
        const added = parent.command(usage, { hidden: !description }).description(description);
        return added.action(async (...args) => {
          const actions: Record<string, Action> = await importModule();
          setExitCode((await actions[added.name()]!(context, ...(args as never[]))) ?? 0);
        });
      };
      return { command, listing: (...args) => command(...args).option('--json', 'print JSON') };
    },
    group: (name, description) => builderFor(parent.command(name).description(description), context, setExitCode),
  };
}

/** Returns a hint for a text that the shell split into words, or that was mistaken for an option. */
function hintFor(error: string): string {
  if (/too many arguments.*Expected [1-9]/.test(error)) return 'Put quotes around a text that has several words.\n';
  const isText = /unknown option '(?!--?[a-z][\w-]*[='])/i.test(error);
  return isText ? 'If that is your text, give the options first, then "--", then the text.\n' : '';
}

export function parseLimit(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 1000) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 1000.');
}
