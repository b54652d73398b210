import { execFile } from 'node:child_process';
import type { Writable } from 'node:stream';

/** Through OSC 52, which also works over ssh. tmux ignores that from a program by default, so it is told itself. */
export function copyText(text: string, stdout: Writable, env: NodeJS.ProcessEnv): void {
  stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  if (!env.TMUX) return;
  const { stdin } = execFile('tmux', ['load-buffer', '-w', '-'], { env }, () => {});
  stdin?.on('error', () => {}).end(text);
}
