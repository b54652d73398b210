import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { runEditor } from '../../process/editor.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { keyPath, projectsIn, withSetting } from '../../settings/change-settings.ts';
import { prepareHome } from '../../settings/home.ts';
import { parseSettings } from '../../settings/parse-settings.ts';
import { defaultProviderSettings, type Settings } from '../../settings/schema.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import { readSettingsBytes } from '../../settings/settings-text.ts';
import { allMembers } from '../../core/roster/members.ts';
import { decodeText } from '../../text/decode.ts';
import { didYouMean } from '../../text/nearest.ts';
import { resolveFrom } from '../../text/paths.ts';
import { safeText } from '../../text/safe-text.ts';
import { checkOutsideSeat, isPerson } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { replaceSettings, saveSettings } from '../save-settings.ts';

export function path({ home, stdout }: Context): void {
  stdout.write(`${home.settings}\n`);
}

/** Prints the effective value, including defaults. */
export function get({ home, stdout }: Context, key: string | undefined, { json }: JsonFlag): void {
  const settings = new SettingsFile(home.settings).strict();
  const value = key === undefined ? settings : valueAt(settings, key);
  if (json) stdout.write(`${JSON.stringify(value ?? null)}\n`);
  else if (value !== undefined)
    stdout.write(`${safeText(typeof value === 'string' ? value : JSON.stringify(value, null, 2))}\n`);
}

function valueAt(stored: Settings, key: string): unknown {
  const providers = allMembers(stored).map(
    ({ provider, settings: own, command, tier }) => [provider.id, { ...own, command, tier }] as const,
  );
  const settings: object = { ...stored, providers: Object.fromEntries(providers) };
  let value: unknown = settings;
  for (const part of keyPath(key)) {
    const table = (value ?? {}) as Record<string, unknown>;
    const name = [part, part.toLowerCase()].find((each) => Object.hasOwn(table, each));
    if (name === undefined && !isSettable(key)) {
      const known = Object.keys({ ...(table === settings ? {} : defaultProviderSettings), ...table });
      throw new Refusal('not_found', `There is no setting ${JSON.stringify(key)}.`, {
        next: `${didYouMean(part, known)}\`seatmux config get\` shows them all.`,
      });
    }
    value = name && table[name];
  }
  return value;
}

/** Whether the schema knows the key. A valid key with no default is missing from the parsed settings. */
function isSettable(key: string): boolean {
  try {
    parseSettings(withSetting('', keyPath(key), null));
    return true;
  } catch (error) {
    return !/is not known|no such/.test(messageOf(error));
  }
}

export async function set(context: Context, key: string, text: string): ExitCode {
  // `4` is a number for max_running but a string for a model, so try both readings against the schema.
  const readings = [jsonIn(text), text].filter((value) => value !== undefined);
  await saveSettings(
    context,
    readings.map((value) => (before) => withSetting(before, pathIn(before, key, context), value)),
  ).catch((error: unknown) => {
    const { code, message, next } = Refusal.from(error);
    const isJsonWanted = /(such|Write it) as [[{]/.test(message);
    throw isJsonWanted ? new Refusal(code, message, { next: `Put JSON in single quotes. ${next}` }) : error;
  });
  remindOfSkills(context, key);
}

/** A project can be written with `~` or without. Reusing the file's spelling keeps it from getting two entries. */
function pathIn(text: string, key: string, { env }: Context): string[] {
  const [first = '', project, ...rest] = keyPath(key);
  if (first !== 'projects' || project === undefined || !/^[/~]/.test(project)) return keyPath(key);
  const names = projectsIn(text).filter(
    (name) => resolveFrom('/', name, env.HOME) === resolveFrom('/', project, env.HOME),
  );
  return [first, names.includes(project) ? project : (names[0] ?? project), ...rest];
}

/** The tools follow the settings at once, but the skills are files that only `setup` writes. */
function remindOfSkills({ stderr }: Context, key: string): void {
  if (keyPath(key)[0]?.toLowerCase() === 'tools') stderr.write('Run `seatmux setup` to update the skills too.\n');
}

export async function unset(context: Context, key: string): ExitCode {
  let wasSet = false;
  const remove = (before: string): string => {
    const after = withSetting(before, pathIn(before, key, context), undefined);
    wasSet = after !== before;
    return after;
  };
  await saveSettings(context, [remove]);
  if (wasSet) return remindOfSkills(context, key);
  // Throws for an unknown key. This comes after the removal, so that any key in the file can be removed.
  valueAt(new SettingsFile(context.home.settings).strict(), key);
  context.stderr.write(`${safeText(key)} was not set.\n`);
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Edits a copy, so that the real file is never broken. An invalid copy is kept for the next try. */
export async function edit(context: Context): ExitCode {
  const { home, env, stdin, stderr } = context;
  await checkOutsideSeat(context);
  prepareHome(home);
  const draft = home.settings.replace(/\.json$/, '.draft.json');
  const original = readSettingsBytes(home.settings);
  if (existsSync(draft))
    stderr.write(`Reopening ${draft}, which was not saved last time. Delete that file to start again.\n`);
  else writeFileSync(draft, original.length > 0 ? original : '{\n}\n', { mode: 0o600 });
  const takeDraft = (): string => {
    if (!readSettingsBytes(home.settings).equals(original))
      throw new Error('Another program changed the file while you were editing.');
    return decodeText(readFileSync(draft));
  };
  for (;;) {
    const kept = `Your text is kept in ${draft}, and \`seatmux config edit\` opens it again.`;
    if (!runEditor(draft, env))
      throw new Refusal('invalid_argument', 'The editor failed, so nothing was changed.', {
        next: `Check VISUAL and EDITOR. ${kept}`,
      });
    try {
      await replaceSettings(context, [takeDraft]);
      return rmSync(draft);
    } catch (error) {
      const { code, message } = Refusal.from(error);
      if (!isPerson()) throw new Refusal(code, message, { next: kept });
      const lines = createInterface({ input: stdin, output: stderr });
      const reply = await lines.question(`${safeText(message)}\nEdit again? [Y/n] `).finally(() => lines.close());
      if (/^n/i.test(reply)) throw new Refusal(code, 'Nothing was changed.', { next: kept });
    }
  }
}
