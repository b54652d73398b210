import { isAbsolute, resolve } from 'node:path';
import type { Environment, Machine } from './machine.ts';

/**
 * The temp folder of a process with `env`, and `/tmp`, each both as written and with symlinks resolved. On macOS both
 * are behind a symlink, and a CLI's rule for one spelling does not cover the other.
 */
export async function tempFoldersOn(machine: Machine, env: Environment): Promise<string[]> {
  const written = new Set([machine.tempFolder(env), '/tmp'].filter(isAbsolute).map((folder) => resolve(folder)));
  const real = await Promise.all([...written].map((folder) => machine.realPath(folder)));
  return [...new Set([...written, ...real])].filter((folder) => folder !== undefined);
}
