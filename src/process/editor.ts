import { spawnSync } from 'node:child_process';

/** Runs the person's editor on this terminal, and returns whether it ended well. */
export function runEditor(path: string, env: NodeJS.ProcessEnv): boolean {
  // The variable may hold arguments, as `code --wait` does.
  const script = `${env.VISUAL || env.EDITOR || 'vi'} "$1"`;
  return spawnSync('/bin/sh', ['-c', script, 'sh', path], { stdio: 'inherit', env }).status === 0;
}
