import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeSettingsText } from '../../settings/settings-text.ts';
import type { Change } from './change.ts';
import type { Made } from './made.ts';

/** The folders above a file, nearest first. */
function foldersOf(file: string): string[] {
  const folder = dirname(file);
  return folder === file ? [] : [folder, ...foldersOf(folder)];
}

/** An atomic replace needs only a writable folder, so without this check it would overwrite a read-only file. */
export function checkWritable({ file }: Change): void {
  const place = [file, ...foldersOf(file)].find(existsSync) ?? file;
  try {
    accessSync(place, constants.W_OK);
  } catch {
    throw new Error(`${place}: you do not have permission to write to it.`);
  }
}

export function applyChange({ file, text }: Change, made: Made): void {
  if (text === undefined) {
    rmSync(file, { force: true });
    made.take(file);
    for (const folder of foldersOf(file)) {
      if (readdirSync(folder).length > 0 || !made.take(folder)) break;
      rmdirSync(folder);
    }
  } else if (existsSync(file)) {
    writeSettingsText(file, text);
  } else {
    for (const place of [file, ...foldersOf(file)]) if (!existsSync(place)) made.add(place);
    mkdirSync(dirname(file), { recursive: true });
    // Written directly: a rename would replace a symlink whose target does not exist yet.
    writeFileSync(file, text, { mode: 0o600 });
  }
}
