// A damaged database is set aside whole, and never deleted or repaired in place.
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, Refusal } from '../protocol/refusal.ts';

type Why = 'damaged' | 'replaced' | 'rescued';

const markOf = (path: string): string => `${path}.damaged`;
const asidePrefix = (path: string, why: Why): string => `${basename(path, '.db')}-${why}-`;

export class Damage extends Refusal {
  constructor(path: string, cause: unknown) {
    super('history_damaged', `${path} is damaged: ${messageOf(cause)}`, {
      next: 'Collect the results that you wait for, then run `seatmux stop`. The next start moves the damaged file aside, and begins a new history.',
    });
  }
}

/** Only marks the database, so that running tasks go on. The next supervisor sets it aside. */
export function markDamaged(path: string): void {
  try {
    writeFileSync(markOf(path), '');
  } catch {
    // Without the mark, the next supervisor will find the damage again.
  }
}

export const isMarkedDamaged = (path: string): boolean => existsSync(markOf(path));

export function asidePath(path: string, why: Why): string {
  const time = new Date().toISOString().replace(/[-:.]/g, '');
  return join(dirname(path), `${asidePrefix(path, why)}${time}.db`);
}

/** Moves a closed database and its journal. Returns the new path, or undefined if the database file was gone. */
export function setAside(path: string, why: Why): string | undefined {
  const aside = asidePath(path, why);
  const parts = ['-wal', '-shm', ''].filter((part) => existsSync(path + part));
  for (const part of parts) renameSync(path + part, aside + part);
  rmSync(markOf(path), { force: true });
  return parts.includes('') ? aside : undefined;
}

/** The damaged databases that were set aside next to `path`. */
export function damagedCopies(path: string): string[] {
  return readdirSync(dirname(path))
    .filter((name) => name.startsWith(asidePrefix(path, 'damaged')) && name.endsWith('.db'))
    .map((name) => join(dirname(path), name));
}
