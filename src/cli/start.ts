/* eslint-disable @typescript-eslint/no-require-imports -- `import()` would start Node's loader of ES modules. */
import { locateHome } from '../settings/home.ts';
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
  if (name === 'supervise') {
    // V8 would let garbage grow to four times what lives, and this process runs for days. The second flag is the shell
    // parser's. Both are set now, as a process whose flags change later can leave no cache.
    (require('node:v8') as typeof import('node:v8')).setFlagsFromString('--heap-growing-percent=30 --liftoff-only');
    return load<typeof import('./supervisor.ts')>(root, 'supervisor', name).supervisor(root);
  }
  const largeReplies = rest.length === 1 && rest[0] === '--large-replies';
  if (name === 'mcp' && (rest.length === 0 || largeReplies) && (flag === undefined || (flag === '--host' && value)))
    return load<typeof import('./front.ts')>(root, 'front', 'mcp').front(root, { host: value, largeReplies });
  // A run that only prints help would leave a poor cache for its command.
  const isPlain = /^[a-z]*$/.test(name ?? '') && !process.argv.some((word) => word === '--help' || word === '-h');
  return load<typeof import('./main.ts')>(root, 'main', isPlain ? (name ?? 'room') : 'help').main(root);
}

function load<Exports>(root: string, script: string, use: string): Exports {
  const { runScript } = require('./cached-script.ts') as typeof import('./cached-script.ts');
  return runScript(`${__dirname}/${script}.js`, { root, home: locateHome(process.env).folder, use }) as Exports;
}
