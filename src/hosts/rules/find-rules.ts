// Where Claude Code and Codex keep their rules. Neither CLI is run.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { readSettingsText } from '../../settings/settings-text.ts';
import { claudeFolder } from '../claude.ts';
import { codexFolder } from '../codex.ts';
import { claudeRules } from './claude-rules.ts';
import { codexRules } from './codex-rules.ts';
import type { FoundRule, OwnRule } from './own-rule.ts';

interface Source {
  file: string;
  project?: string;
  parse: (text: string) => OwnRule[];
}

/**
 * The user's rules, then those of each project. One broken file fails the whole import, since it may hold a deny rule.
 */
export function findRules(
  env: NodeJS.ProcessEnv,
  userHome: string,
  projects: string[],
): { files: string[]; rules: FoundRule[] } {
  const sources = [
    ...claudeSources(claudeFolder(env, userHome), ['settings.json']),
    ...codexSources(codexFolder(env, userHome)),
    ...projects.flatMap((project) =>
      [
        ...claudeSources(join(project, '.claude'), ['settings.json', 'settings.local.json']),
        ...codexSources(join(project, '.codex')),
      ].map((source) => ({ ...source, project })),
    ),
  ].filter(({ file }) => reading(file, () => statSync(file).isFile()));
  // If a project is the home folder, its files are the user's own, so each file is read only once.
  const real = sources.map(({ file }) => realpathSync(file));
  const distinct = sources.filter((_, index) => real.indexOf(real[index]!) === index);
  return {
    files: distinct.map(({ file }) => file),
    rules: distinct.flatMap(({ file, project, parse }) =>
      (reading(file, () => parse(readSettingsText(file))) ?? []).map((rule) => ({ ...rule, file, project })),
    ),
  };
}

function claudeSources(folder: string, names: string[]): Source[] {
  return names.map((name) => ({ file: join(folder, name), parse: claudeRules }));
}

function codexSources(folder: string): Source[] {
  const rules = join(folder, 'rules');
  const names = reading(rules, () => readdirSync(rules))?.filter((name) => name.endsWith('.rules')) ?? [];
  return names.sort().map((name) => ({ file: join(rules, name), parse: codexRules }));
}

/** Undefined where there is no such file. */
function reading<Value>(path: string, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new Refusal('settings_invalid', `${path}: ${messageOf(error)}`, {
      next: 'Nothing was imported, since that file may hold a rule that narrows the others. Fix it, then run this again.',
    });
  }
}
