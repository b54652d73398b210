import { join, resolve } from 'node:path';
import { thisMachine } from '../../protocol/task.ts';
import { pathOn, splitPath } from '../../text/on-machine.ts';
import { fromHome } from '../../text/paths.ts';
import type { Room } from '../room.ts';

const mostRecent = 12;

/** The folder as the person would type it, with `~` for their home. */
export function shortFolder(folder: string, { env: { HOME } }: Pick<Room, 'env'>): string {
  return fromHome(folder, HOME);
}

/** Resolves a typed folder against the room's folder. Strips the quotes that a terminal adds to a dragged-in path. */
function folderFrom(typed: string | undefined, { cwd, env: { HOME } }: Pick<Room, 'cwd' | 'env'>): string {
  const path = (typed ?? '.').replace(/^(['"])(.*)\1$/, '$2');
  return resolve(cwd, HOME && /^~(\/|$)/.test(path) ? join(HOME, path.slice(1)) : path);
}

/** A folder on another machine is written as for `scp`: `big:/srv/shop`. */
export function placeFrom(typed: string | undefined, room: Room): { cwd: string; machine: string } {
  const { path, machine } = splitPath(typed ?? '');
  return machine ? { cwd: path, machine } : { cwd: folderFrom(typed, room), machine: thisMachine };
}

/** The room's own folder, then those of the latest tasks. A worktree is listed as its repository. */
export function recentFolders(room: Room): string[] {
  const folders = room.state.newestFirst.flatMap((task) => {
    const folder = task.worktree ? task.checkout?.repository : task.cwd;
    return folder === undefined ? [] : pathOn(folder, task);
  });
  return [...new Set([room.cwd, ...folders])].slice(0, mostRecent).map((folder) => shortFolder(folder, room));
}
