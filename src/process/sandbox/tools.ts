import { Refusal } from '../../protocol/refusal.ts';
import { isWithin } from '../../text/paths.ts';
import type { Environment, Machine } from '../machine.ts';
import type { Tools } from './messages.ts';

const packages = { bash: 'bash', bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' };
const needed = process.platform === 'linux' ? (['bash', 'bwrap', 'socat', 'rg'] as const) : (['bash'] as const);

export const otherTier = 'Or the person can choose the tier `auto`, which asks before commands.';

/** These programs run outside the sandbox, so they are never taken from a folder that a command can write. */
export async function locateTools(machine: Machine, env: Environment, writable: string[]): Promise<Tools> {
  const folders = await Promise.all(
    (env.PATH ?? '').split(':').flatMap((folder) => (folder.startsWith('/') ? machine.realPath(folder) : [])),
  );
  const PATH = folders.filter((folder) => folder && !writable.some((place) => isWithin(place, folder))).join(':');
  const found = await Promise.all(needed.map(async (name) => [name, await machine.locate(name, { PATH })] as const));
  const missing = found.flatMap(([name, path]) => (path ? [] : packages[name]));
  if (missing.length === 0) return Object.fromEntries(found) as unknown as Tools;
  throw new Refusal('sandbox_unavailable', `The sandbox cannot run, as the PATH lacks ${missing.join(', ')}.`, {
    next: `Have the person install that, for example with \`sudo apt install ${missing.join(' ')}\`. ${otherTier}`,
  });
}
