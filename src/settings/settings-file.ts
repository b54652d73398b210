import { statSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import Conf from 'conf';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import { parseSettings } from './parse-settings.ts';
import { settingsSchema, type Settings } from './schema.ts';

const defaults = settingsSchema.parse({});

/** Reads the file afresh for each question, so that a change applies at once. A broken file is never written. */
export class SettingsFile {
  private conf?: Conf<Settings>;
  // A file that was never readable may have said `approvals: "user"`.
  private lastGood: Settings = { ...defaults, approvals: 'user' };
  private parsed?: { text: string; settings: Settings };

  constructor(readonly path: string) {}

  /** For new work, which a broken file refuses. */
  strict(): Settings {
    const problem = this.reload();
    if (problem === undefined) return this.lastGood;
    throw new Refusal('settings_invalid', problem, {
      next: 'Mend that file and try again; nothing needs a restart.',
    });
  }

  /** For work that is under way, which goes on under the last good settings. */
  current(): Settings {
    this.reload();
    return this.lastGood;
  }

  /** Returns what is wrong with the file, if anything. */
  reload(): string | undefined {
    try {
      // Conf would make the folder of a file that is not there.
      if (!statSync(this.path, { throwIfNoEntry: false })) return void (this.lastGood = defaults);
      this.conf ??= new Conf<Settings>({
        cwd: dirname(this.path),
        configName: basename(this.path, '.json'),
        clearInvalidConfig: false,
        deserialize: (text) => this.parse(text),
      });
      // A file that was removed just now comes back empty, without its defaults.
      this.lastGood = { ...defaults, ...this.conf.store };
      return undefined;
    } catch (error) {
      return `${this.path}: ${messageOf(error)}`;
    }
  }

  private parse(text: string): Settings {
    if (this.parsed?.text !== text) this.parsed = { text, settings: parseSettings(text) };
    return this.parsed.settings;
  }

  onChange(listener: () => void): void {
    // The folder is watched because editors replace the file.
    const watcher = watch(dirname(this.path), { persistent: false }, (_, name) => {
      if (name === basename(this.path)) listener();
    });
    watcher.on('error', () => watcher.close());
  }
}
