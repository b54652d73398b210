// Tried in this process, not the supervisor's, so that it works when that cannot start.
import pLimit from 'p-limit';
import { checkGit, type GitCheck } from '../../git/version.ts';
import { LocalMachine } from '../../process/local-machine.ts';
import type { Environment } from '../../process/machine.ts';
import { tryChannel, type ChannelCheck } from '../../process/try-channel.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Settings } from '../../settings/schema.ts';
import { Machines } from '../../core/machines.ts';
import { examine, type Examination } from '../../features/members/examine.ts';
import { allMembers } from '../../core/roster/members.ts';
import { Roster } from '../../core/roster/roster.ts';
import type { Context } from '../context.ts';

const atOnce = 4;

export interface MachineCheck {
  /** Absent for this one. */
  machine?: string;
  providers: Examination[];
  /** Like `git`, absent when the machine cannot be reached. */
  channel?: ChannelCheck;
  git?: GitCheck;
  error?: string;
  mend?: string;
}

/** The CLIs, seat channel and git of this machine, and then those of each that the settings name. */
export async function checkMachines({ env, install }: Context, settings: Settings): Promise<MachineCheck[]> {
  const local = new LocalMachine({ homeId: newId(), ownCommand: install.command });
  const machines = new Machines(local, () => settings);
  const caller = { kind: 'user', nested: false, env: { ...env } as Environment } as const;
  const roster = new Roster(machines, { binding: () => undefined });

  async function check(name: string | undefined): Promise<MachineCheck> {
    try {
      const machine = await machines.reached(name, caller.env);
      const parts = { machine, caller, settings, roster };
      const members = allMembers(settings, name).filter(({ provider }) => name === undefined || 'connect' in provider);
      const [providers, channel, git] = await Promise.all([
        pLimit(atOnce).map(members, (member) => examine(member, parts)),
        tryChannel(machine),
        checkGit(machine, machine.inherited(caller.env)),
      ]);
      return { machine: name, providers, channel, git };
    } catch (error) {
      const { message, next } = Refusal.from(error);
      return { machine: name, providers: [], error: message, mend: next };
    }
  }
  return Promise.all([undefined, ...Object.keys(settings.machines)].map(check)).finally(() => machines.disconnect());
}
