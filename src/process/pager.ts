import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { awaitEnter } from './await-enter.ts';

export interface Pager {
  /** A shell command. */
  command: string;
  wantsColour: boolean;
}

const isOff = (value = ''): boolean => /^(false|never|no|off|0)$/i.test(value);

/**
 * The pager that `git diff` would use in the person's folder. Never pass a seat's folder: its git config could name any
 * program.
 */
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

/** A pager that exits sooner did not wait for the person. `cat` never waits, and delta does not for a short diff. */
const shortestStayMs = 700;

/**
 * Pages text that is safe for a terminal, and returns whether the pager succeeded. If the pager exits at once, this
 * prints `hold` and waits for enter.
 */
export function runPager({ command }: Pager, text: string, hold: string, env: NodeJS.ProcessEnv): boolean {
  const start = performance.now();
  // The trap keeps the shell alive when the pager handles a ctrl-c itself.
  const { status, signal } = spawnSync('/bin/sh', ['-c', `trap : INT; ${command}`], {
    input: text,
    stdio: ['pipe', 'inherit', 'inherit'],
    // Outside a UTF-8 locale, less would read the last byte of the mark ␛ as the start of a sequence.
    env: { LESS: 'R', LESSCHARSET: 'utf-8', LV: '-c', ...env },
  });
  if (status === 0 && performance.now() - start < shortestStayMs) awaitEnter(hold);
  return status === 0 || status === 130 || signal === 'SIGINT';
}
