import { diffOf } from './diff.ts';
import type { Repository } from './repository.ts';

export interface Changes {
  diff: string;
  /** Absent in a repository with no commit. */
  base?: string;
  /** Those of the files that do not differ from it. */
  unchanged: string[];
}

/**
 * Some files as they are now, against the commit that was checked out at a moment, so that what was committed since
 * shows too. Without a reflog that is the last commit. The repository is not written to.
 */
export async function changesSince(checkout: Repository, files: string[], moment: number): Promise<Changes> {
  const base = (await checkout.commitOf(`HEAD@{${Math.floor(moment / 1000)}}`)) ?? (await checkout.commitOf('HEAD'));
  return checkout.withScratch(async (scratch) => {
    const apart = await checkout.apart(scratch);
    const index = { GIT_INDEX_FILE: `${scratch}/index` };
    await apart.run(['read-tree', base ?? '--empty'], index);
    const from = base ?? (await apart.run(['write-tree'], index));
    await apart.runOn(files, ['update-index', '--add', '--remove', '--replace'], index);
    const to = await apart.run(['write-tree'], index);
    const differing = new Set(await apart.names(['diff-tree', '-r', '-z', '--name-only', from, to]));
    const unchanged = files.filter((name) => !differing.has(name));
    return { base, diff: await diffOf([{ repository: apart, from, to }]), unchanged };
  });
}
