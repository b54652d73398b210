import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { projectsAround } from '../../core/policy/projects.ts';
import { Repository } from '../../git/repository.ts';
import { findRules } from '../../hosts/rules/find-rules.ts';
import { planImport, type List, type PlannedRule } from '../../hosts/rules/import-plan.ts';
import { LocalMachine } from '../../process/local-machine.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { newId } from '../../protocol/ids.ts';
import { withSetting } from '../../settings/change-settings.ts';
import { parseSettings } from '../../settings/parse-settings.ts';
import type { Settings } from '../../settings/schema.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import { isWithin } from '../../text/paths.ts';
import { safeLine } from '../../text/safe-text.ts';
import { confirms } from '../confirm.ts';
import { isPerson } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { importText } from '../print/import-text.ts';
import { print } from '../print/output.ts';
import { saveSettings } from '../save-settings.ts';

async function importRules(context: Context, flags: JsonFlag): ExitCode {
  const { env, home, stdout, stderr } = context;
  const userHome = env.HOME || homedir();
  const machine = new LocalMachine({ homeId: newId() });
  const settings = new SettingsFile(home.settings).strict();
  const here = realpathSync(process.cwd());
  const { files, rules: found } = findRules(env, userHome, await foldersDownTo(here, machine, env));

  // The settings may already have the project under another spelling, such as `~/code/shop`.
  const known = await projectsAround(here, settings, userHome, machine);
  const nameOf = (folder: string | undefined): string | undefined =>
    known.find(({ root }) => root === folder)?.path ?? folder;
  const rules = planImport(found, (list, folder) => patternsIn(settings, list, nameOf(folder))).map((rule) => ({
    ...rule,
    project: nameOf(rule.project),
  }));
  print(context, flags, { files, rules }, importText(files, rules, userHome));

  const added = rules.filter(({ status }) => status === 'new');
  if (flags.json || added.length === 0) return;
  if (!isPerson()) return void stderr.write('Nothing was changed. Run this in a terminal to import the rules.\n');
  if (!(await confirms(context, 'Add these rules, for the seats of every provider?'))) {
    stdout.write('Nothing was changed.\n');
    return 1;
  }
  await saveSettings(context, [(before) => added.reduce(withRule, before)]);
  stdout.write(`Added the rules to ${safeLine(home.settings)}.\n`);
}
export { importRules as import };

/** Returns the folders from the repository's root down to `here`. A CLI's project settings may be in any of them. */
async function foldersDownTo(here: string, machine: Machine, env: NodeJS.ProcessEnv): Promise<string[]> {
  const top = (await new Repository(machine, here, env as Environment).top()) ?? here;
  const folders = [here];
  while (folders[0] !== top && isWithin(top, folders[0]!)) folders.unshift(dirname(folders[0]!));
  return folders;
}

function patternsIn(settings: Settings, list: List, project: string | undefined): string[] {
  return (project === undefined ? settings : settings.projects[project])?.rules[list] ?? [];
}

function withRule(text: string, { list, project, pattern }: PlannedRule): string {
  if (!list || !pattern) return text;
  const path = [...(project === undefined ? [] : ['projects', project]), 'rules', list];
  return withSetting(text, path, [...new Set([...patternsIn(parseSettings(text), list, project), pattern])]);
}
