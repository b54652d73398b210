import type { Environment, Machine } from '../process/machine.ts';
import { git, gitEnvironment } from './repository.ts';

const notInGit = 3;
const spareMs = 300_000;
const listChanges = [...git, 'ls-files', '-z', '--modified', '--others', '--exclude-standard'];

// Brings a private copy of the index up to date with the work tree. Files are hashed but not stored, so the
// repository is not written to, and a large untracked file costs no space. Prints the top folder, then whatever
// git still takes for changed (a repository inside this one, a link made this very second), which is no task's work.
const takeScript = `
  g() { ${git.join(' ')} "$@"; }
  changes() { ${listChanges.join(' ')}; }
  paths=$(git rev-parse --path-format=absolute --git-path index --show-toplevel) || exit ${notInGit}
  set -e
  index=\${paths%%'\n'*} root=\${paths#*'\n'}
  cd "$root"
  printf '%s\\0' "$root"
  [ ! -f "$index" ] || cp -p "$index" "$1/index"
  export GIT_INDEX_FILE="$1/index"
  changes >"$1/dirty"
  [ -s "$1/dirty" ] || exit 0
  g diff-files -z --name-only --diff-filter=D --ignore-submodules | g update-index -z --force-remove --stdin
  changes | g update-index -z --add --remove --replace --info-only --stdin
  changes`;

export interface Snapshot {
  /** The repository's top folder. */
  root: string;
  baseline: Baseline;
  /** The files, from `root`, whose content or mode now differs. Call it once. The baseline lasts until `stored` settles. */
  changedFiles(stored?: Promise<unknown>): Promise<string[]>;
}

/** A private index, and the work tree that it describes. It is plain data, so that it can outlive a crash. */
interface Baseline {
  root: string;
  scratch: string;
  unsettled: string[];
}

/** Tells what tasks change in git work trees, ignored files aside. */
export class Snapshots {
  /** By machine and folder: baselines that nothing had changed at last sight. Checking one is a single call of git. */
  private readonly spare = new Map<string, { baseline: Baseline; machine: Machine; timer: NodeJS.Timeout }>();

  /** Undefined outside git. */
  async take(machine: Machine, cwd: string, seatEnv: Environment): Promise<Snapshot | undefined> {
    const env = gitEnvironment(seatEnv);
    const key = `${machine.name ?? ''}:${cwd}`;
    if (this.spare.get(key)?.machine !== machine) this.forget(key);
    const baseline = (await this.reuse(key, env)) ?? (await this.build(machine, cwd, env));
    if (!baseline) return undefined;
    const changedFiles = async (stored?: Promise<unknown>): Promise<string[]> => {
      const comparing = changedSince(baseline, machine, env);
      if ((await comparing.catch(() => undefined))?.length === 0) {
        this.forget(key);
        this.spare.set(key, { baseline, machine, timer: setTimeout(() => this.forget(key), spareMs).unref() });
      } else void Promise.allSettled([stored]).then(() => machine.removeScratch(baseline.scratch));
      return comparing;
    };
    return { root: baseline.root, baseline, changedFiles };
  }

  private async reuse(key: string, env: Environment): Promise<Baseline | undefined> {
    const spare = this.spare.get(key);
    if (!spare) return undefined;
    clearTimeout(spare.timer);
    this.spare.delete(key);
    const changed = await changedSince(spare.baseline, spare.machine, env).catch(() => undefined);
    if (changed?.length === 0) return spare.baseline;
    void spare.machine.removeScratch(spare.baseline.scratch);
  }

  private forget(key: string): void {
    const spare = this.spare.get(key);
    if (!spare) return;
    clearTimeout(spare.timer);
    this.spare.delete(key);
    void spare.machine.removeScratch(spare.baseline.scratch);
  }

  private async build(machine: Machine, cwd: string, env: Environment): Promise<Baseline | undefined> {
    if (!(await machine.mayFindAbove(cwd, '.git'))) return undefined;
    const scratch = await machine.makeScratch();
    const { code, stdout, stderr } = await machine.run({
      argv: ['/bin/sh', '-c', takeScript, 'seatmux', scratch],
      cwd,
      env,
    });
    const [root = '', ...unsettled] = stdout.split('\0');
    if (code === 0) return { root, scratch, unsettled };
    void machine.removeScratch(scratch);
    if (code === notInGit) return undefined;
    throw new Error(stderr);
  }
}

export async function changedSince(
  { root, scratch, unsettled }: Baseline,
  machine: Machine,
  env: Environment,
): Promise<string[]> {
  const { code, stdout, stderr } = await machine.run({
    argv: listChanges,
    cwd: root,
    env: { ...gitEnvironment(env), GIT_INDEX_FILE: `${scratch}/index` },
  });
  const passedOver = new Set(['', ...unsettled]);
  const changed = stdout.split('\0').filter((name) => !passedOver.has(name));
  // Git takes a missing index for an empty one, and would list every file.
  const isGone = changed.length > 0 && !(await machine.isFolder(scratch));
  if (code !== 0 || isGone) throw new Error(isGone ? `its snapshot in ${scratch} was deleted` : stderr);
  return changed.sort();
}
