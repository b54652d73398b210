import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { lastingNode, launcherFor, type Paths } from './launcher.ts';

/** This copy of seatmux. */
export interface Install {
  root: string;
  version: string;
  paths: Paths;
  /** The command that starts this copy. It does not depend on PATH, and still works after Node is upgraded. */
  command: string[];
}

export function describeInstall(root: string): Install {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as { version: string };
  const paths: Paths = [lastingNode(process.execPath), join(lastingPath(root), 'bin/seatmux.js')];
  const launcher = launcherFor(paths);
  return { root, version, paths, command: launcher ? ['/bin/sh', '-c', launcher, 'seatmux'] : paths };
}

/** pnpm installs each release in its own folder, and links to the current one. Only the link survives an upgrade. */
function lastingPath(root: string): string {
  const links = [resolve(process.argv[1] ?? '', '../..'), root.replace(/\/\.pnpm\/[^/]+(?=\/node_modules\/)/, '')];
  return links.find((link) => link !== root && existsSync(link) && realpathSync(link) === root) ?? root;
}
