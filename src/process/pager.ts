import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { awaitEnter } from './await-enter.ts';

export interface Pager {
  /** A shell command. */
  command: string;
  wantsColour: boolean;
}

const isOff = (value = ''): boolean => /^(false|never|no|off|0)$/i.test(value);

/** What `git diff` would use in the person's own folder. Never ask in a seat's: its settings could name any program. */
export function pagerIn(folder: string, env: NodeJS.ProcessEnv): Pager {
  const cwd = existsSync(folder) ? folder : '/';
  function git(...args: string[]): string | undefined {
    const { status, stdout } = spawnSync('git', args, { cwd, env, encoding: 'utf8', timeout: 5000 });
    return status === 0 ? stdout.trim() : undefined;
  }
  const forDiffs = env.GIT_PAGER === undefined ? git('config', 'pager.diff') : undefined;
  const isCommand = forDiffs && !isOff(forDiffs) && !/^(true|yes|on|1)$/i.test(forDiffs);
  return {
    command: isCommand ? forDiffs : (git('var', 'GIT_PAGER') ?? (env.GIT_PAGER || env.PAGER || 'less')),
    wantsColour: !isOff(git('config', 'color.pager')) && !isOff(git('config', '--get-colorbool', 'color.diff', 'true')),
  };
}

/** A pager that ends sooner did not wait to be closed, as `cat` never does, and delta does not for a short diff. */
const shortestStayMs = 700;

/** Shows safe text on this terminal, and returns whether the pager ended well. `hold` asks for enter, if it ends at once. */
export function runPager({ command }: Pager, text: string, hold: string, env: NodeJS.ProcessEnv): boolean {
  const start = performance.now();
  // The shell has to outlast a ctrl-c that the pager takes for itself.
  const { status, signal } = spawnSync('/bin/sh', ['-c', `trap : INT; ${command}`], {
    input: text,
    stdio: ['pipe', 'inherit', 'inherit'],
    // Outside a UTF-8 locale, less would read the last byte of the mark ␛ as the start of a sequence.
    env: { LESS: 'R', LESSCHARSET: 'utf-8', LV: '-c', ...env },
  });
  if (status === 0 && performance.now() - start < shortestStayMs) awaitEnter(hold);
  return status === 0 || status === 130 || signal === 'SIGINT';
}
