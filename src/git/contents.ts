// What a checkout holds now, committed or not, as a tree. Its own index and files stay as they are.
import { join } from 'node:path';
import type { Environment } from '../process/machine.ts';
import { gitFailed, type Repository } from './repository.ts';
import { commitArguments, infoLine, linkMode, scaffold, updateIndex } from './trees.ts';

export interface Contents {
  checkout: Repository;
  /** From the outermost checkout to this one. Empty, or with a slash at its end. */
  prefix: string;
  head: string;
  tree: string;
  inner: Inner[];
  /** Folders whose files git cannot carry: an empty submodule that was written to, or a repository with no commit. */
  strays: { path: string; tree: string }[];
}

/** A submodule, or any other repository inside a checkout. The outer `tree` links to its `commit`. */
export interface Inner extends Contents {
  path: string;
  commit: string;
}

export interface Reading {
  /** Whether to pass over an untracked file. Its path is from the outermost checkout. */
  skips: (path: string) => boolean;
  /** The message for the commit of a submodule's uncommitted work. Without it, the tree is only to be looked at. */
  message?: string;
}

/** With these, git sees a file that is there although the index says that it is left out of the checkout. */
export const seeingAll = {
  'core.sparseCheckout': 'true',
  'sparse.expectFilesOutsideOfPatterns': 'false',
  'index.sparse': 'false',
  'core.ignoreStat': 'false',
};

// `--really-refresh` finds the edits of files that are marked as unchanged. Deletions go first, as a file may have
// taken the place of their folder.
const listScript = `set -e
  [ ! -f "$1" ] || cp -p "$1" "$GIT_INDEX_FILE"
  g update-index -q --unmerged --ignore-submodules --really-refresh >/dev/null || :
  g diff-files -z --name-only --diff-filter=D --ignore-submodules=dirty >"$GIT_INDEX_FILE.gone"
  g update-index -z --force-remove --stdin <"$GIT_INDEX_FILE.gone"
  g ls-files -z -t --modified --others --exclude-standard`;

const printLarge = `for name; do shift; set -- "$@" "./$name"; done
  find "$@" -prune -type f -size +8192k -print0 2>/dev/null || :`;

export function everyInner({ inner }: Contents): Inner[] {
  return inner.flatMap((each) => [each, ...everyInner(each)]);
}

/** The paths at which an index has a link to another repository, each with its commit. */
export async function linksIn(checkout: Repository, index?: Environment): Promise<Map<string, string>> {
  const entries = await checkout.names(['ls-files', '-z', '--stage'], index);
  const links = entries.filter((line) => line.startsWith(linkMode));
  return new Map(links.map((line) => [line.slice(line.indexOf('\t') + 1), line.split(' ')[1] ?? '']));
}

export function contentsOf(checkout: Repository, reading: Reading, prefix = ''): Promise<Contents> {
  return checkout.withScratch(async (scratch) => {
    const seeing = checkout.withSettings(seeingAll);
    const index = { GIT_INDEX_FILE: `${scratch}/index` };
    const [head, ownIndex] = await Promise.all([checkout.run(['rev-parse', 'HEAD']), checkout.gitPath('index')]);
    const listed = await seeing.shell(listScript, [ownIndex], index);
    if (listed.code !== 0) throw gitFailed('ls-files', checkout.folder, listed);
    const lines = listed.stdout.split('\0').filter(Boolean);
    const changed = lines.flatMap((line) =>
      line[0] === '?' && reading.skips(prefix + line.slice(2)) ? [] : line.slice(2),
    );

    // Git lists an untracked repository as a folder, and a link that became a file as a change.
    const folders = new Set(changed.filter((name) => name.endsWith('/')).map((name) => name.slice(0, -1)));
    for (const path of (await linksIn(seeing, index)).keys())
      if (await checkout.machine.isFolder(join(checkout.folder, path))) folders.add(path);
    const files = [...new Set(changed)].filter((name) => !folders.has(name.replace(/\/$/, '')));
    await addFiles(seeing, files, reading, index);

    const contents: Contents = { checkout, prefix, head, tree: '', inner: [], strays: [] };
    for (const path of folders) await readFolder(contents, path, reading, `${scratch}/stray`);
    const links = contents.inner.map(({ path, commit }) => infoLine(path, { mode: linkMode, id: commit }));
    await updateIndex(seeing, links, index);
    return { ...contents, tree: await seeing.run(['write-tree', '--missing-ok'], index) };
  });
}

/** A look neither reads nor copies a large file. A small binary blob stands in for it. */
async function addFiles(checkout: Repository, files: string[], reading: Reading, index: Environment): Promise<void> {
  const found = reading.message === undefined ? await checkout.shellOn(files, 'find', printLarge) : [];
  const large = new Set(found.map((name) => name.slice('./'.length)));
  const small = files.filter((name) => !large.has(name));
  await checkout.runOn(small, ['update-index', '--add', '--remove', '--replace'], index);
  if (large.size === 0) return;
  const { stdout } = await checkout.shell(`printf '\\0' | g hash-object -w --stdin`, []);
  const standIns = [...large].map((name) => infoLine(name, { mode: '100644', id: stdout.trim() }));
  await updateIndex(checkout, standIns, index);
}

async function readFolder(outer: Contents, path: string, reading: Reading, scratchIndex: string): Promise<void> {
  const prefix = `${outer.prefix}${path}/`;
  const checkout = await outer.checkout.inner(path);
  if (checkout && (await checkout.commitOf('HEAD'))) {
    const contents = await contentsOf(checkout, reading, prefix);
    outer.inner.push({ ...contents, path, commit: await commitOf(contents, reading) });
    return;
  }
  const folder = outer.checkout.at(join(outer.checkout.folder, path));
  const index = {
    GIT_DIR: await outer.checkout.sharedFolder(),
    GIT_WORK_TREE: folder.folder,
    GIT_INDEX_FILE: `${scratchIndex}-${outer.strays.length}`,
  };
  const names = await folder.names(['ls-files', '-z', '--others', '--exclude-standard'], index);
  const own = names.filter((name) => !reading.skips(prefix + name));
  if (own.length === 0) return;
  await addFiles(folder, own, reading, index);
  outer.strays.push({ path, tree: await folder.run(['write-tree'], index) });
}

async function commitOf({ checkout, head, tree }: Contents, { message }: Reading): Promise<string> {
  if (tree === (await checkout.treeOf(head))) return head;
  if (message === undefined) return scaffold(checkout, tree, [head]);
  return checkout.run([...commitArguments(tree, [head]), '-m', message]);
}

/**
 * The repository at `path`, only to tell which of its files have changed. `inner` turns its own filters off, and git
 * then fails on one that is required. That is right where files are stored, and needless here.
 */
export async function lookInside(checkout: Repository, path: string): Promise<Repository | undefined> {
  const inner = await checkout.inner(path);
  if (!inner) return undefined;
  const required = await inner.settings('^filter\\..*\\.required$');
  return inner.withSettings(Object.fromEntries([...required.keys()].map((key) => [key, 'false'])));
}
