// Each checkout has a repository of its own for each submodule. Commits are copied between them, never fetched.
import { dirname, join } from 'node:path';
import { messageOf } from '../protocol/refusal.ts';
import { submoduleFolders } from './commit-paths.ts';
import { linksIn } from './contents.ts';
import type { Repository } from './repository.ts';
import { changesBetween, isAdded, linkMode, pathsOf, type Change } from './trees.ts';

/** In a worktree's submodule, refs under this prefix mark the commits that also exist outside the worktree. */
const sharedRefs = 'refs/seatmux/shared';
const ownHeads = ['HEAD', '--branches', 'refs/stash'];
const elsewhere = ['--remotes', `--glob=${sharedRefs}/*`];

type Link = Omit<Change, 'before'> & Partial<Change>;

const isLink = ({ after }: Link): boolean => after.mode === linkMode;

/** The commits that only this repository has. */
export function unsharedCommits(inner: Repository, heads = ownHeads): Promise<string[]> {
  return inner.commits(heads, elsewhere);
}

/** `unsharedCommits` for the repositories that `git submodule deinit` or `git rm` left in a checkout's git folder. */
export async function unsharedInLeftovers(checkout: Repository, inUse: Repository[]): Promise<string[]> {
  const all = await submoduleFolders(checkout, await checkout.run(['rev-parse', '--absolute-git-dir']));
  const used = await Promise.all(inUse.map((inner) => inner.sharedFolder()));
  const lists = all
    .filter((folder) => !used.includes(folder))
    .map(async (folder) => {
      const env = { GIT_DIR: folder, GIT_WORK_TREE: folder, GIT_OBJECT_DIRECTORY: `${folder}/objects` };
      const list = ['rev-list', '--ignore-missing', ...ownHeads, '--not', ...elsewhere, '--'];
      return (await checkout.run(list, { ...env, GIT_ALLOW_PROTOCOL: '' })).split('\n').filter(Boolean);
    });
  return (await Promise.all(lists)).flat();
}

/** The added links that `.gitmodules` does not list. Nobody else could fetch their files. */
export async function undeclaredLinks(repository: Repository, from: string, to: string): Promise<string[]> {
  const added = (await changesBetween(repository, from, to)).filter((change) => isLink(change) && isAdded(change));
  if (added.length === 0) return [];
  const declared = await repository.settings('^submodule\\..*\\.path$', ['--blob', `${to}:.gitmodules`]);
  return pathsOf(added).filter((path) => ![...declared.values()].includes(path));
}

/**
 * Checks out the submodules of a new checkout. A submodule stays empty if no source has it checked out. Returns
 * warnings.
 */
export async function fillSubmodules(checkout: Repository, sources: Repository[]): Promise<string[]> {
  if ((await checkout.ask(['cat-file', '-e', ':.gitmodules'])) === undefined) return [];
  const links = [...(await linksIn(checkout))].map(([path, id]) => ({ path, after: { mode: linkMode, id } }));
  return followLinks(checkout, links, sources, true);
}

/** Moves the submodules whose links have changed, as `git submodule update` would. Returns warnings. */
export async function followLinks(
  checkout: Repository,
  changes: Link[],
  sources: Repository[],
  isWorktree: boolean,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const link of changes.filter(isLink)) {
    const more = await followLink(checkout, link, sources, isWorktree).catch((error: unknown) => {
      checkout.signal?.throwIfAborted();
      const path = join(checkout.folder, link.path);
      return [`The submodule ${path} needs \`git submodule update --init\`. ${messageOf(error)}`];
    });
    warnings.push(...more);
  }
  return warnings;
}

async function followLink(
  checkout: Repository,
  { path, before, after }: Link,
  sources: Repository[],
  isWorktree: boolean,
): Promise<string[]> {
  const found = await Promise.all(sources.map((source) => source.inner(path)));
  const others = found.filter((each) => each !== undefined);
  const existing = await checkout.inner(path);
  const inner = existing ?? (isWorktree ? await clone(checkout, path, others[0]) : undefined);
  if (!inner) throw new Error("It is not checked out in the person's own folder.");
  const head = await existing?.commitOf('HEAD');
  if (head === after.id) return [];
  const isStale = isWorktree && head !== undefined && (await isPlaced(inner, head));
  if (head !== undefined && head !== before?.id && !isStale) throw new Error('It has another commit checked out.');
  for (const other of others) await copyCommit(other, inner, after.id);
  await inner.run(['checkout', '--quiet', '--no-overwrite-ignore', '--detach', after.id]);
  if (isWorktree) await markPlaced(inner, after.id);
  if (head === undefined) return fillSubmodules(inner, others);
  return followLinks(inner, await changesBetween(inner, head, after.id), others, isWorktree);
}

async function clone(checkout: Repository, path: string, source?: Repository): Promise<Repository | undefined> {
  if (!source) return undefined;
  const [own, from, url] = await Promise.all([
    checkout.gitPath(`modules/${path}`),
    source.sharedFolder(),
    source.ask(['config', 'remote.origin.url']),
  ]);
  const script = `set -e
    mkdir -p "$5"
    g clone --quiet --no-checkout --origin origin --separate-git-dir "$2" -- "$1" "$3"
    g --git-dir "$2" config core.worktree "$3"
    [ -z "$4" ] || g --git-dir "$2" config remote.origin.url "$4"`;
  const args = [from, own, join(checkout.folder, path), url ?? '', dirname(own)];
  await checkout.with({ GIT_ALLOW_PROTOCOL: 'file' }).runScript('clone', script, args);
  const inner = await checkout.inner(path);
  if (inner) await copyLargeFiles(source, inner);
  return inner;
}

/** Does nothing if `to` has the commit, or `from` lacks it. */
export async function copyCommit(from: Repository, to: Repository, commit: string): Promise<void> {
  if ((await to.commitOf(commit)) || !(await from.commitOf(commit))) return;
  const head = await to.commitOf('HEAD');
  const known = head && (await from.commitOf(head)) ? [`^${head}`] : [];
  await from.withScratch(async (scratch) => {
    const pack = `file=$1; shift; printf '%s\\n' "$@" | g pack-objects --quiet --revs --stdout >"$file"`;
    await from.runScript('pack-objects', pack, [`${scratch}/pack`, commit, ...known]);
    await copyLargeFiles(from, to);
    await to.runScript('index-pack', 'g index-pack --stdin <"$1"', [`${scratch}/pack`]);
  });
}

/** Copies the Git LFS files, which are stored apart from git's objects. */
async function copyLargeFiles(from: Repository, to: Repository): Promise<void> {
  const script = `cd "$1/lfs/objects" 2>/dev/null || exit 0
    for file in ??/??/*; do
      [ -f "$file" ] && [ ! -e "$2/lfs/objects/$file" ] || continue
      mkdir -p "$2/lfs/objects/\${file%/*}" && { ln "$file" "$2/lfs/objects/$file" || cp "$file" "$2/lfs/objects/$file"; } || exit
    done`;
  await from.runScript('lfs', script, await Promise.all([from.sharedFolder(), to.sharedFolder()]));
}

/** Marks a submodule commit that the outer checkout has linked to, so that it does not count as new work. */
export async function markPlaced(inner: Repository, commit: string): Promise<void> {
  await inner.run(['update-ref', `${sharedRefs}/placed-${commit}`, commit]);
}

export async function unmarkPlaced(inner: Repository, commit: string): Promise<void> {
  await inner.run(['update-ref', '-d', `${sharedRefs}/placed-${commit}`]);
}

export async function isPlaced(inner: Repository, commit: string): Promise<boolean> {
  return (await inner.commitOf(`${sharedRefs}/placed-${commit}`)) !== undefined;
}

export interface Shared {
  /** Warnings, such as about commits that the person still has to push. */
  warnings: string[];
  /** The submodules whose new commit could not be copied out of the worktree. */
  homeless: string[];
  /** The submodules in which the seat's commits do not contain the commit that the base branch links to. */
  diverged: string[];
}

/** Copies the commits that changed links point at from a worktree's submodules to the person's. */
export async function shareLinks(inside: Repository, home: Repository | undefined, changes: Change[]): Promise<Shared> {
  const shared: Shared = { warnings: [], homeless: [], diverged: [] };
  for (const { path, before, after } of changes.filter(isLink)) {
    const [inner, kept] = await Promise.all([inside.inner(path), home?.inner(path)]);
    if (inner && kept) await copyCommit(inner, kept, after.id);
    const isOwn = inner !== undefined && (await unsharedCommits(inner, [after.id])).length > 0;
    if (kept ? !(await kept.commitOf(after.id)) : isOwn) shared.homeless.push(path);
    else if (kept && (await kept.commitOf(before.id)) && !(await kept.contains(after.id, before.id))) {
      if (isOwn) shared.diverged.push(path);
      else shared.warnings.push(`The submodule ${kept.folder} goes to a commit that lacks ${before.id.slice(0, 12)}.`);
    }
    if (inner && kept && isOwn && !shared.diverged.includes(path)) {
      const branch = `seatmux-${after.id.slice(0, 12)}`;
      await kept.run(['update-ref', `refs/heads/${branch}`, after.id]);
      await inner.run(['update-ref', `${sharedRefs}/${after.id}`, after.id]);
      shared.warnings.push(`The submodule ${kept.folder} has new commits on its branch ${branch}. Push them too.`);
    }
    if (!inner || !(await inner.commitOf(before.id)) || !(await inner.commitOf(after.id))) continue;
    const nested = await shareLinks(inner, kept, await changesBetween(inner, before.id, after.id));
    shared.warnings.push(...nested.warnings);
    for (const kind of ['homeless', 'diverged'] as const)
      shared[kind].push(...nested[kind].map((name) => `${path}/${name}`));
  }
  return shared;
}
