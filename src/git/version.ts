import isOlder from 'semver/functions/lt.js';
import type { Environment, Machine } from '../process/machine.ts';

/** `merge-tree --write-tree` came with this release. `rev-parse --path-format`, which `files_changed` needs, came with 2.31. */
export const oldestGit = '2.38.0';

export interface GitCheck {
  version?: string;
  error?: string;
}

/** Whether the git on the PATH of `env` can do all that seatmux asks of it. */
export async function checkGit(machine: Machine, env: Environment): Promise<GitCheck> {
  if (!(await machine.locate('git', env)))
    return { error: 'git is not on the PATH, so there are no worktrees and no files_changed.' };
  const { stdout, stderr } = await machine.run({ argv: ['git', '--version'], cwd: '/', env });
  // Apple's build prints "git version 2.39.5 (Apple Git-154)".
  const version = /^git version (\d+\.\d+\.\d+)/.exec(stdout)?.[1];
  if (!version) return { error: `git did not report its version: ${(stderr || stdout).trim()}` };
  if (!isOlder(version, oldestGit)) return { version };
  const lost = isOlder(version, '2.31.0') ? 'worktrees and files_changed do not work' : 'a worktree cannot be merged';
  return { version, error: `git ${version} is too old: ${lost}.` };
}
