import { spawnSync } from 'node:child_process';

/** Prints `words`, which must be safe for a terminal, and blocks until the person presses enter. */
export function awaitEnter(words: string): void {
  // A shell reads the line, because Node's own stdin is non-blocking.
  spawnSync('/bin/sh', ['-c', 'printf "\\n%s " "$1"; read -r _', 'sh', words], { stdio: 'inherit' });
}
