import { resolve } from 'node:path';
import { widthOf } from './width.ts';

/** Abbreviates the person's home folder to `~`. */
export function fromHome(path: string, userHome: string | undefined): string {
  return userHome && `${path}/`.startsWith(`${userHome}/`) ? `~${path.slice(userHome.length)}` : path;
}

/** Truncates a path from the left, because its end is more informative. The path must be safe for a terminal. */
export function endOfPath(path: string, columns: number): string {
  if (widthOf(path) <= columns) return path;
  const characters = [...path].slice(-Math.max(1, columns));
  while (characters.length > 0 && widthOf(characters.join('')) >= columns) characters.shift();
  return `…${characters.join('')}`;
}

/** Whether an absolute, normal path is `folder` or lies under it. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Resolves a path from `folder`, with a leading `~` as the user's home. */
export function resolveFrom(folder: string, path: string, userHome = '~'): string {
  const expanded = path.replace(/^~(?=\/|$)/, () => userHome);
  return resolve(folder, expanded);
}

/** The folders above a path, outermost first. For an absolute path, the first is '', which stands for the root. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
