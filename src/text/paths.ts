import { widthOf } from './width.ts';

/** With `~` for the person's home. */
export function fromHome(path: string, userHome: string | undefined): string {
  return userHome && `${path}/`.startsWith(`${userHome}/`) ? `~${path.slice(userHome.length)}` : path;
}

/** Cuts a safe path at its start, as its end says more. */
export function endOfPath(path: string, columns: number): string {
  if (widthOf(path) <= columns) return path;
  const characters = [...path].slice(-Math.max(1, columns));
  while (characters.length > 0 && widthOf(characters.join('')) >= columns) characters.shift();
  return `…${characters.join('')}`;
}
