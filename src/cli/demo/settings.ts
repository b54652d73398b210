import { writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { builtInIds } from '../../protocol/provider-ids.ts';
import type { Settings } from '../../settings/schema.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import type { Context } from '../context.ts';
import { coupon, tax } from './project.ts';
import { cast, type Script } from './script.ts';

type Preferences = Pick<
  Settings,
  'language' | 'theme' | 'layout' | 'keys' | 'mouse' | 'bell' | 'desktop_notifications'
>;

/** The only settings that the demo takes from the person's own. A missing or broken file gives the defaults. */
export function preferencesOf({ home }: Context): Preferences {
  const { language, theme, layout, keys, mouse, bell, desktop_notifications } = new SettingsFile(
    home.settings,
  ).current();
  const isRelative = /[/.]/.test(theme) && !theme.startsWith('~/');
  return {
    language,
    theme: isRelative ? resolve(home.folder, theme) : theme,
    layout,
    keys,
    mouse,
    bell,
    desktop_notifications,
  };
}

/** Writes the demo's settings. No real CLI can start under them, even if the person enables it in the Roster view. */
export function writeSettings(
  { home, install, env }: Context,
  root: string,
  preferences: Preferences,
  script: Script,
): void {
  const command = [process.execPath, join(install.root, 'fixtures/scripted-seat/seat.mjs')];
  const PATH = [dirname(process.execPath), env.PATH].join(delimiter);
  const scripted = cast.map((id) => {
    const cues = join(root, `${id}.json`);
    writeFileSync(cues, JSON.stringify(script.cuesOf(id)));
    return [id, { protocol: 'acp', command, env: { HOME: root, PATH, SCRIPTED_SEAT_CUES: cues } }] as const;
  });
  const real = builtInIds.map((id) => [id, { enabled: false, command: ['not-in-the-demo'] }] as const);
  const providers = Object.fromEntries<object>([...scripted, ...real]);
  const posts = {
    'worker-hard': { provider: 'demo-a' },
    'explorer-easy': { provider: 'demo-b' },
    'correctness-reviewer': { provider: 'demo-c' },
  };
  const rules = { allow: [coupon.check, tax.check] };
  writeFileSync(
    home.settings,
    JSON.stringify({ ...preferences, providers, posts, rules, meeting_members: cast.slice(0, 3) }, null, 2),
  );
}
