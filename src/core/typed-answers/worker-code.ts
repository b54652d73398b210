// The bundle has the worker's code inside it: bin/build.js replaces this module.
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

let code: string | undefined;

export function workerCode(): string {
  const entryPoints = [fileURLToPath(new URL('worker.ts', import.meta.url))];
  return (code ??= buildSync({ entryPoints, bundle: true, platform: 'node', write: false }).outputFiles[0]!.text);
}
