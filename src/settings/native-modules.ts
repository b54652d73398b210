import { accessSync, chmodSync, constants, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import { shellWord } from '../text/shell-word.ts';
import type { Install } from './install.ts';

/** Where each module looks for its binary, in order. */
const binaries = {
  sqlite3: ['build/Release/node_sqlite3.node'],
  'node-pty': ['build/Release/pty.node', `prebuilds/${process.platform}-${process.arch}/pty.node`],
};
type Name = keyof typeof binaries;

/** Loads the native modules and repairs what it can. Returns the cause and the fix for each module that still fails. */
export function nativeFaults({ root }: Pick<Install, 'root'>): Map<Name, Refusal> {
  const require = createRequire(join(root, 'package.json'));
  const faults = new Map<Name, Refusal>();
  for (const name of Object.keys(binaries) as Name[]) {
    const fault = faultOf(name, require);
    if (fault) faults.set(name, fault);
  }
  return faults;
}

const broken = (cause: string, next: string): Refusal => new Refusal('supervisor_unavailable', cause, { next });

function faultOf(name: Name, require: NodeJS.Require): Refusal | undefined {
  const reinstall = 'Install seatmux again; in a checkout, run `npm ci`.';
  const folder = require.resolve
    .paths(name)
    ?.map((modules) => join(modules, name))
    .find(existsSync);
  if (!folder) return broken(`The native module ${name} is not installed.`, reinstall);

  // Running the install script by name bypasses a package manager's allow list of scripts.
  const install = `npm run install --prefix ${shellWord(folder)}`;
  const compile = `Compile it as the owner of that folder, which needs Python, make and a C++ compiler: npm_config_build_from_source=true ${install}`;
  const binary = binaries[name].map((path) => join(folder, path)).find(existsSync);
  if (!binary) {
    return broken(
      `The native module ${name} has no binary for this system: its install script was skipped, has failed or still runs.`,
      name === 'sqlite3' ? `Run that script, as the owner of its folder: ${install}` : compile,
    );
  }
  // Load the binary first, because node-pty would hide the reason that it failed to load.
  for (const [path, fix] of [[binary, compile] as const, [name, reinstall] as const]) {
    try {
      require(path);
    } catch (error) {
      const why = messageOf(error)
        .replace(/\nRequire stack:.*/s, '')
        .replace(/\s+/g, ' ');
      return broken(`The native module ${name} does not load in Node ${process.version}: ${why}`, fix);
    }
  }
  return helperFault(join(dirname(binary), 'spawn-helper'));
}

/** On macOS node-pty starts every process through this file, and some package managers drop its execute bit. */
function helperFault(helper: string): Refusal | undefined {
  if (!existsSync(helper) || isExecutable(helper)) return undefined;
  try {
    chmodSync(helper, 0o755);
    return undefined;
  } catch {
    return broken(
      `No seat can start, as ${helper} lacks its execute bit.`,
      `Run, as its owner: chmod +x ${shellWord(helper)}`,
    );
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
