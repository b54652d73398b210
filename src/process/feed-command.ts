import { execFile } from 'node:child_process';
import type { Command } from './machine.ts';

/** Runs a command of the person's own on this machine, with `input` on its stdin. Rejects when it fails or outstays its time. */
export function feedCommand(
  { argv: [file = '', ...args], cwd, env }: Command,
  input: string,
  timeout: number,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const options = { cwd, env, timeout, killSignal: 'SIGKILL' } as const;
    const { stdin } = execFile(file, args, options, (error: Error | null) => (error ? reject(error) : resolve()));
    // It need not read its input.
    stdin?.on('error', () => {}).end(input);
  });
}
