import type { Environment, Machine } from '../../process/machine.ts';
import { noTerminalOn } from '../../process/remote/remote-machine.ts';
import { tempFoldersOn } from '../../process/temp-folders.ts';
import { posts } from '../../protocol/posts.ts';
import { Refusal, type RefusalCode } from '../../protocol/refusal.ts';
import { defaultsKeys, type Mode } from '../../protocol/roster.ts';
import { thisMachine, type Access, type Replacement, type Tier } from '../../protocol/task.ts';
import { usesPosts } from '../../settings/orchestration.ts';
import type { Settings } from '../../settings/schema.ts';
import { hostOf, type Caller } from '../caller.ts';
import { mayAsk, type Machines } from '../machines.ts';
import type { Cooldowns } from './cooldowns.ts';
import { allMembers, memberNamed, type Member } from './members.ts';
import { checkNeeds, UnmetNeed, type Need } from './needs.ts';
import { readOnlyGap } from './own-code.ts';
import { applyPost, type PostRequest } from './post-choice.ts';
import { withoutHostMarkers } from './seat-environment.ts';
import { settleTerms, type Terms } from './terms.ts';

export interface RosterRequest extends PostRequest {
  mode: Mode;
  options: Record<string, unknown>;
  tier?: Tier;
  cwd?: string;
  /** Defaults to this machine. */
  machine?: string;
  needs?: Need[];
  /** Do not wait for another machine, even if its link is open. */
  isHurried?: boolean;
  /** The task may run on its boss's own CLI. */
  mayBeHost?: boolean;
  /** The cooldowns to ignore for now. They are checked again when the task is admitted. */
  outlasts?: 'rate_limit' | 'any';
}

export interface Choice {
  member: Member;
  machine: Machine;
  executable: string;
  /** The caller's environment as this machine inherits it, plus the provider's `env`. */
  env: Environment;
  tempFolders: string[];
  access: Access;
  /** Why `read` access is not enforced here, although this CLI normally enforces it. */
  readOnlyGap?: string;
  terms: Terms;
}

/** Refusals of a valid request: this provider or post cannot work now, but another might. */
const cannotWork = new Set<RefusalCode>([
  'post_unavailable',
  'provider_disabled',
  'provider_not_installed',
  'provider_cooling_down',
  'host_cli_excluded',
  'tier_unsupported',
]);

/** The providers, models and posts that the settings allow. It suggests a replacement, but never substitutes. */
export class Roster {
  constructor(
    private readonly machines: Machines,
    private readonly cooldowns: Pick<Cooldowns, 'binding'>,
  ) {}

  async choose(request: RosterRequest, caller: Caller, settings: Settings): Promise<Choice> {
    try {
      return await this.meet(request, caller, settings);
    } catch (error) {
      if (!(error instanceof Refusal) || !(cannotWork.has(error.code) || error instanceof UnmetNeed)) throw error;
      const replacement = await this.replacementFor(request, caller, settings);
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

  obstacleTo(request: RosterRequest, caller: Caller, settings: Settings): Promise<Refusal | undefined> {
    return this.meet(request, caller, settings).then(
      () => undefined,
      (error: unknown) => Refusal.from(error),
    );
  }

  /** Arguments that would work now, for work of the same difficulty and access. */
  async replacementFor(
    request: RosterRequest,
    caller: Caller,
    settings: Settings,
    failedProvider?: string,
  ): Promise<Replacement | undefined> {
    const { mode, isHurried, needs } = request;
    // No other provider can copy the thread.
    if (needs?.includes('fork')) return undefined;
    for (const candidate of candidatesFor(request, settings)) {
      const { provider, seat: post, access, provider_options: options = {} } = candidate;
      if ((provider ?? settings.posts[post ?? '']?.provider) === failedProvider) continue;
      // A replacement must stay on the same machine, because the task's folder is there.
      const machine = request.machine ?? (settings.posts[post ?? '']?.machine && thisMachine);
      const other = { mode, isHurried, needs, machine, provider, post, access, options };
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

  /** The terms under the current settings, or undefined if they forbid the request. Contacts no machine. */
  termsNow(request: RosterRequest, caller: Caller, settings: Settings): Terms | undefined {
    try {
      const member = memberNamed(settings, request.provider ?? '', request.machine);
      return termsFor(request, member, applyPost(request, settings), caller, settings);
    } catch {
      return undefined;
    }
  }

  /** As `choose`, but a refusal suggests no replacement. */
  async meet(request: RosterRequest, caller: Caller, settings: Settings): Promise<Choice> {
    const { access, binding } = applyPost(request, settings);
    const machine = this.machines.named(request.machine);
    const member = memberNamed(settings, request.provider ?? binding?.provider ?? '', machine.name);
    if (machine.name && !member.provider.connect) throw noTerminalOn(machine.name);
    const { id } = member.provider;
    const rules = request.mayBeHost ? { ...settings, allow_host_cli: true } : settings;
    checkPermitted(member, request.mode, caller, rules, binding && !request.postIsImplied ? request.post : undefined);

    checkNeeds(member.provider, request.needs);
    const terms = termsFor(request, member, { access, binding }, caller, settings);
    if (request.post && !request.access) terms.applied.unshift(`access=${access} (from the post ${request.post})`);
    if (request.post && !request.provider) terms.applied.unshift(`provider=${id} (from the post ${request.post})`);

    // If the machine cannot be queried now, its checks are put off until the task is admitted.
    const isProvisional = !mayAsk(machine, request.isHurried);
    const { executable, env } = isProvisional
      ? { executable: member.command[0], env: member.settings.env }
      : await this.locate(member, caller, machine);
    if (!executable) throw notInstalled(member, machine.name);
    const cooldown = this.cooldowns.binding({ provider: id, machine: machine.name, model: terms.model }, caller);
    const isOutlasted = request.outlasts === 'any' || (request.outlasts && cooldown?.code === 'insufficient_quota');
    if (cooldown && !isOutlasted) {
      const who = cooldown.model ? `${id}'s model ${cooldown.model}` : id;
      throw new Refusal(
        'provider_cooling_down',
        `${who} is cooling down${machine.name ? ` on ${machine.name}` : ''} until ${cooldown.until ?? 'it is cleared'}, after ${cooldown.code}: ${cooldown.message}`,
        {
          next: 'Once the person says that it is fixed, call clear_provider_cooldown (`seatmux cooldown --clear`).',
        },
      );
    }
    if (terms.launchTier === 'sandbox') await machine.sandbox.check(env);
    const tempFolders = isProvisional ? [] : await tempFoldersOn(machine, env);
    const gap =
      access === 'read' && !isProvisional
        ? await readOnlyGap(member.provider, request.cwd ?? '/', machine, env)
        : undefined;
    return { member, machine, executable, env, tempFolders, access, readOnlyGap: gap, terms };
  }
}

function termsFor(
  request: RosterRequest,
  member: Member,
  { access, binding }: ReturnType<typeof applyPost>,
  caller: Caller,
  settings: Settings,
): Terms {
  const name = defaultsKeys[request.mode];
  const postsReplaceDefaults = name === 'task' && caller.kind === 'boss' && usesPosts(settings) && !request.mayBeHost;
  return settleTerms(member, {
    given: request.options,
    tier: request.tier,
    access,
    post: binding && { name: request.post ?? '', binding },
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
      next: `${provider.advice.install} If it is installed, give its full path as ${key}.${provider.id}.command in the settings.`,
    },
  );
}

export function turnedOff(id: string): Refusal {
  return new Refusal('provider_disabled', `${id} is turned off in the settings.`, {
    next: `The person can set providers.${id}.enabled to true.`,
  });
}

/** Whether the provider is excluded as the host's own CLI. That applies only to tasks, never to discussions. */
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
  if (!own.enabled) throw turnedOff(id);
  if (isHostsOwn(id, mode, caller, settings)) {
    const cause = post
      ? `The post ${post} is native: it is bound to ${id}, the CLI that you run in.`
      : `${id} is the CLI that you run in.`;
    throw new Refusal('host_cli_excluded', cause, {
      next: 'Give it to your own subagent. The person can set allow_host_cli to true.',
    });
  }
}

/**
 * Possible replacements, best first: a specialist post's general post, then the providers of other posts with the same
 * difficulty. For a request with no post, every provider.
 */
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
