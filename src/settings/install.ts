import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** This copy of seatmux. */
export interface Install {
  root: string;
  version: string;
  /** Runs it again, whatever the PATH. */
  command: string[];
}

export function describeInstall(root: string): Install {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as { version: string };
  return { root, version, command: [process.execPath, join(lastingPath(root), 'bin/seatmux.js')] };
}

/** pnpm gives each release a folder of its own, and keeps a link to the present one. Only that outlasts an upgrade. */
function lastingPath(root: string): string {
  const links = [resolve(process.argv[1] ?? '', '../..'), root.replace(/\/\.pnpm\/[^/]+(?=\/node_modules\/)/, '')];
  return links.find((link) => link !== root && existsSync(link) && realpathSync(link) === root) ?? root;
}
