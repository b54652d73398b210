// Works out what a command in the sandbox may read and write, from the files and settings as they are now.
import { basename, dirname, join } from 'node:path';
import { commitPathsOf } from '../../git/commit-paths.ts';
import { Repository } from '../../git/repository.ts';
import type { Machine } from '../../process/machine.ts';
import type { Bounds } from '../../process/sandbox/bounds.ts';
import { isSettingsFile } from '../../process/sandbox/placeholders.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { roomsIn, worktreesIn } from '../../settings/home.ts';
import type { SandboxSettings } from '../../settings/sandbox-schema.ts';
import { isWithin, resolveFrom } from '../../text/paths.ts';
import { credentialPaths } from './credentials.ts';
import { guardedIn, guardedPlaces, reservedNames } from './guarded-paths.ts';
import type { Scope } from './scope.ts';

/** A task's scope, plus the other inputs of the bounds. `folder` and `home` (the seatmux home) are real paths. */
export interface Site extends Scope {
  folder: string;
  home: string;
  /** The global sandbox settings, and those of each project that contains the folder. */
  settings: SandboxSettings[];
  /** Set if the folder is in a worktree that seatmux made. */
  worktree?: { path: string; base_branch?: string };
}

/** The bounds without git's folders and the guarded files. They are enough to decide about reading. */
export async function readingBounds(site: Site): Promise<Bounds> {
  const { machine, env, access, tempFolders, folder, home, settings, worktree } = site;
  const hidden = await existing([home, ...credentialPaths(env)], machine);
  // Inside the seatmux home, a seat may use only its worktree or meeting room. No setting opens the rest.
  const isOwn = [worktreesIn(home), roomsIn(home)].some((parent) => folder.startsWith(`${parent}/`));
  const ownFolder = access === 'write' && (isOwn || !hidden.some((place) => isWithin(place, folder))) ? [folder] : [];

  const listed = (key: 'read' | 'write'): string[] =>
    settings.flatMap((each) => each[key]).map((path) => resolveFrom('/', path, env.HOME));
  const toWrite = [...tempFolders, ...listed('write')];
  const changeable = [folder, ...(await resolved(toWrite, machine))];
  const opened = async (paths: string[]): Promise<string[]> => {
    const real = await Promise.all(paths.map((path) => followOwnLinks(path, changeable, machine)));
    return [...new Set(real)].filter((path): path is string => path !== undefined && !isWithin(home, path));
  };
  return {
    writable: [...ownFolder, ...(await opened(toWrite))],
    readOnly: [],
    hidden,
    shown: [...(isOwn ? [worktree?.path ?? folder] : []), ...(await opened(listed('read')))],
    unixSockets: settings.some(({ unix_sockets }) => unix_sockets),
  };
}

/** The complete bounds. Refuses if git cannot report which paths must stay read-only. `providerId` is the seat's. */
export async function wholeBounds(site: Site, providerId: string | undefined): Promise<Bounds> {
  const { machine, env, access, folder, worktree } = site;
  const repository = new Repository(machine, folder, env);
  const [reading, git, places, hooks] = await Promise.all([
    readingBounds(site),
    commitPathsOf(repository, worktree?.base_branch),
    access === 'write' ? guardedPlaces([join(folder, 'file')], machine, env) : [],
    access === 'write' ? repository.hooksFolder() : undefined,
  ]);
  if (!places) {
    throw new Refusal('git_failed', `git cannot say where the hooks and settings of ${folder} are.`, {
      next: 'Run `git status` there, and fix what it reports.',
    });
  }
  const [writable, guarded] = await Promise.all([
    existing([...reading.writable, ...(access === 'write' && git ? git.writable : [])], machine),
    existing([...places, ...[folder, env.HOME ?? '/'].flatMap(guardedIn)], machine),
  ]);
  // Reserve files only if git has an exclude file. Otherwise `git init && git add -A` would add their placeholders.
  const checkout = git?.excludeFile ? { top: git.top, excludeFile: git.excludeFile } : undefined;
  const reserved = reservedNames(providerId).filter((name) => checkout || !isSettingsFile(name));
  const kept =
    access === 'read'
      ? [folder, git?.top, ...(git?.folders ?? [])]
      : [
          ...guarded.filter((path) => !git?.folders.includes(path)),
          ...reserved.map((name) => join(folder, name)),
          ...(git?.kept ?? []),
          hooks,
        ];
  const readOnly = (await resolved(kept, machine)).filter((path) => writable.some((place) => isWithin(place, path)));

  // sandbox-runtime treats these characters as wildcards, and would silently skip such a path.
  const wild = [...writable, ...readOnly, ...reading.hidden].find((path) => /[*?[\]]/.test(path));
  if (wild === undefined) return { ...reading, writable, readOnly, checkout };
  throw new Refusal(
    'sandbox_unavailable',
    `The sandbox cannot guard ${wild}, because the path contains a wildcard character (*, ?, [ or ]).`,
    {
      next: 'Rename that folder, or use the tier `auto` there.',
    },
  );
}

/** The real path, or undefined if it passes through a symlink that a sandboxed command could have made. */
async function followOwnLinks(path: string, changeable: string[], machine: Machine): Promise<string | undefined> {
  if (path === '/') return path;
  const [parent, real] = await Promise.all([
    followOwnLinks(dirname(path), changeable, machine),
    machine.realPath(path),
  ]);
  if (parent === undefined) return undefined;
  const isLink = real !== join(parent, basename(path));
  return isLink && changeable.some((place) => isWithin(place, parent)) ? undefined : real;
}

async function resolved(paths: (string | undefined)[], machine: Machine): Promise<string[]> {
  const real = await Promise.all(paths.flatMap((path) => (path === undefined ? [] : machine.realPath(path))));
  return [...new Set(real)].filter((path) => path !== undefined).sort();
}

async function existing(paths: string[], machine: Machine): Promise<string[]> {
  const script = `for path; do if [ -e "$path" ]; then printf '%s\\0' "$path"; fi; done`;
  const argv = ['/bin/sh', '-c', script, 'sh', ...paths];
  const { code, stdout, stderr } = await machine.run({ argv, cwd: '/', env: {} });
  if (code !== 0) throw new Error(`The paths of the sandbox could not be looked at: ${stderr}`);
  return resolved(stdout.split('\0').slice(0, -1), machine);
}
