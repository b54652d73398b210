import { join } from 'node:path';
import * as z from 'zod';
import { prepareHome, type Home } from '../../settings/home.ts';
import { readSettingsText, writeSettingsText } from '../../settings/settings-text.ts';
import type { Path } from '../files/format.ts';

/**
 * Records the folders, files and tables that `setup` created. `--remove` deletes these once they are empty, and leaves
 * those that the person already had. If the record is lost, the empty ones stay.
 */
export class Made {
  private readonly file: string;
  private readonly places: Set<string>;

  constructor(private readonly home: Home) {
    this.file = join(home.folder, 'setup.json');
    try {
      this.places = new Set(z.array(z.string()).parse(JSON.parse(readSettingsText(this.file))));
    } catch {
      this.places = new Set();
    }
  }

  add(file: string, table?: Path): void {
    this.places.add(nameOf(file, table));
  }

  /** Removes the path from the record. Returns whether `setup` had created it. */
  take(file: string, table?: Path): boolean {
    return this.places.delete(nameOf(file, table));
  }

  save(): void {
    prepareHome(this.home);
    writeSettingsText(this.file, `${JSON.stringify([...this.places], null, 2)}\n`);
  }
}

const nameOf = (file: string, table?: Path): string => (table ? `${file}#${table.join('.')}` : file);
