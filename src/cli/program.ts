import { Argument, Command } from 'commander';
import type { Context } from './context.ts';
import { builderFor } from './program/builder.ts';
import { addHistoryCommands } from './program/history-commands.ts';
import { addRoomCommands } from './program/room-commands.ts';
import { addRulesCommands } from './program/rules-commands.ts';
import { addScriptCommands } from './program/script-commands.ts';
import { addSetupCommands } from './program/setup-commands.ts';
import { addTeamCommands } from './program/team-commands.ts';
import { addWorkCommands } from './program/work-commands.ts';

/** The commands and their flags. */
export function buildProgram(context: Context, setExitCode: (code: number) => void): Command {
  const program = new Command('seatmux')
    .description('Let one coding agent give tasks to the others. With no command, seatmux opens the control room.')
    .version(context.install.version)
    .exitOverride()
    .showHelpAfterError('Run `seatmux --help` for usage.')
    .helpCommand(true)
    .addHelpText(
      'after',
      '\nYou can shorten an id to any unique prefix. Exit codes: 0 success, 1 failed or refused, 2 wrong usage.',
    );
  const builder = builderFor(program, context, setExitCode);
  for (const add of [
    addRoomCommands,
    addWorkCommands,
    addRulesCommands,
    addTeamCommands,
    addHistoryCommands,
    addScriptCommands,
    addSetupCommands,
  ])
    add(builder);

  const { from } = builder;
  const completion = from(() => import('./commands/completion.ts'));
  completion
    .command('completion', 'print a shell script for Tab completion of commands, flags, providers and ids')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']));
  completion.command('complete [word...]');
  from(() => import('./commands/sweep.ts')).command('sweep <run> [pid...]');
  return program;
}
