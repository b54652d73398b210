import type { Caller } from '../../core/caller.ts';
import { memberNamed } from '../../core/roster/members.ts';
import { parseProviderOptions } from '../../core/roster/provider-options.ts';
import { notInstalled, type Roster } from '../../core/roster/roster.ts';
import { ownSettingsOf } from '../../core/seats/own-settings.ts';
import { checkFolder, type Start } from '../../core/seats/seat-plan.ts';
import type { Machine } from '../../process/machine.ts';
import { emulatedTerminal, layered } from '../../process/program-environment.ts';
import { noTerminalOn } from '../../process/remote/remote-machine.ts';
import { tempFoldersOn } from '../../process/temp-folders.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Settings } from '../../settings/schema.ts';
import type { TaskRecord } from '../../store/tasks.ts';

export type ScreenPlan = (filesFolder: string) => Start;

/**
 * Plans the command that opens a task's thread with that task's tier, access and options, or refuses. Cooldowns are
 * ignored, because the CLI's own screen is where the person signs in.
 */
export async function planScreen(
  { provider: name, session_id: resume, cwd, tier, access, options, machine: far }: TaskRecord,
  caller: Caller,
  settings: Settings,
  roster: Roster,
  machine: Machine,
): Promise<ScreenPlan> {
  if (far) throw noTerminalOn(far, `Send it a message, or log in to ${far} and resume the session with ${name} there.`);
  const member = memberNamed(settings, name);
  const { provider } = member;
  const screen = provider.screen?.bind(provider);
  if (!screen) {
    throw new Refusal('unsupported', `${name} has no screen of its own to open a thread in.`, {
      next: provider.connect ? 'Send it a message instead.' : 'Type into it while it runs.',
    });
  }
  if (resume === undefined) {
    throw new Refusal('unsupported', `${name} has not opened a thread for this seat.`, {
      next: 'Try again once a task is under way.',
    });
  }
  const { executable, env } = await roster.locate(member, caller);
  if (!executable) throw notInstalled(member);
  await checkFolder(cwd, machine);

  const tempFolders = await tempFoldersOn(machine, env);
  const request = { ...parseProviderOptions(provider, options), cwd, tier, access, resume, tempFolders };
  const inherited = layered(env, member.settings.env);
  const ownSettings = await ownSettingsOf(provider, machine, cwd, inherited);
  const plan: ScreenPlan = (filesFolder) => {
    const launch = screen({ ...request, filesFolder, inherited, ownSettings });
    const argv = [executable, ...member.command.slice(1), ...launch.args];
    return {
      command: { argv, cwd, env: layered(env, emulatedTerminal, launch.env, member.settings.env) },
      files: launch.files ?? {},
    };
  };
  // A dry run: if the CLI cannot do what is asked, refuse now, before any task is cancelled for the take-over.
  plan(machine.tempFolder(env));
  return plan;
}
