// For the sandbox: which paths in the git folder a commit has to write, and which of those must stay read-only.
import { dirname, join } from 'node:path';
import type { Repository } from './repository.ts';

export interface CommitPaths {
  top: string;
  /** The checkout's own git folder, and the one that all worktrees of the repository share. */
  folders: string[];
  excludeFile?: string;
  writable: string[];
  /**
   * Read-only paths. By writing them, a command could make git run a program later, or move another checkout's branch.
   */
  kept: string[];
}

/** Prints the git folder of each submodule, at any depth. */
const printSubmodules = `visit() { for each in "$1"/* "$1"/.[!.]*; do
  if [ -f "$each/HEAD" ]; then printf '%s\\0' "$each"; (visit "$each/modules"); elif [ -d "$each" ]; then (visit "$each"); fi
done; }
visit "$0/modules"`;
/** The entries of a git folder that hold settings and hooks, or point to another folder that does. */
const controls = ['config', 'config.worktree', 'commondir', 'hooks'];

export async function submoduleFolders({ machine, env }: Repository, gitFolder: string): Promise<string[]> {
  const { stdout } = await machine.run({ argv: ['/bin/sh', '-c', printSubmodules, gitFolder], cwd: '/', env });
  return stdout.split('\0').slice(0, -1);
}

/**
 * Returns real paths, or undefined outside git. `kept` includes `baseBranch` and the branch of every other checkout.
 */
export async function commitPathsOf(checkout: Repository, baseBranch?: string): Promise<CommitPaths | undefined> {
  const { machine } = checkout;
  const [folders, list] = await Promise.all([
    checkout.ask(['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-dir', '--git-common-dir']),
    checkout.ask(['worktree', 'list', '--porcelain']),
  ]);
  const [top, own, shared, ...more] = folders?.split('\n') ?? [];
  if (!top || !own || !shared || more.length > 0 || list === undefined) return undefined;
  const worktrees = list.split('\n\n').map((entry) => ({
    path: /^worktree (.*)$/m.exec(entry)?.[1],
    branch: /^branch (.*)$/m.exec(entry)?.[1],
  }));

  // A command can write a `.git` that points at any repository, so the repository has to point back.
  const isLinked = own !== shared;
  const isOwn = isLinked
    ? dirname(own) === join(shared, 'worktrees') && worktrees.some(({ path }) => path === top)
    : own === join(top, '.git') || (await checkout.at(own).top()) === top;
  if (!isOwn) return undefined;

  const submodules = await submoduleFolders(checkout, own);
  const pointers = await Promise.all(submodules.map((folder) => checkout.at(folder).top()));
  const others = worktrees.filter(({ path }, index) => (isLinked ? path !== top : index > 0));
  const branches = [baseBranch && `refs/heads/${baseBranch}`, ...others.map(({ branch }) => branch)];
  // Leave out symlinks: a command in the main checkout could create one here to redirect a write.
  const withoutLinks = async (names: string[]): Promise<string[]> => {
    const paths = names.map((name) => join(shared, name));
    const real = await Promise.all(paths.map((path) => machine.realPath(path)));
    return paths.filter((path, index) => path === real[index]);
  };
  const sharedParts = isLinked ? await withoutLinks(['objects', 'refs/heads', 'logs', 'lfs']) : [];
  const [excludeFile] = await withoutLinks(['info/exclude']);
  return {
    top,
    folders: [own, shared],
    excludeFile,
    writable: [own, ...sharedParts],
    kept: [
      ...(isLinked ? ['commondir', 'gitdir', 'config.worktree'] : [...controls, 'info', 'worktrees']).map((name) =>
        join(own, name),
      ),
      ...submodules.flatMap((folder) => controls.map((name) => join(folder, name))),
      ...pointers.flatMap((folder) => (folder ? join(folder, '.git') : [])),
      ...branches.flatMap((branch) => (branch ? join(shared, branch) : [])),
    ],
  };
}
