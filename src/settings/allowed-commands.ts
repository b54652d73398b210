import { messageOf, Refusal } from '../protocol/refusal.ts';
import { withSetting } from './change-settings.ts';
import { parseSettings } from './parse-settings.ts';
import { readSettingsText, writeSettingsText } from './settings-text.ts';

/** Adds to `projects.<project>.allow`. A broken file is never written. */
export function addAllowedCommand(path: string, project: string, command: string): void {
  try {
    const before = readSettingsText(path);
    const allow = parseSettings(before).projects[project]?.allow ?? [];
    if (allow.includes(command)) return;
    const after = withSetting(before, ['projects', project, 'allow'], [...allow, command]);
    parseSettings(after);
    writeSettingsText(path, after);
  } catch (error) {
    throw new Refusal('settings_invalid', `${path}: ${messageOf(error)}`, {
      next: 'Fix that file, or allow the command for this once.',
    });
  }
}
