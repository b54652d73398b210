/* eslint-disable @typescript-eslint/no-require-imports -- `import()` would start Node's loader of ES modules. */
import { status } from './commands/status.ts';
import { runCommand } from './run-command.ts';

/**
 * Every chat waits for `mcp`, tmux runs `status` every few seconds, and each command in the sandbox starts `confine`.
 * So their plain forms skip the parser of commands. All else, and every mistake, goes to `main`.
 */
export async function start(root: string): Promise<void> {
  const [name, flag, value, ...rest] = process.argv.slice(2);
  const [json, tmux] = [flag === '--json', flag === '--tmux'];
  if (name === 'status' && value === undefined && (flag === undefined || json || tmux))
    return runCommand(root, (context) => status(context, { json, tmux }));
  if (name === 'confine') {
    const { runConfined } = require('../process/sandbox/runner.ts') as typeof import('../process/sandbox/runner.ts');
    process.exit(await runConfined(root, process.argv.slice(3)));
  }
  const largeReplies = rest.length === 1 && rest[0] === '--large-replies';
  if (name === 'mcp' && (rest.length === 0 || largeReplies) && (flag === undefined || (flag === '--host' && value)))
    return (require('./front.ts') as typeof import('./front.ts')).front(root, { host: value, largeReplies });
  return (await import('./main.ts')).main(root);
}
