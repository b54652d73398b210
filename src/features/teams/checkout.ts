// What changed in a team's checkout. A baseline is plain data, so an assignment can be checked after a crash.
import { createReadStream } from 'node:fs';
import { createHash } from 'node:crypto';
import { lstat, readlink } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Repository } from '../../git/repository.ts';
import type { Assignment } from '../../store/teams.ts';

export type Baseline = NonNullable<Assignment['baseline']>;

/** Paths are given from the team's root, which may lie below the repository's top. */
export class Checkout {
  private constructor(
    private readonly repository: Repository,
    private readonly prefix: string,
  ) {}

  /** Undefined outside git. */
  static async of(repository: Repository): Promise<Checkout | undefined> {
    const prefix = await repository.ask(['rev-parse', '--show-prefix']);
    return prefix === undefined ? undefined : new Checkout(repository, prefix);
  }

  async uncommitted(): Promise<string[]> {
    return this.fromRoot(await this.repository.uncommitted());
  }

  async baseline(): Promise<Baseline> {
    const files = await hashesOf(this.repository.folder, await this.uncommitted());
    return { head: await this.repository.commitOf('HEAD'), files };
  }

  /** What a seat committed counts too. */
  async changedSince({ head, files }: Baseline): Promise<string[]> {
    const hashes = new Map(files);
    const listing = head
      ? ['diff', '--name-only', '--no-renames', '--no-relative', head, 'HEAD']
      : ['ls-tree', '-r', '--name-only', '--full-tree', 'HEAD'];
    const hasMoved = (await this.repository.commitOf('HEAD')) !== head;
    const committed = hasMoved
      ? this.fromRoot(await this.repository.names([listing[0]!, '-z', ...listing.slice(1)]))
      : [];
    const changed: string[] = [];
    for (const path of new Set([...hashes.keys(), ...committed, ...(await this.uncommitted())]))
      if (!hashes.has(path) || hashes.get(path) !== (await hashOf(join(this.repository.folder, path))))
        changed.push(path);
    return changed.sort();
  }

  /** Commits only `paths`, whatever else is staged. */
  async commit(paths: string[], message: string): Promise<string> {
    const { repository } = this;
    const scratch = await repository.machine.makeScratch();
    const list = [`--pathspec-from-file=${join(scratch, 'paths')}`, '--pathspec-file-nul'];
    try {
      await repository.machine.writeFile(join(scratch, 'paths'), paths.join('\0'));
      await repository.runOn(paths, ['update-index', '--add', '--remove']);
      await repository.run(['commit', '--quiet', '--only', `--message=${message}`, ...list]);
      return await repository.run(['rev-parse', 'HEAD']);
    } finally {
      await repository.machine.removeScratch(scratch);
    }
  }

  private fromRoot(paths: string[]): string[] {
    return paths.map((path) => posix.relative(`/${this.prefix}`, `/${path}`));
  }
}

export async function hashesOf(folder: string, paths: string[]): Promise<Baseline['files']> {
  const files: Baseline['files'] = [];
  for (const path of paths) files.push([path, await hashOf(join(folder, path))]);
  return files;
}

async function hashOf(file: string): Promise<string> {
  const facts = await lstat(file).catch(() => undefined);
  const hash = createHash('sha1').update(String(facts?.mode));
  if (facts?.isSymbolicLink()) hash.update(await readlink(file));
  if (facts?.isFile()) await pipeline(createReadStream(file), hash, { end: false }).catch(() => {});
  return hash.digest('hex');
}
