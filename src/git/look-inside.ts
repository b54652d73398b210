// How snapshots and reviews find submodules, and read the files in them.
import type { Environment } from '../process/machine.ts';
import type { Repository } from './repository.ts';

/** The submodules of the index that `variables` name. */
export async function submodulesIn(
  repository: Repository,
  variables: Environment,
): Promise<{ path: string; commit: string }[]> {
  return (await repository.names(['ls-files', '-z', '--stage'], variables)).flatMap((entry) => {
    const [, commit = '', path] = /^160000 (\w+) 0\t(.*)/s.exec(entry) ?? [];
    return path ? { path, commit } : [];
  });
}

/** The repository at `path`, for hashing its files. `inner` turns its own filters off, so none may be required. */
export async function lookInside(checkout: Repository, path: string): Promise<Repository | undefined> {
  const inner = await checkout.inner(path);
  if (!inner) return undefined;
  const required = await inner.settings('^filter\\..*\\.required$');
  return inner.withSettings(Object.fromEntries([...required.keys()].map((key) => [key, 'false'])));
}
