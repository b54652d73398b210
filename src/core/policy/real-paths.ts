import { isAbsolute, join } from 'node:path';
import type { Machine } from '../../process/machine.ts';

/**
 * Resolves the paths in a seat's request. Returns undefined if the CLI might resolve a path differently from seatmux:
 * CLIs differ on `~` and on `..` after a symlink, and each process has its own /proc and /dev.
 */
export async function realPathsOf(paths: string[], cwd: string, machine: Machine): Promise<string[] | undefined> {
  if (paths.length === 0 || paths.some((path) => /^~|(^|\/)\.\.(\/|$)/.test(path))) return undefined;
  const whole = paths.map((path) => (isAbsolute(path) ? join(path) : join(cwd, path)));
  const real = await Promise.all(whole.map((path) => machine.realPath(path)));
  return whole.every(isShared) && real.every(isShared) ? real : undefined;
}

function isShared(path: string | undefined): path is string {
  return path !== undefined && !/^\/(proc|dev(?!\/shm\/))(\/|$)/.test(path);
}
