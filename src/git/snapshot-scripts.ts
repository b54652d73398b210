// The shell scripts that a snapshot runs in one work tree. They hash files without storing them, so the repository is
// not written to.

export const notInGit = 3;
export const listChanges = ['ls-files', '-z', '--modified', '--others', '--exclude-standard'];

/** 4 MiB, in the blocks of `find`. A larger file that git has not hashed yet is compared by its stamp (see below). */
const largeBlocks = 8192;

// Reads names that begin with `./`, one a line, and prints the size, mode, inode and times of each before its name.
const stamping = `
  stamps() {
    if stat -c %s . >/dev/null 2>&1; then set -- -c '%s %f %i %y %z %n'; else set -- -f '%z %p %i %Fm %Fc %N'; fi
    LC_ALL=C tr '\\n' '\\0' | TZ=UTC0 LC_ALL=C xargs -0 stat "$@" 2>/dev/null || true
  }
  stamped_names() { LC_ALL=C sed 's|^[^/]*/||' "$@"; }`;

/**
 * Makes the private index `$1` match the work tree. It starts from the repository's index unless `$2` is `empty`.
 * Prints the top folder; then the words `submodules` and `large`, where the work tree has those; then the paths that
 * git still lists as changed, which are no task's work (a nested repository, a symlink made within the last second).
 * Every dispatch waits for this script, so each step runs only if the first listing shows that it is needed.
 */
export const recordScript = `${stamping}
  changes() { g ${listChanges.join(' ')}; }
  find_large() { [ $# = 0 ] || find "$@" -prune -type f -size +${largeBlocks} 2>/dev/null || true; }
  paths=$(git rev-parse --path-format=absolute --git-path index --show-toplevel) || exit ${notInGit}
  set -ef
  IFS='\n'
  index=\${paths%%'\n'*} root=\${paths#*'\n'}
  cd "$root"
  [ "$2" = empty ] || [ ! -f "$index" ] || cp -p "$index" "$1"
  export GIT_INDEX_FILE="$1"

  # All but the plain, unchanged files, each after a letter for its state.
  unusual=$({
    g -c sparse.expectFilesOutsideOfPatterns=true -c core.quotePath=false \\
      ls-files -v --stage --modified --others --exclude-standard || echo failed
  } | LC_ALL=C grep -av '^H 1[02]') || true
  submodules= marked= edited= dirty= large=
  set --
  for line in $unusual; do
    case $line in [!?]' 160000 '*) submodules=submodules;; esac
    case $line in
      H*) continue;;
      [a-zS]' '*) marked=yes edited=yes;;
      '? '*) set -- "$@" "./\${line#??}";;
      *) edited=yes; set -- "$@" "./\${line#*\t}";;
    esac
    dirty=yes
    [ $# -lt 500 ] || { large=$large$IFS$(find_large "$@"); set --; }
  done
  [ $# = 0 ] || large=$large$IFS$(find_large "$@")

  # Git does not look at a file that is marked as unchanged. Writing also keeps which skipped files are present.
  [ -z "$marked" ] || printf '%s\\n' "$unusual" | LC_ALL=C sed -n 's/^[[:lower:]] [^\t]*\t//p' |
    g update-index --force-write-index --no-assume-unchanged --stdin
  [ -z "$edited" ] ||
    g diff-files -z --name-only --diff-filter=D --ignore-submodules | g update-index -z --force-remove --stdin
  set -- $large
  large=
  [ $# = 0 ] || printf '%s\\n' "$@" | stamps >"$GIT_INDEX_FILE.large"
  if [ -s "$GIT_INDEX_FILE.large" ]; then
    # An entry that is marked as unchanged keeps git from reading the file.
    large=large empty=$(g hash-object --stdin </dev/null)
    stamped_names "$GIT_INDEX_FILE.large" | LC_ALL=C sed "s/^/100644 $empty\t/" |
      g -c core.ignoreStat=true update-index --index-info
  fi
  printf '%s\\0' "$root" "$submodules $large"
  [ "$dirty" ] || exit 0
  changes | g update-index -z --add --remove --replace --info-only --stdin
  changes`;

/** Prints the large files whose stamps have changed, one a line. */
export const changedLargeScript = `${stamping}
  set -e
  stamped_names "$GIT_INDEX_FILE.large" | LC_ALL=C sed 's|^|./|' | stamps >"$GIT_INDEX_FILE.now"
  echo none >>"$GIT_INDEX_FILE.now"
  LC_ALL=C grep -avxFf "$GIT_INDEX_FILE.now" "$GIT_INDEX_FILE.large" | stamped_names`;
