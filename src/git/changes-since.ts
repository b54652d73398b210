import { linksIn, lookInside } from './contents.ts';
import { diffOf, filesIn, type Part } from './diff.ts';
import type { Repository } from './repository.ts';
import { emptyTree } from './trees.ts';

export interface Changes {
  diff: string;
  /** The commit that the diff starts from. Absent in a repository with no commit. */
  base?: string;
  /** The requested files that do not differ from `base`. */
  unchanged: string[];
}

/**
 * Diffs `files` as they are now against the commit that was checked out at `moment`, so later commits show in the diff
 * too. Without a reflog, it diffs against HEAD. Writes nothing to the repository.
 */
export async function changesSince(checkout: Repository, files: string[], moment: number): Promise<Changes> {
  const base = (await checkout.commitOf(`HEAD@{${Math.floor(moment / 1000)}}`)) ?? (await checkout.commitOf('HEAD'));
  return checkout.withScratch(async (scratch) => {
    const parts = await partsFor(await checkout.apart(scratch), base, files, `${scratch}/index`);
    const differing = new Set((await filesIn(parts)).map(({ path }) => path));
    return { base, diff: await diffOf(parts), unchanged: files.filter((name) => !differing.has(name)) };
  });
}

/** An index cannot hold files below a submodule's link, so the files of each submodule form a separate part. */
async function partsFor(
  repository: Repository,
  base: string | undefined,
  files: string[],
  indexFile: string,
  prefix = '',
): Promise<Part[]> {
  const index = { GIT_INDEX_FILE: indexFile };
  const whole = repository.withSettings({ 'core.sparseCheckout': 'false' });
  await whole.run(['read-tree', base ?? '--empty'], index);
  const from = base ?? (await emptyTree(whole));
  const inSubmodules: Part[] = [];
  let own = files;
  for (const [path, commit] of await linksIn(whole, index)) {
    const inside = own.filter((name) => name.startsWith(`${path}/`));
    if (inside.length === 0) continue;
    own = own.filter((name) => !name.startsWith(`${path}/`));
    const innerIndex = `${indexFile}-${inSubmodules.length}`;
    const inner = await lookInside(repository, path);
    if (inner) {
      const innerBase = (await inner.commitOf(commit)) ?? (await inner.commitOf('HEAD'));
      const names = inside.map((name) => name.slice(path.length + 1));
      inSubmodules.push(...(await partsFor(inner, innerBase, names, innerIndex, `${prefix}${path}/`)));
    } else inSubmodules.push(...(await partsFor(repository, undefined, inside, innerIndex, prefix)));
  }
  await whole.runOn(own, ['update-index', '--add', '--remove', '--replace'], index);
  return [{ repository, from, to: await whole.run(['write-tree'], index), prefix }, ...inSubmodules];
}
