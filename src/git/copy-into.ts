import { Refusal } from '../protocol/refusal.ts';
import { abridged } from '../text/bytes.ts';
import type { Repository } from './repository.ts';
import { isGlob, untrackedMatches, type Match } from './untracked-matches.ts';

const pathsPerCall = 200;

// Arguments: the checkout, the destination, then pairs of a path and `follow` or `keep`, which says how to copy a
// symlink. Prints the paths that do not exist. A seat may have put symlinks in the destination, so `cp` only writes to
// names that do not exist yet.
const copyScript = `
from=$1 top=$(cd -P "$2" && pwd) || exit; shift 2
fail() { printf '%s could not be copied into the worktree%s\\n' "$path" "$1" >&2; exit 1; }
if cp --reflink=auto --version >/dev/null 2>&1; then clone() { cp --reflink=auto "$@"; }
elif [ "$(uname)" = Darwin ]; then clone() { cp -c "$@" 2>/dev/null || { rm -rf "$3" && cp "$@"; }; }
else clone() { cp "$@"; }; fi

enter_parent() {
  cd "$top" || fail .
  rest=$path
  while [ "$rest" != "\${rest#*/}" ]; do
    part=./\${rest%%/*} rest=\${rest#*/}
    [ -e "$part" ] || [ -L "$part" ] || mkdir "$part" || fail .
    cd -P "$part" || fail .
    case $PWD/ in "$top"/.git/* | "$top"/*/.git/*) ;; "$top"/*) continue;; esac
    fail ': a symlink in its path leads outside the worktree.'
  done
}
copy() {
  is_folder=
  if [ -d "$1" ] && { [ "$3" = follow ] || [ ! -L "$1" ]; }; then is_folder=yes; fi
  if [ "$is_folder" ] && [ -d "$2" ] && [ ! -L "$2" ]; then
    for child in "$1"/* "$1"/.[!.]* "$1"/..?*; do
      [ -e "$child" ] || [ -L "$child" ] || continue
      # The .git of a submodule would tie the copy to the person's own.
      [ "\${child##*/}" = .git ] || copy "$child" "$2/\${child##*/}" keep
    done
    return 0
  fi
  if [ -e "$2" ] || [ -L "$2" ]; then rm -f "$2" || fail .; fi
  if [ "$is_folder" ]; then clone -RPp "$1/." "$2"
  elif [ "$3" = follow ]; then clone -p "$1" "$2"
  else clone -RPp "$1" "$2"; fi || fail .
}

while [ $# -gt 0 ]; do
  path=$1 links=$2; shift 2
  if [ ! -e "$from/$path" ] && { [ $links = follow ] || [ ! -L "$from/$path" ]; }; then printf '%s\\0' "$path"
  # A tracked link may lead both checkouts to the same file.
  elif [ ! "$from/$path" -ef "$top/$path" ]; then enter_parent; copy "$from/$path" "./$rest" $links; fi
done`;

/**
 * Copies the entries of `worktree.copy` from a checkout to the same paths under `destination`, and returns the entries
 * that matched nothing. An entry names a file or folder if one exists, and is otherwise a glob. Entries are relative to
 * the folder `prefix`, which is never read as a glob.
 */
export async function copyInto(
  checkout: Repository,
  destination: string,
  entries: string[],
  prefix = '',
): Promise<string[]> {
  const folder = prefix.replace(/[^/]$/, '$&/');
  const named = entries.map((entry) => ({ path: `${folder}${entry}`, isNamed: true }));
  const absent = await copyPaths(checkout, destination, named);
  const missing = entries.filter((entry) => absent.includes(`${folder}${entry}`));
  const globs = missing.filter(isGlob);
  if (globs.length === 0) return missing;
  const matches = await untrackedMatches(checkout, globs, folder);
  await copyPaths(checkout, destination, [...new Map(matches.flat().map((match) => [match.path, match])).values()]);
  return missing.filter((entry) => !matches[globs.indexOf(entry)]?.length);
}

/** Returns the paths that do not exist. A symlink that is named directly, such as `.env`, is copied as its target. */
async function copyPaths(checkout: Repository, destination: string, matches: Match[]): Promise<string[]> {
  const absent: string[] = [];
  for (let from = 0; from < matches.length; from += pathsPerCall) {
    const pairs = matches
      .slice(from, from + pathsPerCall)
      .flatMap(({ path, isNamed }) => [path, isNamed ? 'follow' : 'keep']);
    const { code, stdout, stderr } = await checkout.shell(copyScript, [checkout.folder, destination, ...pairs]);
    if (code !== 0) {
      throw new Refusal('git_failed', abridged(stderr.trim(), 1500), {
        next: "Fix that error, or remove the path from the project's worktree.copy.",
      });
    }
    absent.push(...stdout.split('\0').filter(Boolean));
  }
  return absent;
}
