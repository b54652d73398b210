import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const command = [process.execPath, fileURLToPath(new URL('../../bin/seatmux.js', import.meta.url))];

/** The same under vitest, less the look at every source file with which a checkout finds its bundle. */
export const builtCommand = [process.execPath, process.env.BUILT_SEATMUX ?? command[1]];

/** Runs seatmux as a script does, with no terminal. It never rejects: look at `exitCode`. */
export function runCommand(
  args: string[],
  options: { env: Record<string, string>; cwd: string; input?: string | Buffer },
  seatmux = builtCommand,
) {
  const [node, ...rest] = seatmux;
  return execa(node, [...rest, ...args], { extendEnv: false, reject: false, input: '', ...options });
}
