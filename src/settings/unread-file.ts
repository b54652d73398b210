// The counts of unread results. They are kept in a file for `seatmux status`, which never starts a supervisor.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { UnreadCounts } from '../protocol/requests.ts';
import type { Home } from './home.ts';

const fileIn = (home: string): string => join(home, 'unread');

const nothingUnread: UnreadCounts = { unread_failures: 0, unread_results: 0 };

/** Returns the counts that the last supervisor wrote, or zeros if the history has been deleted since. */
export function readUnread({ folder, database }: Home): UnreadCounts {
  try {
    const [, failures, results] = /^(\d{1,9}) (\d{1,9})\n$/.exec(readFileSync(fileIn(folder), 'utf8')) ?? [];
    if (!results || !existsSync(database)) return nothingUnread;
    return { unread_failures: Number(failures), unread_results: Number(results) };
  } catch {
    return nothingUnread;
  }
}

/** If the write fails, removes the old counts and throws. */
export function writeUnread(home: string, { unread_failures, unread_results }: UnreadCounts): void {
  const [path, draft] = [fileIn(home), `${fileIn(home)}.new`];
  if (unread_failures + unread_results === 0) return rmSync(path, { force: true });
  try {
    writeFileSync(draft, `${unread_failures} ${unread_results}\n`, { mode: 0o600 });
    renameSync(draft, path);
  } catch (error) {
    for (const each of [path, draft]) rmSync(each, { force: true });
    throw error;
  }
}
