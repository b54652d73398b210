import { existsSync, readFileSync } from 'node:fs';
import { writeFileSync as writeAtomically } from 'atomically';
import { decodeText, encodeLike } from '../text/decode.ts';

/** A missing file counts as empty. */
export function readSettingsBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return Buffer.alloc(0);
    throw error;
  }
}

export function readSettingsText(path: string): string {
  return decodeText(readSettingsBytes(path));
}

/** A new file is readable only by its owner, because it may later hold API keys. */
export function writeSettingsText(path: string, text: string): void {
  writeAtomically(path, encodeLike(readSettingsBytes(path), text), existsSync(path) ? {} : { mode: 0o600 });
}
