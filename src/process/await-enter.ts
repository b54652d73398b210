import { spawnSync } from 'node:child_process';

/** Prints safe text on this terminal, and returns at the next enter. */
export function awaitEnter(words: string): void {
  // Node cannot wait for a line here, as its own stdin does not block.
  spawnSync('/bin/sh', ['-c', 'printf "\\n%s " "$1"; read -r _', 'sh', words], { stdio: 'inherit' });
}
