import { messageOf, Refusal } from '../protocol/refusal.ts';
import { withSetting } from './change-settings.ts';
import { parseSettings } from './parse-settings.ts';
import { defaultProjectSettings, type ProjectSettings } from './schema.ts';
import { readSettingsText, writeSettingsText } from './settings-text.ts';

const lists = {
  allow: ({ allow }: ProjectSettings) => allow,
  'rules.allow': ({ rules }: ProjectSettings) => rules.allow,
  'sandbox.hosts': ({ sandbox }: ProjectSettings) => sandbox.hosts,
};
export type ProjectList = keyof typeof lists;

/** Adds to `projects.<project>.<list>`. A broken file is never written. */
export function addToProject(path: string, project: string, list: ProjectList, entries: string[]): void {
  try {
    const before = readSettingsText(path);
    const old = lists[list](parseSettings(before).projects[project] ?? defaultProjectSettings);
    const added = entries.filter((entry) => !old.includes(entry));
    if (added.length === 0) return;
    const after = withSetting(before, ['projects', project, ...list.split('.')], [...old, ...added]);
    parseSettings(after);
    writeSettingsText(path, after);
  } catch (error) {
    throw new Refusal('settings_invalid', `${path}: ${messageOf(error)}`, {
      next: 'Fix that file, or allow only this one prompt.',
    });
  }
}
