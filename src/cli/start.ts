/* eslint-disable @typescript-eslint/no-require-imports -- `status` must not wait for what only the others need. */
import { locateHome } from '../settings/home.ts';
import { status } from './commands/status.ts';
import { runCommand } from './run-command.ts';

/** Node 20 would optimise much that runs only in the first second. Later releases lack the flag. */
const lateOptimising = process.versions.v8.startsWith('11.') ? ['--interrupt-budget=1300000'] : [];

/** V8's flags, by use. They are set before the script is read, as a process whose flags change later can leave no cache. */
const flagsByUse = new Map([
  ['room', lateOptimising],
  [
    'supervise',
    [
      ...lateOptimising,
      // V8 would let garbage grow to four times what lives, and this process runs for days.
      '--heap-growing-percent=30',
      // Its young generation is so small that helper threads cost more than they save.
      '--no-parallel-scavenge',
      // Otherwise each function takes V8's slow path for its first calls, and a first task is made of first calls.
      '--no-lazy-feedback-allocation',
      // The shell parser sets this one.
      '--liftoff-only',
    ],
  ],
]);

/**
 * Every chat waits for `mcp`, tmux runs `status` every few seconds, and each command in the sandbox starts `confine`.
 * So their plain forms skip the parser of commands. All else, and every mistake, goes to `main`.
 */
export async function start(root: string): Promise<void> {
  const [name, flag, value, ...rest] = process.argv.slice(2);
  const [json, tmux] = [flag === '--json', flag === '--tmux'];
  if (name === 'status' && value === undefined && (flag === undefined || json || tmux))
    return runCommand(root, (context) => status(context, { json, tmux }));
  if (name === 'confine') return load<typeof import('./confine.ts')>(root, name, name).confine();
  if (name === 'supervise') return load<typeof import('./supervisor.ts')>(root, 'supervisor', name).supervisor(root);
  const largeReplies = rest.length === 1 && rest[0] === '--large-replies';
  if (name === 'mcp' && (rest.length === 0 || largeReplies) && (flag === undefined || (flag === '--host' && value)))
    return load<typeof import('./front.ts')>(root, 'front', 'mcp').front(root, { host: value, largeReplies });
  // A run that only prints help would leave a poor cache for its command.
  const isPlain = /^[a-z]*$/.test(name ?? '') && !process.argv.some((word) => word === '--help' || word === '-h');
  return load<typeof import('./main.ts')>(root, 'main', isPlain ? (name ?? 'room') : 'help').main(root);
}

function load<Exports>(root: string, script: string, use: string): Exports {
  const { runScript } = require('./cached-script.ts') as typeof import('./cached-script.ts');
  for (const flag of flagsByUse.get(use) ?? [])
    (require('node:v8') as typeof import('node:v8')).setFlagsFromString(flag);
  // A seat's command may choose the variables of `confine`, and so must not choose the code that it runs.
  const home = script === 'confine' ? undefined : locateHome(process.env).folder;
  return runScript(`${__dirname}/${script}.js`, { root, home, use }) as Exports;
}
