import { CommanderError } from 'commander';
import { checkArguments } from './check-arguments.ts';
import { buildProgram } from './program.ts';
import { runCommand } from './run-command.ts';

export function main(root: string): Promise<void> {
  return runCommand(root, async (context) => {
    const args = process.argv.slice(2);
    checkArguments(args);
    let exitCode = 0;
    try {
      const program = buildProgram(context, (code) => (exitCode = code));
      await program.parseAsync(args.length > 0 ? args : ['room'], { from: 'user' });
      return exitCode;
    } catch (error) {
      if (error instanceof CommanderError) return Math.sign(error.exitCode) * 2;
      throw error;
    }
  });
}
