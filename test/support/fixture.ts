import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

export const fixture = (path: string) => fileURLToPath(new URL(`../../fixtures/${path}`, import.meta.url));

/** For the CLIs that need Node 22. */
export const newerNode = fixture('clis/node_modules/.node/bin/node');

/** Writes an executable that runs `argv` with its own arguments appended. */
export function writeLauncher(path: string, argv: string[]) {
  const words = argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  return writeFile(path, `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, { mode: 0o755 });
}
