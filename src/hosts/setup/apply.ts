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

/** Replacing a file needs only its folder, and would pass over one that the person made read-only. */
export function checkWritable({ file }: Change): void {
  const place = [file, ...foldersOf(file)].find(existsSync) ?? file;
  try {
    accessSync(place, constants.W_OK);
  } catch {
    throw new Error(`${place}: you may not write to it.`);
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
    // Not by a rename, which would replace a link whose target is yet to be made.
    writeFileSync(file, text, { mode: 0o600 });
  }
}
