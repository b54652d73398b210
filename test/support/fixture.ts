import { writeFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';

export const fixture = (path: string) => fileURLToPath(new URL(`../../fixtures/${path}`, import.meta.url));

/** For the CLIs that need Node 22. */
export const newerNode = fixture('clis/node_modules/.node/bin/node');

/** Writes an executable that runs `argv` with its own arguments appended. */
export function writeLauncher(path: string, argv: string[]) {
  const words = argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  return writeFile(path, `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, { mode: 0o755 });
}

/**
 * Writes an executable for a CLI that runs on Node 22. The flags turn off V8's optimiser and make garbage collection
 * rare, because a CLI in a test exits too soon to gain from optimised code or from frequent collections.
 */
export function writeNodeLauncher(path: string, script: string) {
  const preload = fileURLToPath(new URL('node-cli.cjs', import.meta.url));
  const flags = [
    '--no-opt',
    '--liftoff-only',
    '--single-threaded-gc',
    '--min-semi-space-size=32',
    '--initial-old-space-size=400',
  ];
  return writeLauncher(path, [newerNode, ...flags, `--require=${preload}`, script]);
}

const hasMemoryToSpare = Math.min(totalmem(), process.constrainedMemory() || Infinity) > 15 * 2 ** 30;

/**
 * Writes an executable for OpenCode or Kilo. Garbage collection takes up to 40% of their time and saves about 1 GB, so
 * it is turned off if the machine has enough memory.
 */
export function writeBunLauncher(bin: string, name: string) {
  const variables = hasMemoryToSpare ? ['BUN_JSC_useGC=0'] : [];
  return writeLauncher(`${bin}/${name}`, ['/usr/bin/env', ...variables, fixture(`clis/node_modules/.bin/${name}`)]);
}
