import { status } from './commands/status.ts';
import { runCommand } from './run-command.ts';

/**
 * Every chat waits for `mcp`, tmux runs `status` every few seconds, and each command in the sandbox starts `confine`.
 * So their plain forms load neither the parser of
 * commands nor any ES module. All else, and every mistake, goes to `main`.
 */
export async function start(root: string): Promise<void> {
  const [name, flag, value, ...rest] = process.argv.slice(2);
  const [json, tmux] = [flag === '--json', flag === '--tmux'];
  if (name === 'status' && value === undefined && (flag === undefined || json || tmux))
    return runCommand(root, (context) => status(context, { json, tmux }));
  if (name === 'confine')
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    process.exit(
      await (require('../process/sandbox/runner.ts') as typeof import('../process/sandbox/runner.ts')).runConfined(
        root,
        process.argv.slice(3),
      ),
    );
  const largeReplies = rest.length === 1 && rest[0] === '--large-replies';
  if (name === 'mcp' && (rest.length === 0 || largeReplies) && (flag === undefined || (flag === '--host' && value)))
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    return (require('./front.ts') as typeof import('./front.ts')).front(root, { host: value, largeReplies });
  return (await import('./main.ts')).main(root);
}
