import { join } from 'node:path';
import type { Repository } from './repository.ts';

/**
 * Stashes the changes to `paths`, which are relative to `top`, the top of the checkout. Returns the stash's commit, or
 * undefined if there were no changes.
 */
export async function stashOnly(top: Repository, paths: string[], message: string): Promise<string | undefined> {
  // With no path, git would stash everything.
  if (paths.length === 0) return undefined;
  const before = await top.commitOf('refs/stash');
  // `stash push` fails half-way on a staged deletion, so unstage those first.
  const deleted = await top.runOn(paths, ['diff', '-z', '--cached', '--name-only', '--no-renames', '--diff-filter=D']);
  await top.runOn(deleted, ['reset', '--quiet']);
  await top.withScratch(async (scratch) => {
    await top.machine.writeFile(join(scratch, 'paths'), paths.join('\0'));
    const list = [`--pathspec-from-file=${join(scratch, 'paths')}`, '--pathspec-file-nul'];
    await top.run(['stash', 'push', '--quiet', '--include-untracked', `--message=${message}`, ...list]);
  });
  const after = await top.commitOf('refs/stash');
  return after === before ? undefined : after;
}
