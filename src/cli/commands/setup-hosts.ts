// Host checks that `setup` and `doctor` share.
import which from 'which';
import { hosts } from '../../hosts/hosts.ts';
import type { Difference, Plan } from '../../hosts/setup/change.ts';
import { Registrar } from '../../hosts/setup/registrar.ts';
import { tools } from '../../mcp/tools.ts';
import { builtInIds } from '../../protocol/provider-ids.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { Settings } from '../../settings/schema.ts';
import { memberNamed } from '../../core/roster/members.ts';
import type { Context } from '../context.ts';

export interface HostCheck {
  host: string;
  state: 'registered' | 'missing' | 'stale' | 'broken' | 'off';
  faults: string[];
  mend?: string;
}

export function registrarFor({ install, home, env }: Context, settings: Settings): Registrar {
  return new Registrar({ install, home, env, settings, toolNames: tools.map(({ name }) => name) });
}

/** The built-in CLIs that are on the PATH. None of them is run. */
export function installedClis({ env }: Context, settings: Settings): string[] {
  const isFound = (id: string): boolean =>
    which.sync(memberNamed(settings, id).command[0] ?? id, { path: env.PATH, nothrow: true }) !== null;
  // A custom provider's command may be any program, so finding it does not show that the CLI of that name is installed.
  const isOwn = (id: string): boolean =>
    memberNamed(settings, id).settings.protocol !== undefined && !hosts.some((host) => host.id === id);
  return builtInIds.filter((id) => !isOwn(id) && isFound(id));
}

const staleness: [Difference['kind'], string][] = [
  ['command', 'The MCP server entry does not start this copy of seatmux correctly'],
  ['setting', 'Settings are missing or differ'],
  ['skill', 'Skills are missing or out of date'],
];

export function checkHosts(context: Context, settings: Settings): HostCheck[] {
  const registrar = registrarFor(context, settings);
  const installed = installedClis(context, settings);
  return hosts
    .filter(({ id }) => installed.includes(id))
    .map((each): HostCheck => {
      const host = each.id;
      const command = `\`seatmux setup ${host}\``;
      let plan: Plan;
      try {
        plan = registrar.plan(each, 'add');
      } catch (error) {
        return { host, state: 'broken', faults: [messageOf(error)], mend: `Fix that file, then run ${command}.` };
      }
      const { differences, disabledNote } = plan;
      const fix = `Run ${command}.`;
      if (differences.some(({ kind }) => kind === 'entry')) return { host, state: 'missing', faults: [], mend: fix };
      const faults = staleness.flatMap(([wanted, fault]) => {
        const names = differences.filter(({ kind }) => kind === wanted).map(({ name }) => name);
        return names.length > 0 ? [`${fault}: ${names.join(', ')}.`] : [];
      });
      if (faults.length > 0) return { host, state: 'stale', faults, mend: fix };
      return { host, state: disabledNote ? 'off' : 'registered', faults, mend: disabledNote };
    });
}
