import type { Environment, Machine } from '../../process/machine.ts';
import { noTerminalOn } from '../../process/remote/remote-machine.ts';
import { tempFoldersOn } from '../../process/temp-folders.ts';
import { posts } from '../../protocol/posts.ts';
import { Refusal, type RefusalCode } from '../../protocol/refusal.ts';
import type { Mode } from '../../protocol/roster.ts';
import { thisMachine, type Access, type Replacement, type Tier } from '../../protocol/task.ts';
import { usesPosts } from '../../settings/orchestration.ts';
import type { Settings } from '../../settings/schema.ts';
import { hostOf, type Caller } from '../caller.ts';
import { mayAsk, type Machines } from '../machines.ts';
import { withoutHostMarkers } from './seat-environment.ts';
import type { Cooldowns } from './cooldowns.ts';
import { allMembers, memberNamed, type Member } from './members.ts';
import { readOnlyGap } from './own-code.ts';
import { applyPost, type PostRequest } from './post-choice.ts';
import { settleTerms, type Terms } from './terms.ts';

/** What a caller asked for. */
export interface RosterRequest extends PostRequest {
  mode: Mode;
  options: Record<string, unknown>;
  tier?: Tier;
  /** Where it is to work, if that is known. */
  cwd?: string;
  /** This machine, when absent. */
  machine?: string;
  /** Another machine is not to be waited for, even if its link is open. */
  isHurried?: boolean;
  /** A team's department may be on the host's own CLI. */
  mayBeHost?: boolean;
}

/** Who will do it, and how. */
export interface Choice {
  member: Member;
  machine: Machine;
  /** Its machine has not been asked, so the choice is to be made again once that is connected. */
  isProvisional: boolean;
  executable: string;
  /** The dispatcher's on this machine, with what the settings add. */
  env: Environment;
  tempFolders: string[];
  access: Access;
  /** Why `read` access is only requested here, of a CLI that otherwise enforces it. */
  readOnlyGap?: string;
  terms: Terms;
}

/** Nothing is wrong with the request: this provider or post cannot work now, and another might. */
const cannotWork = new Set<RefusalCode>([
  'post_unavailable',
  'provider_disabled',
  'provider_not_installed',
  'provider_cooling_down',
  'host_cli_excluded',
  'tier_unsupported',
]);

/** The providers, models and posts that the settings allow. It never swaps one for another: it refuses, and names a replacement. */
export class Roster {
  constructor(
    private readonly machines: Machines,
    readonly cooldowns: Pick<Cooldowns, 'binding'>,
  ) {}

  async choose(wish: RosterRequest, caller: Caller, settings: Settings): Promise<Choice> {
    try {
      return await this.meet(wish, caller, settings);
    } catch (error) {
      if (!(error instanceof Refusal) || !cannotWork.has(error.code)) throw error;
      const replacement = await this.replacementFor(wish, caller, settings);
      if (!replacement) throw error;
      throw new Refusal(error.code, error.message, {
        next:
          error.code === 'host_cli_excluded'
            ? `${error.next} If you have no subagents, use the arguments in replacement, and say so.`
            : `Use the arguments in replacement instead, and say so. ${error.next}`,
        replacement,
      });
    }
  }

  /** Why a wish cannot be met, if it cannot. */
  obstacleTo(wish: RosterRequest, caller: Caller, settings: Settings): Promise<Refusal | undefined> {
    return this.meet(wish, caller, settings).then(
      () => undefined,
      (error: unknown) => Refusal.from(error),
    );
  }

  /** Arguments that would work now, for work of the same difficulty and access. */
  async replacementFor(
    wish: RosterRequest,
    caller: Caller,
    settings: Settings,
    failedProvider?: string,
  ): Promise<Replacement | undefined> {
    for (const candidate of candidatesFor(wish, settings)) {
      const { provider, seat: post, access, provider_options: options = {} } = candidate;
      if ((provider ?? settings.posts[post ?? '']?.provider) === failedProvider) continue;
      // The work stays where its folder is.
      const machine = wish.machine ?? (settings.posts[post ?? '']?.machine && thisMachine);
      const other = { mode: wish.mode, isHurried: wish.isHurried, machine, provider, post, access, options };
      if (!(await this.obstacleTo(other, caller, settings))) return { ...candidate, ...(machine && { machine }) };
    }
    return undefined;
  }

  /** The executable on the caller's own PATH, or on that of another machine. */
  async locate(
    { command: [name = ''], settings }: Member,
    caller: Caller,
    machine: Machine = this.machines.local,
  ): Promise<{ executable?: string; env: Environment }> {
    const env = { ...machine.inherited(withoutHostMarkers(caller.env)), ...settings.env };
    return {
      executable: await machine.locate(
        name.replace(/^~(?=\/)/, () => env.HOME ?? '~'),
        env,
      ),
      env,
    };
  }

  /** The tier that the settings give a wish now, and whether the wish asks for more than that. */
  tierFor(wish: RosterRequest, caller: Caller, settings: Settings): { tier: Tier; isWidened: boolean } {
    try {
      const { access, binding } = applyPost(wish, settings);
      const member = memberNamed(settings, wish.provider ?? '', wish.machine);
      const { widensFrom, optionsTier, launchTier } = termsFor(wish, member, { access, binding }, caller, settings);
      return { tier: widensFrom ?? optionsTier ?? launchTier, isWidened: widensFrom !== undefined };
    } catch {
      // The settings no longer allow this wish at all.
      return { tier: 'ask', isWidened: false };
    }
  }

  private async meet(wish: RosterRequest, caller: Caller, settings: Settings): Promise<Choice> {
    const { access, binding } = applyPost(wish, settings);
    const machine = this.machines.named(wish.machine);
    const member = memberNamed(settings, wish.provider ?? binding?.provider ?? '', machine.name);
    if (machine.name && !member.provider.connect) throw noTerminalOn(machine.name);
    const { id } = member.provider;
    const rules = wish.mayBeHost ? { ...settings, allow_host_cli: true } : settings;
    checkPermitted(member, wish.mode, caller, rules, binding && !wish.postIsImplied ? wish.post : undefined);

    const terms = termsFor(wish, member, { access, binding }, caller, settings);
    if (wish.post && !wish.access) terms.applied.unshift(`access=${access} (from the post ${wish.post})`);
    if (wish.post && !wish.provider) terms.applied.unshift(`provider=${id} (from the post ${wish.post})`);

    const isProvisional = !mayAsk(machine, wish.isHurried);
    const { executable, env } = isProvisional
      ? { executable: member.command[0], env: member.settings.env }
      : await this.locate(member, caller, machine);
    if (!executable) throw notInstalled(member, machine.name);
    const cooldown = this.cooldowns.binding({ provider: id, machine: machine.name, model: terms.model }, caller);
    if (cooldown) {
      const who = cooldown.model ? `${id}'s model ${cooldown.model}` : id;
      throw new Refusal(
        'provider_cooling_down',
        `${who} is cooling down${machine.name ? ` on ${machine.name}` : ''} until ${cooldown.until ?? 'it is cleared'}, after ${cooldown.code}: ${cooldown.message}`,
        {
          next: 'Once the person says that it is mended, call clear_provider_cooldown (`seatmux cooldown --clear`).',
        },
      );
    }
    const tempFolders = isProvisional ? [] : await tempFoldersOn(machine, env);
    const gap =
      access === 'read' && !isProvisional
        ? await readOnlyGap(member.provider, wish.cwd ?? '/', machine, env)
        : undefined;
    return { member, machine, isProvisional, executable, env, tempFolders, access, readOnlyGap: gap, terms };
  }
}

function termsFor(
  wish: RosterRequest,
  member: Member,
  { access, binding }: ReturnType<typeof applyPost>,
  caller: Caller,
  settings: Settings,
): Terms {
  const name = wish.mode === 'task' ? 'task' : 'meeting';
  const postsReplaceDefaults = name === 'task' && caller.kind === 'boss' && usesPosts(settings) && !wish.mayBeHost;
  return settleTerms(member, {
    given: wish.options,
    tier: wish.tier,
    access,
    post: binding && { name: wish.post ?? '', binding },
    defaults: postsReplaceDefaults ? undefined : { name, values: member.settings[name] },
  });
}

export function notInstalled({ provider, command }: Member, machine?: string): Refusal {
  const [path, key] = machine
    ? [`the PATH of ${machine}`, `machines.${machine}.providers`]
    : ['your PATH', 'providers'];
  return new Refusal(
    'provider_not_installed',
    `${provider.id} cannot start: ${JSON.stringify(command[0])} is not an executable on ${path}.`,
    {
      next: `${provider.mends.install} If it is installed, give its full path as ${key}.${provider.id}.command in the settings.`,
    },
  );
}

/** A meeting may always seat the host's own CLI. */
export function isHostsOwn(providerId: string, mode: Mode, caller: Caller, settings: Settings): boolean {
  return mode === 'task' && providerId === hostOf(caller) && !settings.allow_host_cli;
}

function checkPermitted(
  { provider, settings: own }: Member,
  mode: Mode,
  caller: Caller,
  settings: Settings,
  post: string | undefined,
): void {
  const { id } = provider;
  if (!own.enabled) {
    throw new Refusal('provider_disabled', `${id} is turned off in the settings.`, {
      next: `The person can set providers.${id}.enabled to true.`,
    });
  }
  if (isHostsOwn(id, mode, caller, settings)) {
    const cause = post
      ? `The post ${post} is native: it is bound to ${id}, the CLI that you run in.`
      : `${id} is the CLI that you run in.`;
    throw new Refusal('host_cli_excluded', cause, {
      next: 'Give it to your own subagent. The person can set allow_host_cli to true.',
    });
  }
  if (mode === 'discussion' && !provider.abilities.resume) {
    throw new Refusal('unsupported', `${id} cannot continue a thread, so it cannot sit in a meeting.`, {
      next: 'Use another provider.',
    });
  }
}

/** Best first: a specialist's general post, then whoever holds a post as difficult. With no post, any provider. */
function candidatesFor({ post: name, access }: RosterRequest, settings: Settings): Replacement[] {
  const post = posts.get(name ?? '');
  if (!post) return allMembers(settings).map(({ provider }) => ({ provider: provider.id, access }));
  const peers = [...posts].flatMap(([other, { difficulty, kind }]) => {
    const binding = settings.posts[other];
    if (other === name || !binding?.enabled || post.difficulty === undefined || difficulty !== post.difficulty)
      return [];
    const { provider, model, effort } = binding;
    const candidate = {
      provider,
      provider_options: model || effort ? { model, effort } : undefined,
      access: post.access,
    };
    return { candidate, isSameKind: kind === post.kind };
  });
  const ranked = peers.sort((a, b) => Number(b.isSameKind) - Number(a.isSameKind)).map(({ candidate }) => candidate);
  return post.general ? [{ seat: post.general }, ...ranked] : ranked;
}
