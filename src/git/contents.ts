// Reads a checkout's current files, committed or not, into a git tree. Its index and files are not changed.
import { join } from 'node:path';
import type { Environment } from '../process/machine.ts';
import { quote, unquote } from './quoting.ts';
import { gitFailed, type Repository } from './repository.ts';
import { infoLine, linkMode, updateIndex } from './trees.ts';

export interface Contents {
  checkout: Repository;
  /** The path from the outermost checkout to this one. It is empty or ends in a slash. */
  prefix: string;
  head: string;
  tree: string;
  inner: Inner[];
  /**
   * Folders whose files git cannot commit: a submodule that is not checked out but was written to, or a repository with
   * no commit.
   */
  strays: { path: string; tree: string }[];
  skipped: string[];
}

/** How a nested repository is recorded in the outer tree. */
export interface Linked {
  /** The commit that the outer tree links to. */
  commit: string;
  /** The nested repository's files, without the given ones. */
  tree: string;
  /** The outer index links to another commit, and the submodule was not updated. `commit` is then the index's. */
  isStale?: boolean;
  /** `commit` replaces the commits that the seat made there, because they contained given files. */
  isRebuilt?: boolean;
}

/** A submodule, or any other repository inside a checkout. */
export type Inner = Contents & Linked & { path: string };

export interface Reading {
  /** Whether to skip an untracked file. The path is relative to the outermost checkout. */
  skips: (path: string) => boolean;
  /** `recorded` is the commit that the outer index links to. */
  link: (contents: Contents, recorded: string | undefined) => Promise<Linked>;
  /** The tree is only for display and will not be committed, so a small binary blob replaces each large file. */
  isLook: boolean;
}

/** Settings that make git see a file on disk even if the index says that a sparse checkout leaves it out. */
export const seeingAll = {
  'core.sparseCheckout': 'true',
  'sparse.expectFilesOutsideOfPatterns': 'false',
  'index.sparse': 'false',
  'core.ignoreStat': 'false',
};

// `--really-refresh` finds the edits of files that are marked as unchanged. It is one more pass over all files, so it
// runs only if the index has a mark. If files were deleted, they leave the index and the listing is made again, because
// a new file may have taken the place of their folder.
const listScript = `set -e
  [ ! -f "$1" ] || cp -p "$1" "$GIT_INDEX_FILE"
  if { g ls-files -v || echo failed; } | LC_ALL=C grep -qv '^H'; then
    g update-index -q --unmerged --ignore-submodules --really-refresh >/dev/null || :
  fi
  list() { g ls-files -t --modified --others --exclude-standard >"$GIT_INDEX_FILE.listed"; }
  g diff-files -z --name-only --diff-filter=D --ignore-submodules=dirty >"$GIT_INDEX_FILE.gone" &
  list
  wait $!
  if [ -s "$GIT_INDEX_FILE.gone" ]; then
    g update-index -z --force-remove --stdin <"$GIT_INDEX_FILE.gone"
    list
  fi
  cat "$GIT_INDEX_FILE.listed"`;

/** A script that prints each argument that is a file and passes the `find` tests, with `./` before it. */
export const findScript = (tests: string): string => `for name; do shift; set -- "$@" "./$name"; done
  find "$@" -prune -type f ${tests} -print0 2>/dev/null || :`;

export function everyInner({ inner }: Contents): Inner[] {
  return inner.flatMap((each) => [each, ...everyInner(each)]);
}

/** The paths at which an index has a link to another repository, each with its commit. */
export async function linksIn(checkout: Repository, index?: Environment): Promise<Map<string, string>> {
  // The shell filters the list, because a large index has megabytes of other entries.
  const script = `{ g ls-files --stage || echo failed; } | LC_ALL=C grep -e '^${linkMode} ' -e '^failed$'; [ $? -le 1 ]`;
  const result = await checkout.shell(script, [], index);
  const links = result.stdout.split('\n').filter(Boolean);
  if (result.code !== 0 || links.includes('failed')) throw gitFailed('ls-files', checkout.folder, result);
  return new Map(links.map((line) => [unquote(line.slice(line.indexOf('\t') + 1)), line.split(' ')[1] ?? '']));
}

export function contentsOf(checkout: Repository, reading: Reading, prefix = ''): Promise<Contents> {
  return checkout.withScratch(async (scratch) => {
    const seeing = checkout.withSettings(seeingAll);
    const index = { GIT_INDEX_FILE: `${scratch}/index` };
    const [head, ownIndex] = await Promise.all([checkout.run(['rev-parse', 'HEAD']), checkout.gitPath('index')]);
    const listed = await seeing.shell(listScript, [ownIndex], index);
    if (listed.code !== 0) throw gitFailed('ls-files', checkout.folder, listed);
    const contents: Contents = { checkout, prefix, head, tree: '', inner: [], strays: [], skipped: [] };
    const changed = new Set<string>();
    for (const line of listed.stdout.split('\n').filter(Boolean)) {
      const name = unquote(line.slice(2));
      if (line.startsWith('?') && reading.skips(prefix + name)) contents.skipped.push(name);
      else changed.add(name);
    }

    // Git lists an untracked repository as a folder, and a link that became a file as a change.
    const folders = new Set([...changed].filter((name) => name.endsWith('/')).map((name) => name.slice(0, -1)));
    const recorded = await linksIn(seeing, index);
    for (const path of recorded.keys()) if (await isPlainFolder(checkout, path)) folders.add(path);
    const files = [...changed].filter((name) => !folders.has(name.replace(/\/$/, '')));
    await addFiles(seeing, files, reading, index);

    for (const path of folders) {
      const inner = await checkout.inner(path);
      if (inner && (await inner.commitOf('HEAD'))) {
        const own = await contentsOf(inner, reading, `${prefix}${path}/`);
        contents.inner.push({ ...own, ...(await reading.link(own, recorded.get(path))), path });
      } else await readStrays(contents, path, reading, `${scratch}/stray-${contents.strays.length}`);
    }
    const links = contents.inner.map(({ path, commit }) => infoLine(path, { mode: linkMode, id: commit }));
    await updateIndex(seeing, links, index);
    return { ...contents, tree: await seeing.run(['write-tree', '--missing-ok'], index) };
  });
}

async function isPlainFolder(checkout: Repository, path: string): Promise<boolean> {
  return (await checkout.shell('[ -d "./$1" ] && [ ! -L "./$1" ]', [path])).code === 0;
}

async function addFiles(checkout: Repository, files: string[], reading: Reading, index: Environment): Promise<void> {
  const found = reading.isLook ? await checkout.shellOn(files, 'find', findScript('-size +8192k')) : [];
  const large = new Set(found.map((name) => name.slice('./'.length)));
  const small = files.filter((name) => !large.has(name)).map(quote);
  const add = `printf '%s\\n' "$@" | g update-index --add --remove --replace --stdin`;
  await checkout.shellOn(small, 'update-index', add, index);
  if (large.size === 0) return;
  const { stdout } = await checkout.shell(`printf '\\0' | g hash-object -w --stdin`, []);
  const standIns = [...large].map((name) => infoLine(name, { mode: '100644', id: stdout.trim() }));
  await updateIndex(checkout, standIns, index);
}

async function readStrays(outer: Contents, path: string, reading: Reading, indexFile: string): Promise<void> {
  const folder = outer.checkout.at(join(outer.checkout.folder, path));
  const index = {
    GIT_DIR: await outer.checkout.sharedFolder(),
    GIT_WORK_TREE: folder.folder,
    GIT_INDEX_FILE: indexFile,
  };
  const names = (await folder.run(['ls-files', '--others', '--exclude-standard'], index)).split('\n').map(unquote);
  const own = names.filter((name) => name !== '' && !reading.skips(`${outer.prefix}${path}/${name}`));
  if (own.length === 0) return;
  const withoutSlash = own.map((name) => name.replace(/\/$/, ''));
  await addFiles(folder, withoutSlash, reading, index);
  outer.strays.push({ path, tree: await folder.run(['write-tree'], index) });
}

/**
 * Like `Repository.inner`, for callers that only ask which files changed. `inner` disables the nested repository's own
 * filters, and git then fails on any filter that is `required`. That failure is right when files are stored, but
 * needless here, so `required` is turned off.
 */
export async function lookInside(checkout: Repository, path: string): Promise<Repository | undefined> {
  const inner = await checkout.inner(path);
  if (!inner) return undefined;
  const required = await inner.settings('^filter\\..*\\.required$');
  return inner.withSettings(Object.fromEntries([...required.keys()].map((key) => [key, 'false'])));
}
