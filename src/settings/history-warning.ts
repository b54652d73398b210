// Problems with the history are reported through a text file, because the database itself may be the problem.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const freshMs = 24 * 3600_000;

export const historyWarningIn = (home: string): string => join(home, 'history-warning.txt');

/** Returns the warning, unless its file was deleted or is older than `maxAgeMs`. Its first line says what happened. */
export function historyWarning(home: string, maxAgeMs = freshMs): string | undefined {
  const path = historyWarningIn(home);
  try {
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (written === undefined || Date.now() - written > maxAgeMs) return undefined;
    return readFileSync(path, 'utf8').trim() || undefined;
  } catch {
    // Whatever needs the home reports that it is unreadable.
    return undefined;
  }
}
