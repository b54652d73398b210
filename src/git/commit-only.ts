// Commits chosen files in the person's own checkout, and runs their hooks. A failure leaves git as it was.
import { join } from 'node:path';
import { Refusal } from '../protocol/refusal.ts';
import { abridged } from '../text/bytes.ts';
import { someOf } from '../text/some-of.ts';
import { gitFailed, Repository } from './repository.ts';
import { emptyTree } from './trees.ts';

/** Git's exit code when a hook rejects a commit. For its own errors git exits with 128. */
export const refusedByHook = 1;
const longestMinutes = 10;

/** Paths are relative to `top`, the top of the checkout. Other staged changes stay staged. Returns the commit. */
export async function commitOnly(top: Repository, paths: string[], message: string, hooks: string): Promise<string> {
  const head = await top.commitOf('HEAD');
  const wanted = new Set(paths);
  const others = new Set((await top.uncommitted()).filter((path) => !wanted.has(path)));
  const untracked = (await top.status()).flatMap((line) => (line.startsWith('??') ? line.slice(3) : []));
  // `commit --only` rejects files that are not in the index, so untracked files are added first.
  const added = untracked.filter((path) => wanted.has(path));
  const before = head ?? (await emptyTree(top));
  const staged = await top.run(['write-tree']);
  try {
    await top.runOn(added, ['update-index', '--add']);
    await runCommit(top, paths, message, hooks);
    const commit = await top.run(['rev-parse', 'HEAD']);
    const taken = await top.names(['diff-tree', '-r', '-z', '--name-only', before, commit]);
    const addedByHook = taken.filter((path) => others.has(path));
    if (addedByHook.length > 0) {
      await top.run(head ? ['update-ref', 'HEAD', head, commit] : ['update-ref', '-d', 'HEAD', commit]);
      throw hookRefused(`The hook added other changes to the commit: ${someOf(addedByHook)}.`);
    }
    // Changes that a hook stages, as a formatter does, reach the commit but not the checkout's index, so update the
    // index. A failure is ignored: the commit exists even if another git has locked the index.
    await top.runOn(taken, ['reset', '--quiet']).catch(() => {});
    return commit;
  } catch (error) {
    const now = await top.commitOf('HEAD');
    // If the timeout hit during a post-commit hook, the commit already exists.
    if (error instanceof TookTooLong && now && now !== head) return now;
    await top.runOn(paths, ['reset', '--quiet', staged]).catch(() => {});
    throw error;
  }
}

class TookTooLong extends Error {}

async function runCommit(top: Repository, paths: string[], message: string, hooks: string): Promise<void> {
  const limit = AbortSignal.timeout(longestMinutes * 60_000);
  const result = await top.withScratch(async (scratch) => {
    const list = join(scratch, 'paths');
    await top.machine.writeFile(list, paths.map((path) => `:(literal)${path}`).join('\0'));
    const options = [
      '--quiet',
      '--only',
      `--message=${message}`,
      `--pathspec-from-file=${list}`,
      '--pathspec-file-nul',
    ];
    // Hooks inherit the environment, so turn literal pathspecs off: a hook's own patterns have to work.
    return new Repository(top.machine, top.folder, top.env, limit)
      .attempt(['-c', `core.hooksPath=${hooks}`, 'commit', ...options], { GIT_LITERAL_PATHSPECS: '0' })
      .catch((error: unknown) => {
        throw limit.aborted ? new TookTooLong(`The commit was stopped after ${longestMinutes} minutes.`) : error;
      });
  });
  if (result.code === refusedByHook) throw hookRefused(abridged(`${result.stdout}${result.stderr}`.trim(), 1500));
  if (result.code !== 0) throw gitFailed('commit', top.folder, result);
}

function hookRefused(output: string): Refusal {
  return new Refusal('hook_refused', `A git hook stopped the commit. Nothing was changed.\n${output}`, {
    next: 'Fix what the hook reports, then try again.',
  });
}
