import { watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import { parseSettings } from './parse-settings.ts';
import { settingsSchema, type Settings } from './schema.ts';
import { readSettingsText } from './settings-text.ts';

/** Rereads the file on each call, so that a change applies at once. A broken file is never written. */
export class SettingsFile {
  // Until the file has been read once, assume the stricter `approvals: "user"`, which the file may contain.
  private lastGood: Settings = { ...settingsSchema.parse({}), approvals: 'user' };
  private lastGoodText?: string;

  constructor(readonly path: string) {}

  /** For new work. Throws a refusal if the file is broken. */
  strict(): Settings {
    const problem = this.reload();
    if (problem === undefined) return this.lastGood;
    throw new Refusal('settings_invalid', problem, {
      next: 'Fix that file and try again; nothing needs a restart.',
    });
  }

  /** For work in progress. Returns the last valid settings if the file is broken. */
  current(): Settings {
    this.reload();
    return this.lastGood;
  }

  /** Returns what is wrong with the file, if anything. */
  reload(): string | undefined {
    try {
      const text = readSettingsText(this.path);
      if (text !== this.lastGoodText) [this.lastGood, this.lastGoodText] = [parseSettings(text), text];
      return undefined;
    } catch (error) {
      return `${this.path}: ${messageOf(error)}`;
    }
  }

  onChange(listener: () => void): void {
    // The folder is watched because editors replace the file.
    const watcher = watch(dirname(this.path), { persistent: false }, (_, name) => {
      if (name === basename(this.path)) listener();
    });
    watcher.on('error', () => watcher.close());
  }
}
