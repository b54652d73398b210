// Moves a ref and the files of its checkout atomically: either both move, or nothing changes.
import { setTimeout as delay } from 'node:timers/promises';
import type { RunResult } from '../process/machine.ts';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import { abridged } from '../text/bytes.ts';
import { someOf } from '../text/some-of.ts';
import { gitFailed, type Repository } from './repository.ts';
import { changesBetween, isAdded, linkMode, pathsOf } from './trees.ts';

export interface Move {
  /** `HEAD`, or a branch's full ref name. */
  ref: string;
  from: string;
  to: string;
  /** The reflog message. */
  reason: string;
  /** The trees between which the checkout's files move. Absent where the branch is not checked out. */
  files?: { from: string; to: string; ignoresCone?: boolean };
  /** The folder of the person's hooks. Without it, no hooks run. */
  hooks?: string;
}

const [notLocked, notWritten] = [3, 4];
/** Retry while the index is locked: an editor's background git often locks it for a moment. */
const triesOnLock = 10;
const pauseMs = 200;

// Git verifies and locks the ref before any file is written, so no commit can slip in between. If the supervisor is
// killed, the script keeps running, finds its stdout closed and undoes the move. It has to, because the next supervisor
// may already have reported that nothing changed.
// Git refuses a file that was only touched as "not uptodate", before it writes anything. A refresh of the index fixes
// that, but looks at every file, so it is done only after such a refusal.
const script = `trap '' HUP INT TERM PIPE
  ref=$1 old=$2 new=$3 reason=$4 hooks=$5 scratch=$6 from=$7 to=$8 cone=$9
  mkfifo "$scratch/in" "$scratch/out" && : >"$scratch/errors" || exit
  exec 5>&2 2>>"$scratch/errors"
  finish() { exec 3>&-; wait; cat "$scratch/errors" >&5; exit "$1"; }
  write_files() { LC_ALL=C g read-tree -m -u $cone "$from" "$to" 3>&-; }
  refresh_if_stale() {
    grep -q 'not uptodate' "$scratch/errors" && : >"$scratch/errors" || return
    g update-index -q --ignore-submodules --refresh >/dev/null 3>&- || :
  }
  g -c "core.hooksPath=$hooks" -c core.filesRefLockTimeout=2000 update-ref -m "$reason" --stdin <"$scratch/in" >"$scratch/out" &
  exec 3>"$scratch/in" 4<"$scratch/out"
  printf 'start\\nupdate %s %s %s\\nprepare\\n' "$ref" "$new" "$old" >&3
  read -r _ <&4 && read -r _ <&4 || finish ${notLocked}
  if [ -n "$from" ]; then
    [ "$ref" = HEAD ] || [ "$(g symbolic-ref --quiet HEAD)" = "$ref" ] || finish ${notLocked}
    write_files || { refresh_if_stale && write_files; } || finish ${notWritten}
  fi
  printf . && echo commit >&3 && read -r _ <&4 && finish 0
  [ -z "$from" ] || g read-tree -m -u $cone "$to" "$from" 3>&-
  finish 1`;

/** Errors that git reports before it writes any file, so nothing has to be restored. */
const refusedAtOnce = /index\.lock': File exists|not uptodate|would be (overwritten|removed)|would lose|resolve your/;

/** Returns false, and changes nothing, if the ref is no longer at `from`. */
export async function advance(stoppable: Repository, move: Move): Promise<boolean> {
  stoppable.signal?.throwIfAborted();
  const checkout = stoppable.unstoppable;
  const { ref, from, to, reason, files, hooks = '/dev/null' } = move;
  const trees = files ? [files.from, files.to, files.ignoresCone ? '--no-sparse-checkout' : ''] : [];
  for (let tries = 1; ; tries++) {
    const result = await checkout.withScratch((scratch) =>
      checkout.shell(script, [ref, from, to, reason, hooks, scratch, ...trees]),
    );
    if (result.code === 0) return true;
    if (result.code === notLocked && (result.stderr === '' || (await checkout.commitOf(ref)) !== from)) return false;
    if (!result.stderr.includes("index.lock': File exists") || tries === triesOnLock)
      throw await failureOf(checkout, move, result);
    await delay(pauseMs);
  }
}

async function failureOf(checkout: Repository, { files }: Move, result: RunResult): Promise<Refusal> {
  const words = abridged(result.stderr.trim(), 1500);
  if (result.code === notLocked && words.includes('aborted by hook')) {
    const message = `The reference-transaction hook refused. Nothing was changed.\n${words}`;
    return new Refusal('hook_refused', message, { next: 'Fix what the hook reports, then try again.' });
  }
  const { message, next } = gitFailed(result.code === notWritten ? 'read-tree' : 'update-ref', checkout.folder, result);
  const isHalfWritten = files && result.code === notWritten && !refusedAtOnce.test(result.stderr);
  const state = isHalfWritten ? await restore(checkout, files) : undefined;
  return new Refusal('git_failed', `${message}\n${state ?? 'Nothing was changed.'}`, { next });
}

/** Restores the files after a move failed half-way, as on a full disk. Returns a message if that fails too. */
async function restore(checkout: Repository, { from, to }: NonNullable<Move['files']>): Promise<string | undefined> {
  const changes = (await changesBetween(checkout, from, to)).filter(
    ({ before, after }) => before.mode !== linkMode && after.mode !== linkMode,
  );
  const remove = `for name; do
    [ -d "./$name" ] && [ ! -L "./$name" ] || rm -f "./$name" 2>/dev/null; rmdir -p "$(dirname "./$name")" 2>/dev/null; :
  done`;
  try {
    // The new files go first, which frees the space that the old ones need.
    await checkout.shellOn(pathsOf(changes.filter(isAdded)), 'rm', remove);
    const old = pathsOf(changes.filter((change) => !isAdded(change)));
    await checkout.runOn(await checkout.runOn(old, ['ls-files', '-z', '--modified']), ['checkout-index', '--force']);
    return undefined;
  } catch (error) {
    const names = someOf(pathsOf(changes), 30);
    return `The branch has not moved, but these files may be half written: ${names}. \`git restore\` brings them back. Putting them back failed: ${messageOf(error)}`;
  }
}
