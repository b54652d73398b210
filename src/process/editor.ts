import { spawnSync } from 'node:child_process';

/** The person's editor, as a shell command: it may include arguments, such as `code --wait`. */
export function editorIn(env: NodeJS.ProcessEnv): string {
  return env.VISUAL || env.EDITOR || 'vi';
}

/** Runs the person's editor on this terminal, and returns whether it exited with 0. */
export function runEditor(path: string, env: NodeJS.ProcessEnv): boolean {
  return spawnSync('/bin/sh', ['-c', `${editorIn(env)} "$1"`, 'sh', path], { stdio: 'inherit', env }).status === 0;
}
