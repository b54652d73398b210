// What happened to the history is told in a text file, since the database cannot be trusted with it.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const freshMs = 24 * 3600_000;

export const historyWarningIn = (home: string): string => join(home, 'history-warning.txt');

/** The warning, until the person deletes its file or it is older than `maxAgeMs`. Its first line says what happened. */
export function historyWarning(home: string, maxAgeMs = freshMs): string | undefined {
  const path = historyWarningIn(home);
  try {
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (written === undefined || Date.now() - written > maxAgeMs) return undefined;
    return readFileSync(path, 'utf8').trim() || undefined;
  } catch {
    // A home that cannot be read is refused by whatever needs it.
    return undefined;
  }
}
