import { join } from 'node:path';
import { execa } from 'execa';
import { root } from '../../bin/bundle.js';

export const command = [process.execPath, join(root, 'bin/seatmux.js')];

/** The install folder that `build.ts` has made. Outside vitest it is the checkout. */
export const builtRoot = process.env.BUILT_SEATMUX ?? root;
export const builtCommand = [process.execPath, join(builtRoot, 'bin/seatmux.js')];

/** Runs seatmux as a script does, with no terminal. It never rejects: look at `exitCode`. */
export function runCommand(
  args: string[],
  options: { env: Record<string, string>; cwd: string; input?: string | Buffer },
  seatmux = builtCommand,
) {
  const [node, ...rest] = seatmux;
  return execa(node, [...rest, ...args], { extendEnv: false, reject: false, input: '', ...options });
}
