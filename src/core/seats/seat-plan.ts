import { isAbsolute } from 'node:path';
import type { Command, Environment, Guard, Machine } from '../../process/machine.ts';
import { layered } from '../../process/program-environment.ts';
import type { Bounds } from '../../process/sandbox/bounds.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Tier } from '../../protocol/task.ts';
import type { Provider, SeatRequest, SeatSandbox } from '../../providers/provider.ts';
import { schemaFor } from '../../providers/schema-kinds.ts';
import type { Spec } from '../../store/tasks.ts';
import type { Choice } from '../roster/roster.ts';
import { comparableEnvironment } from '../roster/seat-environment.ts';
import { ownSettingsOf } from './own-settings.ts';

export interface Start {
  command: Command;
  files: Record<string, string>;
}

/** How to start a seat's process. It holds an environment, so it is never stored. */
export interface SeatPlan {
  provider: Provider;
  machine: Machine;
  request: Omit<SeatRequest, 'filesFolder' | 'sandbox'>;
  /** Set in the tier `sandbox`: the current bounds, and the guard that decides on the seat's commands. */
  sandbox?: { bounds: Bounds; guard: Guard };
  /** The tier that answers prompts. It is `ask` under a permission option, so the CLI's prompts are relayed. */
  answersAs: Tier;
  /** The CLI writes nothing until a prompt is answered. */
  asksFirst: boolean;
  executable: string;
  env: Environment;
  needsFiles: boolean;
  commandIn(filesFolder: string, sandbox?: SeatSandbox): Promise<Start>;
  /** A warm process serves a follow-up only if the fingerprint and the sandbox's bounds are unchanged. */
  fingerprint: string;
}

/** Turns the roster's choice into a command, or refuses what the CLI cannot serve. */
export function planSeat(
  { member, machine, executable, env, tempFolders, access, terms }: Choice,
  cwd: string,
  { session_id: resume, fork_of, output_schema }: Pick<Spec, 'session_id' | 'fork_of' | 'output_schema'> = {},
): SeatPlan {
  const { provider, settings } = member;
  const { model, effort, restrictedTools, options, launchTier: tier, optionsTier } = terms;
  if (resume !== undefined && !provider.abilities.resume) {
    throw new Refusal('unsupported', `${provider.id} cannot continue a thread.`, {
      next: 'Omit session_id, and forward what it needs to know.',
    });
  }
  const firstArgs = member.command.slice(1);
  const request = {
    cwd,
    access,
    resume,
    forkOf: fork_of && resume === undefined ? { sessionId: fork_of.session_id, cwd: fork_of.cwd } : undefined,
    outputSchema: output_schema && schemaFor(provider.abilities.outputSchema, output_schema),
    tier,
    model,
    effort,
    restrictedTools,
    options,
    tempFolders,
  };
  const inherited = layered(env, settings.env);
  const startIn = (filesFolder: string, sandbox?: SeatSandbox, ownSettings?: unknown): Start => {
    const launch = provider.launch({ ...request, filesFolder, sandbox, inherited, ownSettings });
    const argv = [executable, ...firstArgs, ...launch.args];
    const without = Object.keys(launch.env).filter((name) => launch.env[name] === undefined);
    return {
      command: { argv, cwd, env: layered(env, launch.env, settings.env), without },
      files: launch.files ?? {},
    };
  };
  // A dry run of `launch`, so that an unsupported request is refused before a task exists.
  const { files } = startIn(machine.tempFolder(env));
  return {
    provider,
    machine,
    request,
    answersAs: optionsTier ? 'ask' : tier,
    asksFirst: provider.abilities.asksBeforeWriting && tier !== 'full' && !optionsTier,
    executable,
    env,
    needsFiles: !provider.connect || tier === 'sandbox' || Object.keys(files).length > 0,
    commandIn: async (filesFolder, sandbox) =>
      startIn(filesFolder, sandbox, await ownSettingsOf(provider, machine, cwd, inherited)),
    fingerprint: JSON.stringify([
      executable,
      firstArgs,
      comparableEnvironment(env),
      { ...request, resume: undefined, forkOf: undefined },
    ]),
  };
}

export function checkAbsolute(cwd: string): void {
  if (!isAbsolute(cwd)) {
    throw new Refusal('invalid_cwd', `cwd must be an absolute path, and ${JSON.stringify(cwd)} is not.`, {
      next: 'Give an absolute path, beginning with "/". A "~" is not expanded.',
    });
  }
}

export async function checkFolder(cwd: string, machine: Machine): Promise<void> {
  checkAbsolute(cwd);
  if (!(await machine.isFolder(cwd))) {
    const where = machine.name ? ` on ${machine.name}` : '';
    throw new Refusal('invalid_cwd', `${JSON.stringify(cwd)} does not exist${where}, or is not a folder.`, {
      next: 'Create it, or give another cwd.',
    });
  }
}
