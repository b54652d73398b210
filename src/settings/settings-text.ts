import { existsSync, readFileSync } from 'node:fs';
import { writeFileSync as writeAtomically } from 'atomically';

/** A missing file is an empty one. */
export function readSettingsText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw error;
  }
}

/** A new file is private, as it may come to hold keys. */
export function writeSettingsText(path: string, text: string): void {
  writeAtomically(path, text, existsSync(path) ? {} : { mode: 0o600 });
}
