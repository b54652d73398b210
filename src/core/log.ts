import { closeSync, copyFileSync, fstatSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { abridged } from '../text/bytes.ts';
import { safeText } from '../text/safe-text.ts';
import { maskKnown } from './secrets.ts';

export const logBytes = 4 * 2 ** 20;
const entryLength = 20_000;

/** Logs an error that has no caller to go to, such as that of a write which nobody awaits. */
export function logFailure(error: unknown): void {
  console.error(error);
}

/** Redirects `console` to the log, for this process and its libraries. Entries are dated, masked and truncated. */
export function keepLog(path: string): void {
  const entries = new Writable({
    decodeStrings: false,
    write(text: string, _encoding, done) {
      append(path, `${new Date().toISOString()} ${abridged(maskKnown(safeText(text)), entryLength)}`);
      done();
    },
  });
  globalThis.console = new Console({ stdout: entries, inspectOptions: { maxStringLength: null } });
}

function append(path: string, entry: string): void {
  let file: number | undefined;
  try {
    file = openSync(path, 'a', 0o600);
    if (fstatSync(file).size >= logBytes) rotate(path, file);
    writeSync(file, entry);
  } catch {
    // With a full disk or a lost home, there is nowhere to report the error.
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Copies instead of renaming, as the log is also this process's stderr, where Node reports fatal errors. */
function rotate(path: string, file: number): void {
  try {
    copyFileSync(path, `${path}.1`);
  } finally {
    ftruncateSync(file);
  }
}
