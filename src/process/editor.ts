import { spawnSync } from 'node:child_process';

/** A shell command, as it may hold arguments, such as `code --wait`. */
export function editorIn(env: NodeJS.ProcessEnv): string {
  return env.VISUAL || env.EDITOR || 'vi';
}

/** Runs the person's editor on this terminal, and returns whether it ended well. */
export function runEditor(path: string, env: NodeJS.ProcessEnv): boolean {
  return spawnSync('/bin/sh', ['-c', `${editorIn(env)} "$1"`, 'sh', path], { stdio: 'inherit', env }).status === 0;
}
