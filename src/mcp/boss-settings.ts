import { orchestrationRule } from '../settings/orchestration.ts';
import type { Settings } from '../settings/schema.ts';
import { SettingsFile } from '../settings/settings-file.ts';
import { enabledPosts } from './offer.ts';

/**
 * The settings, and the changes to them that the boss has not been told about yet. The MCP server reads the file
 * itself, so that listing tools starts no supervisor. If the file is broken, the last valid settings stay in force
 * here, while the supervisor refuses new work and reports the error.
 */
export class BossSettings {
  private heardRule = '';
  private heardTools = '';
  private readonly file: SettingsFile;

  constructor(path: string) {
    this.file = new SettingsFile(path);
    this.takeNotice();
    this.takeToolsChanged();
  }

  current(): Settings {
    return this.file.current();
  }

  /** A host reads the instructions once in a chat, so a new rule is announced in the next reply. */
  takeNotice(): string | undefined {
    const before = this.heardRule;
    this.heardRule = orchestrationRule(this.current());
    if (this.heardRule === before) return undefined;
    return `The person has changed the orchestration level. Their standing rule is now: ${this.heardRule}`;
  }

  /** Whether the settings that shape the tool list have changed since this was last called. */
  takeToolsChanged(): boolean {
    const settings = this.current();
    const before = this.heardTools;
    this.heardTools = JSON.stringify([settings.tools, enabledPosts(settings)]);
    return this.heardTools !== before;
  }
}
