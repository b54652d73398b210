// These checks run in this process, so that they work even when the supervisor cannot start.
import pLimit from 'p-limit';
import { checkGit, type GitCheck } from '../../git/version.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { tryChannel, type ChannelCheck } from '../../process/try-channel.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { foundFirst } from '../../protocol/roster.ts';
import type { Settings } from '../../settings/schema.ts';
import { examine, type Examination } from '../../features/members/examine.ts';
import { allMembers } from '../../core/roster/members.ts';
import type { Context } from '../context.ts';
import { ownRoster } from '../own-roster.ts';

const atOnce = 4;

export interface SandboxCheck {
  state: 'ok' | 'unavailable';
  error?: string;
  mend?: string;
}

export interface MachineCheck {
  /** Absent for this machine. */
  machine?: string;
  providers: Examination[];
  /** Like `git` and `sandbox`, absent when the machine cannot be reached. */
  channel?: ChannelCheck;
  git?: GitCheck;
  sandbox?: SandboxCheck;
  error?: string;
  mend?: string;
}

export async function checkSandbox(machine: Machine, env: Environment): Promise<SandboxCheck> {
  try {
    await machine.sandbox.check(env);
    return { state: 'ok' };
  } catch (error) {
    const { message, next } = Refusal.from(error);
    return { state: 'unavailable', error: message, mend: next };
  }
}

/**
 * Checks the CLIs, seat channel, git and sandbox of this machine, and of each machine in the settings. `only` limits
 * the CLI checks to one CLI.
 */
export async function checkMachines(context: Context, settings: Settings, only?: string): Promise<MachineCheck[]> {
  const { machines, roster, caller } = ownRoster(context, settings);

  async function check(name: string | undefined): Promise<MachineCheck> {
    try {
      const machine = await machines.reached(name, caller.env);
      const parts = { machine, caller, settings, roster };
      const members = allMembers(settings, name).filter(
        ({ provider }) => (only ?? provider.id) === provider.id && (name === undefined || 'connect' in provider),
      );
      const [providers, channel, git, sandbox] = await Promise.all([
        pLimit(atOnce).map(members, (member) => examine(member, parts)),
        tryChannel(machine),
        checkGit(machine, machine.inherited(caller.env)),
        checkSandbox(machine, caller.env),
      ]);
      return { machine: name, providers: foundFirst(providers), channel, git, sandbox };
    } catch (error) {
      const { message, next } = Refusal.from(error);
      return { machine: name, providers: [], error: message, mend: next };
    }
  }
  return Promise.all([undefined, ...Object.keys(settings.machines)].map(check)).finally(() => machines.disconnect());
}
