import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../settings/schema.ts';
import { readSettingsText } from '../../settings/settings-text.ts';
import { groupsLeftOut, skillNames } from '../../settings/tool-groups.ts';
import { NotUtf8 } from '../../text/decode.ts';
import type { Plan } from './change.ts';

/**
 * A file beside each skill, with the digest of what `setup` wrote.
 * It tells an older release's skill from an edited one.
 */
const stampName = '.seatmux';

/** Ignores line endings, which an editor or git may have changed without a real edit. */
const digestOf = (text: string): string => createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex');

/** A skill that was saved in another encoding counts as edited, and is not an error. */
function digestOfFile(file: string): string {
  try {
    return digestOf(readSettingsText(file));
  } catch (error) {
    if (error instanceof NotUtf8) return 'edited';
    throw error;
  }
}

/** The text of each skill that the settings want, by name. */
export function shippedSkills(root: string, settings: Settings): Map<string, string> {
  const file = settings.language === 'zh' ? 'SKILL.zh.md' : 'SKILL.md';
  const wanted = skillNames.filter((name) => !groupsLeftOut(settings).some(({ skill }) => skill === name));
  return new Map(wanted.map((name) => [name, readSettingsText(join(root, 'skills', name, file))]));
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => name.startsWith('seatmux-')) : [];
}

/** Plans the changes that leave exactly the `wanted` seatmux skills in `folder`. */
export function planSkills(folder: string, wanted: Map<string, string>): Plan {
  const plan: Plan = { changes: [], differences: [], notes: [] };
  for (const name of new Set([...wanted.keys(), ...namesIn(folder)])) {
    const [file, stamp] = [join(folder, name, 'SKILL.md'), join(folder, name, stampName)];
    const text = wanted.get(name);
    const digest = existsSync(file) ? digestOfFile(file) : undefined;
    const stamped = existsSync(stamp) ? readSettingsText(stamp).trim() : undefined;
    if (text === undefined ? digest === undefined && stamped === undefined : digest === digestOf(text)) continue;
    const isLink = [join(folder, name), file].some((path) =>
      lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink(),
    );
    if (isLink || (digest !== undefined && digest !== stamped)) {
      const why = stamped === undefined || isLink ? 'setup did not write it' : 'it has been edited';
      plan.notes.push(`Kept ${file}: ${why}.${text === undefined ? '' : " Delete it to get seatmux's own."}`);
      continue;
    }
    plan.changes.push({ file, text }, { file: stamp, text: text && `${digestOf(text)}\n` });
    const sign = text === undefined ? '-' : digest === undefined ? '+' : '~';
    plan.differences.push({ kind: 'skill', place: folder, sign, name });
  }
  return plan;
}
