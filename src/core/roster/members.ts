import { Refusal } from '../../protocol/refusal.ts';
import type { Tier } from '../../protocol/task.ts';
import { acpAgent } from '../../providers/acp-agent.ts';
import { builtInProviders } from '../../providers/built-in.ts';
import type { Provider } from '../../providers/provider.ts';
import { terminalProgram } from '../../providers/terminal-program.ts';
import { machineSettings, providerSettings, type ProviderSettings, type Settings } from '../../settings/schema.ts';
import { didYouMean } from '../../text/nearest.ts';

export interface Member {
  provider: Provider;
  settings: ProviderSettings;
  command: string[];
  tier: Tier;
}

/**
 * The person's own providers are listed right after this one. A CLI that becomes built-in later is listed after them,
 * so it never replaces them as the default.
 */
const lastBeforeOwn = 'opencode';

/** All provider ids, in the order in which they are offered. */
function idsIn({ providers }: Settings): string[] {
  const builtIn = builtInProviders.map(({ id }) => id);
  const own = Object.keys(providers).filter((id) => providers[id]?.protocol);
  return [...new Set([...builtIn.slice(0, builtIn.indexOf(lastBeforeOwn) + 1), ...own, ...builtIn])];
}

export function allMembers(settings: Settings, machine?: string): Member[] {
  return idsIn(settings).map((id) => memberNamed(settings, id, machine));
}

/** A provider's `env` may contain this machine's keys, so it is never sent to another machine. */
function settingsOn(machine: string | undefined, all: Settings, id: string): ProviderSettings {
  const own = providerSettings(all, id);
  const far = machineSettings(all, machine);
  if (!far) return own;
  const { command = own.command, env = {} } = far.providers[id] ?? {};
  return { ...own, command, env, tier: far.tier ?? own.tier };
}

export function memberNamed(all: Settings, name: string, machine?: string): Member {
  const id = name.trim().toLowerCase();
  const settings = settingsOn(machine, all, id);
  const ownProvider = settings.protocol === 'terminal' ? terminalProgram : acpAgent;
  const provider =
    settings.protocol && settings.command
      ? ownProvider(id, settings.command)
      : builtInProviders.find((each) => each.id === id);
  if (!provider) {
    const known = idsIn(all);
    throw new Refusal('unknown_provider', `There is no provider named ${JSON.stringify(name)}.`, {
      next: `${didYouMean(id, known)}Use one of: ${known.join(', ')}. The settings can add others.`,
    });
  }
  // A terminal program cannot ask for permission, so its default tier is `full`.
  const tier = settings.tier ?? all.tier ?? (settings.protocol === 'terminal' ? 'full' : 'auto');
  return { provider, settings, command: settings.command ?? provider.command, tier };
}
