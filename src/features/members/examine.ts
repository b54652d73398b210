import { text } from 'node:stream/consumers';
import type { Caller } from '../../core/caller.ts';
import type { Member } from '../../core/roster/members.ts';
import type { Roster } from '../../core/roster/roster.ts';
import { planSeat } from '../../core/seats/seat-plan.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { withScratchOn } from '../../process/scratch.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Settings } from '../../settings/schema.ts';
import { probe } from './probe.ts';

const versionMs = 15_000;

export interface Examination {
  provider: string;
  /** `untried`: a terminal program has no handshake, and running it might do its work. */
  state: 'ready' | 'untried' | 'failed' | 'missing' | 'disabled';
  path?: string;
  version?: string;
  error?: string;
  /** What to do about the error. `doctor --json` prints it under this name. */
  mend?: string;
}

interface Parts {
  roster: Roster;
  machine: Machine;
  caller: Caller;
  settings: Settings;
}

/** Starts a CLI as a task would, in an empty folder, and stops after its handshake. It spends no tokens. */
export async function examine(member: Member, { roster, machine, caller, settings }: Parts): Promise<Examination> {
  const { id: provider, advice, abilities } = member.provider;
  if (!member.settings.enabled) return { provider, state: 'disabled' };
  const { executable: path, env } = await roster.locate(member, caller, machine);
  if (!path) return { provider, state: 'missing', mend: advice.install };

  return withScratchOn(machine, async (folder): Promise<Examination> => {
    let version: string | undefined;
    try {
      // Avoid the sandbox tier: the sandbox has a check of its own, and a handshake runs no command.
      const isSandboxed = member.tier === 'sandbox' && abilities.tiers.includes('sandbox');
      const tier = isSandboxed ? 'auto' : undefined;
      const request = { mode: 'task', provider, machine: machine.name, tier, options: {} } as const;
      // Use `meet`, because a refusal from `choose` would suggest another provider instead of a fix for this one.
      const plan = planSeat(await roster.meet(request, caller, settings), folder);
      if (member.settings.protocol === 'terminal') return { provider, state: 'untried', path };
      version = await versionOf(machine, member, { path, cwd: folder, env });
      await probe(plan, () => Promise.resolve());
      return { provider, state: 'ready', path, version };
    } catch (error) {
      const { message, next } = Refusal.from(error);
      return { provider, state: 'failed', path, version, error: message, mend: next };
    }
  });
}

/** Like `examine`, this never runs a disabled provider or a terminal program. */
export async function lookUpVersion(
  member: Member,
  { roster, machine, caller }: Omit<Parts, 'settings'>,
): Promise<string | undefined> {
  const { executable: path, env } = await roster.locate(member, caller);
  if (!path || !member.settings.enabled || member.settings.protocol === 'terminal') return undefined;
  return withScratchOn(machine, (cwd) => versionOf(machine, member, { path, cwd, env }));
}

async function versionOf(
  machine: Machine,
  { settings }: Member,
  { path, ...place }: { path: string; cwd: string; env: Environment },
): Promise<string | undefined> {
  const firstArgs = settings.command?.slice(1) ?? [];
  let stderr = '';
  const argv = ['/bin/sh', '-c', 'exec "$@" </dev/null', 'seatmux', path, ...firstArgs, '--version'];
  const child = await machine.spawn({ ...place, argv }, newId(), (more) => (stderr = (stderr + more).slice(0, 1000)));
  const timer = setTimeout(() => void child.end(), versionMs);
  const [output, { code }] = await Promise.all([text(child.output).catch(() => ''), child.exited]);
  clearTimeout(timer);
  return code === 0 ? /\d+\.\d+([\w.+-]*\w)?/.exec(output.slice(0, 1000) + stderr)?.[0] : undefined;
}
