import { messageOf, Refusal } from '../protocol/refusal.ts';
import { prepareHome } from '../settings/home.ts';
import { parseSettings } from '../settings/parse-settings.ts';
import type { Settings } from '../settings/schema.ts';
import { SettingsFile } from '../settings/settings-file.ts';
import { readSettingsText, writeSettingsText } from '../settings/settings-text.ts';
import { optionFaults, patternWarnings, wideningKey } from '../features/members/settings-check.ts';
import { safeLine } from '../text/safe-text.ts';
import { checkOutsideSeat, isPerson } from './connect.ts';
import type { Context } from './context.ts';

type Rewrite = (before: string) => string;

/** Saves the first rewrite that produces valid settings. If none does, throws the first rewrite's error. */
export function saveSettings(context: Context, rewrites: Rewrite[]): Promise<void> {
  const path = context.home.settings;
  return replaceSettings(
    context,
    rewrites.map((rewrite) => () => rewrite(readSettingsText(path))),
  );
}

/** Like `saveSettings`, but the new texts are not derived from the file, so the file may be unreadable. */
export async function replaceSettings(context: Context, texts: (() => string)[]): Promise<void> {
  const { home } = context;
  await checkOutsideSeat(context);
  const tries = texts.map(attempt);
  const valid = tries.find((each) => typeof each !== 'string');
  if (!valid) {
    throw new Refusal('settings_invalid', `${home.settings}: ${tries.find((each) => typeof each === 'string')}`, {
      next: 'Nothing was changed. `seatmux config edit` opens the whole file.',
    });
  }
  const before = new SettingsFile(home.settings).current();
  const widened = isPerson() ? undefined : wideningKey(before, valid.settings);
  if (widened) {
    throw new Refusal(
      'user_approval_required',
      `This widens ${widened}, which only the person may do, and this command has no terminal on its stdin.`,
      {
        next: `Run it in a terminal, or edit ${home.settings} yourself.`,
      },
    );
  }
  prepareHome(home);
  writeSettingsText(home.settings, valid.text);
  const known = patternWarnings(before);
  for (const warning of patternWarnings(valid.settings).filter((each) => !known.includes(each)))
    context.stderr.write(`${safeLine(warning)}\n`);
}

/** Returns the new text and its parsed settings, or an error message. */
function attempt(makeText: () => string): { text: string; settings: Settings } | string {
  try {
    const text = makeText();
    const settings = parseSettings(text);
    return optionFaults(settings)[0] ?? { text, settings };
  } catch (error) {
    return messageOf(error);
  }
}
