import { Repository } from './repository.ts';
import { diffOf } from './worktree.ts';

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
  const { machine, folder, env } = checkout;
  const base = (await checkout.commitOf(`HEAD@{${Math.floor(moment / 1000)}}`)) ?? (await checkout.commitOf('HEAD'));
  const objects = JSON.stringify(await checkout.gitPath('objects'));
  const scratch = await machine.makeScratch();
  const apart = new Repository(machine, folder, {
    ...env,
    GIT_OBJECT_DIRECTORY: scratch,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objects,
  });
  const index = { GIT_INDEX_FILE: `${scratch}/index` };
  try {
    await apart.run(['read-tree', base ?? '--empty'], index);
    const from = base ?? (await apart.run(['write-tree'], index));
    await apart.runOn(files, ['update-index', '--add', '--remove', '--replace'], index);
    const tree = await apart.run(['write-tree'], index);
    const differing = new Set(await apart.names(['diff-tree', '-r', '-z', '--name-only', from, tree]));
    const unchanged = files.filter((name) => !differing.has(name));
    return { base, diff: await diffOf(apart, { path: folder }, { from, tree }), unchanged };
  } finally {
    await machine.removeScratch(scratch);
  }
}
