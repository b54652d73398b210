import { execFile } from 'node:child_process';
import type { Writable } from 'node:stream';

/** Tries every way to the clipboard that may be open, since a terminal does not say whether OSC 52 worked. */
export function copyText(text: string, stdout: Writable, env: NodeJS.ProcessEnv): void {
  const pipeTo = (program: string, args: string[], more = {}): void => {
    const { stdin } = execFile(program, args, { env: { ...env, ...more } }, () => {});
    stdin?.on('error', () => {}).end(text);
  };
  stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  // By default tmux ignores OSC 52 from a program.
  if (env.TMUX) pipeTo('tmux', ['load-buffer', '-w', '-']);
  // Terminal.app ignores OSC 52 too, so also try pbcopy, which decodes by the locale. Skip it over ssh, where it would
  // fill the wrong machine's clipboard.
  if (!env.SSH_CONNECTION && !env.SSH_TTY) pipeTo('pbcopy', [], { LC_ALL: 'en_US.UTF-8' });
}
