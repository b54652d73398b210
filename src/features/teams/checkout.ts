// What changed in a team's checkout. A baseline is plain data, so an assignment can be checked after a crash.
import { createReadStream } from 'node:fs';
import { createHash } from 'node:crypto';
import { lstat, readdir, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, posix, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { commitOnly } from '../../git/commit-only.ts';
import type { Repository } from '../../git/repository.ts';
import { stashOnly } from '../../git/stash-only.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Assignment } from '../../store/teams.ts';

export type Baseline = NonNullable<Assignment['baseline']>;

/** Paths are relative to the team's root, which may be a subfolder of the repository. */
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

  /** The submodules that have uncommitted changes inside. A commit here would leave those out. */
  async changedSubmodules(): Promise<string[]> {
    const lines = await this.repository.names(['status', '--porcelain=v2', '-z', '--no-renames']);
    return this.fromRoot(lines.flatMap((line) => /^1 .. S.(?:M.|.U) (?:\S+ ){5}(.*)/s.exec(line)?.[1] ?? []));
  }

  async baseline(): Promise<Baseline> {
    const files = await hashesOf(this.repository.folder, await this.uncommitted());
    return { head: await this.repository.commitOf('HEAD'), files };
  }

  /** The paths that have changed since the baseline, including changes that a seat has committed. */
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

  /** Empty for a file that HEAD lacks. */
  async committedText(path: string): Promise<string> {
    return (await this.repository.ask(['cat-file', 'blob', `HEAD:./${path}`])) ?? '';
  }

  /** The folder of the person's hooks, and the files that its links lead to. */
  async hookPaths(): Promise<string[]> {
    const folder = await this.hooksFolder();
    const names = await readdir(folder).catch((): string[] => []);
    const targets = await Promise.all(names.map((name) => realpath(join(folder, name)).catch(() => folder)));
    // Husky's hooks are in `.husky/_`, and run the scripts beside that folder.
    const scripts = basename(folder) === '_' ? dirname(folder) : folder;
    return [scripts, ...targets].map((path) => relative(this.repository.folder, path));
  }

  /** Commits only `paths`, whatever else is staged, and runs the person's hooks. */
  async commit(paths: string[], message: string): Promise<string> {
    return commitOnly(await this.top(), this.fromTop(paths), message, await this.hooksFolder());
  }

  /** Moves the changes to `paths` into a git stash. Returns the stash, or undefined if nothing had changed. */
  async stash(paths: string[], message: string): Promise<string | undefined> {
    return stashOnly(await this.top(), this.fromTop(paths), message);
  }

  private async top(): Promise<Repository> {
    return this.repository.at(await this.repository.run(['rev-parse', '--show-toplevel']));
  }

  private fromTop(paths: string[]): string[] {
    return paths.map((path) => posix.join(this.prefix, path));
  }

  private async hooksFolder(): Promise<string> {
    const folder = await this.repository.hooksFolder();
    if (folder !== undefined) return folder;
    throw new Refusal('git_failed', `git cannot say where the hooks of ${this.repository.folder} are.`, {
      next: 'Run `git status` there, and fix what it reports.',
    });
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
