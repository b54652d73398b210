import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder for one test file, which is also the home of the programs that the tests run. */
export function scratchFolder() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'seatmux-test-')));
  afterAll(() => rmSync(root, { recursive: true }));
  const env = { PATH: '/usr/bin:/bin:/opt/homebrew/bin', HOME: root, GIT_CONFIG_NOSYSTEM: '1' };

  function write(name: string, content: string | Buffer = '') {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Starting a process is slow, so a test puts all its cases in one script. Returns the script's output. */
  const run = (script: string, shell = '/bin/sh') =>
    spawnSync(shell, [write('script', script)], { cwd: root, env, encoding: 'utf8', maxBuffer: Infinity }).stdout;

  return { root, env, write, run };
}
