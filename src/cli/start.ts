/* eslint-disable @typescript-eslint/no-require-imports -- `status` must not wait for what only the others need. */
import { locateHome } from '../settings/home.ts';
import { status } from './commands/status.ts';
import { runCommand } from './run-command.ts';

/**
 * Delays optimisation: Node 20 would optimise much code that runs only in the first second. Later releases lack the
 * flag.
 */
const lateOptimising = process.versions.v8.startsWith('11.') ? ['--interrupt-budget=1300000'] : [];

/**
 * V8's flags for each use. They are set before the script is read: a process whose flags change later saves no cache.
 */
const flagsByUse = new Map([
  ['room', lateOptimising],
  [
    'supervise',
    [
      ...lateOptimising,
      // By default V8 lets the heap grow to four times the live data, and this process runs for days.
      '--heap-growing-percent=30',
      // The supervisor's young generation is so small that helper threads cost more than they save.
      '--no-parallel-scavenge',
      // Otherwise a function's first calls take V8's slow path, and the first task consists of first calls.
      '--no-lazy-feedback-allocation',
      // The shell parser sets this flag later. Setting it now keeps the flags from changing.
      '--liftoff-only',
    ],
  ],
]);

/**
 * Every chat waits for `mcp`, tmux runs `status` every few seconds, and each command in the sandbox starts `confine`.
 * So the plain forms of these commands bypass commander. Everything else, including every usage error, goes to `main`.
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
    return load<typeof import('./mcp.ts')>(root, name, name).mcp(root, { host: value, largeReplies });
  // A run that only prints help uses its own cache, because it would compile little of what the command needs.
  const isPlain = /^[a-z]*$/.test(name ?? '') && !process.argv.some((word) => word === '--help' || word === '-h');
  return load<typeof import('./main.ts')>(root, 'main', isPlain ? (name ?? 'room') : 'help').main(root);
}

function load<Exports>(root: string, script: string, use: string): Exports {
  const { runScript } = require('./cached-script.ts') as typeof import('./cached-script.ts');
  for (const flag of flagsByUse.get(use) ?? [])
    (require('node:v8') as typeof import('node:v8')).setFlagsFromString(flag);
  // A seat's command controls the environment of `confine`. Never load its cache from a home that the environment
  // names.
  const home = script === 'confine' ? undefined : locateHome(process.env).folder;
  return runScript(`${__dirname}/${script}.js`, { root, home, use }) as Exports;
}
