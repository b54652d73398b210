import { setTimeout as delay } from 'node:timers/promises';
import type { Caller } from '../../core/caller.ts';
import type { Cooldowns } from '../../core/roster/cooldowns.ts';
import { allMembers, memberNamed, type Member } from '../../core/roster/members.ts';
import { describeOptions } from '../../core/roster/provider-options.ts';
import type { Quotas } from '../../core/roster/quotas.ts';
import { isHostsOwn, notInstalled, type Roster } from '../../core/roster/roster.ts';
import { posts } from '../../protocol/posts.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import {
  foundFirst,
  type ListedMember,
  type ListedPost,
  type MembersReply,
  type Mode,
  type ProviderCard,
} from '../../protocol/roster.ts';
import { nearestNarrower } from '../../protocol/tiers.ts';
import { orchestrationRule, usesPosts } from '../../settings/orchestration.ts';
import type { Settings } from '../../settings/schema.ts';
import { abridged, jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import { onMachine } from '../../text/on-machine.ts';
import type { CliModels } from './cli-models.ts';

/**
 * After this long, the reply goes out without the models. The probe continues, and its list is cached for the next
 * call.
 */
const modelsPatienceMs = 10_000;
const mostModels = 200;

type Details = NonNullable<MembersReply['provider_details']>;

interface Asker {
  roster: Roster;
  cooldowns: Cooldowns;
  quotas: Quotas;
  cliModels: CliModels;
  caller: Caller;
  settings: Settings;
}

/** The roster as it applies to this caller. */
export async function listMembers(
  asker: Asker,
  { provider, max_bytes = Infinity }: Params<'members'>,
): Promise<MembersReply> {
  const { settings } = asker;
  const named = provider === undefined ? undefined : memberNamed(settings, provider);
  const enabled = (named ? [named] : allMembers(settings)).filter((member) => member.settings.enabled);
  const entries = (await Promise.all(enabled.map((member) => entriesOf(member, asker, !named)))).flat();
  const missing = entries.filter(({ error }) => error);
  const members = [...entries.filter(({ error }) => !error), ...missing];
  const { models, ...aboutModels } = named ? await modelsOf(named, asker) : {};

  // An unbound post is listed only where a boss is meant to choose by post.
  const shown = [...posts].filter(([name]) => name in settings.posts || (usesPosts(settings) && !named));
  const listed = await Promise.all(
    shown.map(async ([name, post]) => ({ name, post, entry: await postEntry(name, asker) })),
  );
  const ofKind = (kind: string): Record<string, ListedPost> =>
    Object.fromEntries(listed.filter(({ post }) => post.kind === kind).map(({ name, entry }) => [name, entry]));

  const reply: MembersReply = {
    members: [],
    not_installed: missing.length > 0 ? [...new Set(missing.map(({ provider }) => provider))] : undefined,
    meeting_members: settings.meeting_members,
    machines: machinesOf(asker),
    orchestration: {
      enabled: usesPosts(settings),
      level: settings.orchestration,
      rule: orchestrationRule(settings),
      scopes: Object.fromEntries(listed.map(({ name, post }) => [name, post.scope])),
      seats: ofKind('job'),
      image_generation: ofKind('image')['image-generator'],
    },
    review: ofKind('reviewer'),
    permissions: Object.fromEntries(
      enabled.flatMap(({ provider, tier }) => {
        const kept = nearestNarrower(tier, provider.abilities.tiers);
        return kept ? [[provider.id, kept]] : [];
      }),
    ),
    quota: quotaOf(enabled, asker),
    provider_details: named && { ...detailsOf(named, asker), ...aboutModels },
  };
  // If the reply is too large, drop the posts' descriptions first: their names say much the same.
  if (jsonBytes(reply) + jsonBytes(members) > max_bytes) reply.orchestration.scopes = {};
  reply.members = takeJsonBytes(members, max_bytes - jsonBytes(reply) - 30);
  reply.members_total = reply.members.length < members.length ? members.length : undefined;
  if (models && reply.provider_details) {
    const all = reply.provider_details.efforts?.length;
    const brief = models
      .slice(0, mostModels)
      .map((each) => (each.efforts?.length === all ? { model: each.model } : each));
    const fitting = takeJsonBytes(brief, max_bytes - jsonBytes(reply) - 40);
    reply.provider_details.models = fitting;
    reply.provider_details.models_total = fitting.length < models.length ? models.length : undefined;
  }
  return reply;
}

/** A failure or a timeout becomes `models_error`, so that the rest of the reply still goes out. */
function modelsOf(member: Member, { cliModels, caller, settings }: Asker): Promise<Partial<Details>> {
  const late = { models_error: `${member.provider.id} has not answered yet. Call again for its models.` };
  return Promise.race([
    cliModels
      .list(member, caller, settings)
      .catch((error: unknown) => ({ models_error: abridged(troubleOf(error), 500) })),
    delay(modelsPatienceMs, late, { ref: false }),
  ]);
}

/** Contacts no machine, so a hung machine delays nobody. */
function machinesOf({ cooldowns, caller, settings }: Asker): MembersReply['machines'] {
  const entries = Object.entries(settings.machines).map(([machine, { max_running }]) => {
    const cooling = allMembers(settings)
      .map(({ provider }) => provider.id)
      .filter((provider) => cooldowns.binding({ provider, machine }, caller));
    return [machine, { max_running, cooling_down: cooling.length > 0 ? cooling : undefined }] as const;
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function quotaOf(members: Member[], { quotas }: Asker): MembersReply['quota'] {
  const byName = new Map<string, NonNullable<MembersReply['quota']>[string]>();
  for (const { provider, machine, window, used_percent, resets_at } of quotas.all()) {
    if (!members.some((member) => member.provider.id === provider)) continue;
    const name = onMachine(provider, { machine });
    byName.set(name, { ...byName.get(name), [window]: { used_percent, resets_at } });
  }
  return byName.size > 0 ? Object.fromEntries(byName) : undefined;
}

function modesOf({ provider, settings: own }: Member, { caller, settings }: Asker): Mode[] {
  const modes: Mode[] = provider.abilities.resume ? ['task', 'discussion'] : ['task'];
  return modes.filter((mode) => own.enabled && !isHostsOwn(provider.id, mode, caller, settings));
}

async function entriesOf(member: Member, asker: Asker, isBrief: boolean): Promise<ListedMember[]> {
  const { roster, cooldowns, caller, settings } = asker;
  const { models, task, meeting } = member.settings;
  const provider = member.provider.id;
  const modes = modesOf(member, asker);
  const fallback = models.includes('*') ? '*' : models[0];
  const defaults = {
    task: (usesPosts(settings) ? undefined : task.model) ?? fallback,
    discussion: meeting.model ?? fallback,
  };
  const lack = isBrief ? 'not an executable on your PATH' : notInstalled(member).message;
  const error = (await roster.locate(member, caller)).executable ? undefined : lack;

  return [...new Set([...modes.flatMap((mode) => defaults[mode] ?? []), ...models])].map((model) => {
    const defaultFor = modes.filter((mode) => defaults[mode] === model);
    const cooldown = cooldowns.binding({ provider, model }, caller);
    return {
      provider,
      model,
      modes: modes.length === 2 ? undefined : modes,
      default: defaultFor.length === 0 ? undefined : defaultFor.length === modes.length || defaultFor,
      error,
      cooldown: cooldown && { code: cooldown.code, until: cooldown.until },
    };
  });
}

async function postEntry(name: string, { roster, caller, settings }: Asker): Promise<ListedPost> {
  const { provider, model, effort, machine } = settings.posts[name] ?? {};
  const entry = { access: posts.get(name)?.access ?? 'read', provider, model, effort, machine };
  const request = { mode: 'task', post: name, machine, isHurried: true, options: {} } as const;
  const obstacle = await roster.obstacleTo(request, caller, settings);
  if (!obstacle) return entry;
  if (obstacle.code === 'host_cli_excluded') return { ...entry, native: true };
  const reason = provider === undefined ? 'unbound' : abridged(obstacle.message, 160);
  return { ...entry, available: false, reason, replacement: await roster.replacementFor(request, caller, settings) };
}

function detailsOf(member: Member, asker: Asker): Details {
  const modes = modesOf(member, asker);
  const options = describeOptions(member.provider).map(
    ({ name, values, description }) => `${name} (${values}): ${description}`,
  );
  return {
    provider: member.provider.id,
    permitted: modes.includes('task'),
    show_permitted: modes.includes('discussion'),
    supported_options: options.join('\n'),
  };
}

/** A card for every provider, the installed ones first. No CLI is started. */
export async function providerCards({ roster, cooldowns, quotas, caller, settings }: Asker): Promise<ProviderCard[]> {
  const cards = await Promise.all(
    allMembers(settings).map(async (member) => {
      const { id, advice, abilities } = member.provider;
      return {
        provider: id,
        path: (await roster.locate(member, caller)).executable,
        install: advice.install,
        tier: member.tier,
        tiers: abilities.tiers,
        cooldowns: cooldowns.all().filter(({ provider }) => provider === id),
        quotas: quotas.all().filter(({ provider }) => provider === id),
      };
    }),
  );
  return foundFirst(cards);
}
