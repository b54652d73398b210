// Guarded paths are files that can make a CLI, git or a shell run any code without a prompt, such as hooks and rc
// files. The tier `auto` asks before an edit to them.
import { dirname, isAbsolute, join } from 'node:path';
import { controlPathsOf } from '../../git/control-paths.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { builtInProviders } from '../../providers/built-in.ts';
import type { SettingsPaths } from '../../providers/provider.ts';
import { foldersAbove } from '../../text/paths.ts';

const declared = (kind: keyof SettingsPaths): string[] =>
  builtInProviders.flatMap(({ settingsPaths }) => settingsPaths?.[kind] ?? []);

/** Many CLIs share `.agents`. Cursor is not a provider, but the person may run it. */
const cliFolders = [...declared('folders'), '.agents', '.cursor'];
const names = [
  ...cliFolders,
  ...declared('files'),
  ...['.git', '.gitconfig', '.githooks', '.husky', '.pre-commit-config.yaml', '.lefthook', '.lefthook-local'],
  ...['lefthook', '.lefthook', 'lefthook-local'].flatMap((name) =>
    ['yml', 'yaml', 'toml'].map((end) => `${name}.${end}`),
  ),
  ...['.ssh', '.envrc', '.profile'],
  ...['.bashrc', '.bash_profile', '.bash_login'],
  ...['.zshrc', '.zshenv', '.zprofile', '.zlogin'],
];
const inHome = [...declared('inHome'), '.config/git', '.config/fish'];
/** Environment variables that relocate a guarded path. */
const movedBy = [...declared('movedBy'), 'BASH_ENV', 'GIT_CONFIG_GLOBAL'];

/** Whether any part of the path is a guarded name. A CLI's worktrees, such as `.claude/worktrees`, are not guarded. */
export function hasGuardedName(path: string): boolean {
  const parts = path.toLowerCase().split('/');
  // A file named HEAD can make git treat its folder as a bare repository, and obey the `config` beside it.
  if (parts.at(-1) === 'head') return true;
  return parts.some(
    (part, at) =>
      names.includes(`${parts[at - 1]}/${part}`) ||
      (names.includes(part) && !(cliFolders.includes(part) && parts[at + 1] === 'worktrees')),
  );
}

/** Every path in `folder` that would have a guarded name. */
export function guardedIn(folder: string): string[] {
  return names.map((name) => join(folder, name));
}

/**
 * Names that a sandboxed command may not create in its folder, because a CLI that runs there would load them. Each
 * reserved name needs a placeholder on disk. A name without a leading dot would show in `ls` and `*`, so it is reserved
 * only for seats of its own CLI.
 */
export function reservedNames(providerId: string | undefined): string[] {
  return (
    builtInProviders
      .filter(({ abilities }) => abilities.tiers.includes('sandbox'))
      .flatMap(({ id, settingsPaths: { folders = [], files = [] } = {} }) =>
        [...folders, ...files].filter((name) => name.startsWith('.') || id === providerId),
      )
      .concat('.agents')
      // Claude Code reads `.claude.json` only in the home folder.
      .filter((name) => name !== '.claude.json')
  );
}

const printCheckouts = `for top; do if [ -f "$top/.git" ] || [ -e "$top/.git/HEAD" ]; then printf '%s\\0' "$top"; fi; done`;
/** Prints each link with its target, which need not exist yet. */
const printLinks = `for path; do for link in "$path" "$path"/*; do
  if [ -L "$link" ]; then printf '%s\\0' "$link"; readlink "$link"; printf '\\0'; fi
done; done`;

/**
 * The real paths that need guarding although their names look ordinary. They are the paths that git's settings point to
 * in every checkout that contains `realPaths`, and the targets of guarded symlinks, as in a dotfiles repository.
 * Returns undefined if the lookup fails.
 */
export async function guardedPlaces(
  realPaths: string[],
  machine: Machine,
  env: Environment,
): Promise<string[] | undefined> {
  const list = async (script: string, args: string[]): Promise<string[] | undefined> => {
    const { code, stdout } = await machine.run({ argv: ['/bin/sh', '-c', script, 'sh', ...args], cwd: '/', env });
    return code === 0 ? stdout.split('\0').slice(0, -1) : undefined;
  };
  const above = realPaths.flatMap(foldersAbove).map((folder) => folder || '/');
  const tops = await list(printCheckouts, [...new Set(above)]);
  const ofGit = await Promise.all((tops ?? []).map((top) => controlPathsOf(top, machine, env)));
  if (!tops || !ofGit.every((paths) => paths !== undefined)) return undefined;

  const { HOME: home = '/' } = env;
  const moved = Object.entries(env).flatMap(([name, path]) => (movedBy.includes(name) && isAbsolute(path) ? path : []));
  const places = [...moved, ...inHome.map((name) => join(home, name)), ...ofGit.flat()];
  const usual = [home, ...tops].flatMap(guardedIn);
  const links = await list(printLinks, [...places, ...usual]);
  if (!links) return undefined;
  const targets = links.flatMap((target, at) => {
    if (at % 2 === 0) return [];
    return `${isAbsolute(target) ? '' : `${dirname(links[at - 1] ?? '')}/`}${target.replace(/\n$/, '')}`;
  });
  const real = await Promise.all([...places, ...targets].map((path) => machine.realPath(path)));
  // A checkout is not guarded just because it lies inside a bare repository or a CLI's home.
  const holdsCheckout = (place: string): boolean => tops.some((top) => top.startsWith(`${place}/`));
  return real.filter((place) => place !== undefined).filter((place) => !holdsCheckout(place));
}
