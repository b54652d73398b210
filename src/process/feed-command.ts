import { execFile } from 'node:child_process';
import type { Command } from './machine.ts';

/** Runs a command of the person's on this machine, with `input` on its stdin. Rejects on failure or timeout. */
export function feedCommand(
  { argv: [file = '', ...args], cwd, env }: Command,
  input: string,
  timeout: number,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const options = { cwd, env, timeout, killSignal: 'SIGKILL' } as const;
    const { stdin } = execFile(file, args, options, (error: Error | null) => (error ? reject(error) : resolve()));
    // Ignore write errors: the command need not read its input.
    stdin?.on('error', () => {}).end(input);
  });
}
