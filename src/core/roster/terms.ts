import { Refusal } from '../../protocol/refusal.ts';
import type { Access, Tier } from '../../protocol/task.ts';
import { isWider, nearestNarrower } from '../../protocol/tiers.ts';
import { allowedModel, type Binding, type ProviderSettings } from '../../settings/schema.ts';
import type { Member } from './members.ts';
import { coerceOptions, parseProviderOptions, type ParsedOptions } from './provider-options.ts';

/** How a seat is to run, once the settings have filled in what was left out. */
export interface Terms extends ParsedOptions {
  launchTier: Tier;
  /** The tier that the permission options imply, if they replace the tier. */
  optionsTier?: Tier;
  /** The tier that the settings grant. Set if the caller asked for more, which the person must approve. */
  widensFrom?: Tier;
  applied: string[];
}

interface Sources {
  given: Record<string, unknown>;
  tier?: Tier;
  access: Access;
  post?: { name: string; binding: Binding };
  defaults?: { name: string; values: ProviderSettings['task'] };
}

/** The caller's options override the post, which overrides the defaults. */
export function settleTerms(member: Member, { given, tier, access, post, defaults }: Sources): Terms {
  const { provider } = member;
  const applied: string[] = [];
  const options = coerceOptions(provider, given);
  const fill = (values: Record<string, unknown>, source: string): void => {
    for (const [key, value] of Object.entries(values)) {
      if (value === undefined || key in options) continue;
      options[key] = value;
      if (value !== '*')
        applied.push(`${key}=${typeof value === 'string' ? value : JSON.stringify(value)} (from ${source})`);
    }
  };
  if (options.model === '*') delete options.model;
  const askedTier = provider.tierOf?.(parseProviderOptions(provider, options).options);
  if (post) fill({ model: post.binding.model, effort: post.binding.effort }, `the post ${post.name}`);

  const { model, effort, options: further = {} } = defaults?.values ?? {};
  const settingsTier = provider.tierOf?.(parseProviderOptions(provider, further).options);
  if (defaults) {
    // The default effort belongs to the default model. Another model may not support it.
    const suitsModel = model === undefined || (options.model ?? model) === model;
    // Never mix the caller's permission options with those in the settings.
    const isOverruled = ([key, value]: [string, unknown]): boolean =>
      (askedTier !== undefined || tier !== undefined || access === 'read') &&
      provider.tierOf?.({ [key]: value }) !== undefined;
    const kept = Object.fromEntries(Object.entries(further).filter((entry) => !isOverruled(entry)));
    fill({ model, effort: suitsModel ? effort : undefined, ...kept }, `the ${defaults.name} defaults`);
  }
  if (options.model === '*') delete options.model;
  if (!member.settings.models.includes('*')) fill({ model: member.settings.models[0] }, 'the allowed models');

  const parsed = parseProviderOptions(provider, options);
  const optionsTier = provider.tierOf?.(parsed.options);
  if (access === 'read' && optionsTier !== undefined && optionsTier !== 'ask') {
    throw new Refusal('access_mismatch', 'These permission options let a seat write, and the task is read-only.', {
      next: 'Remove the permission options, or remove access "read".',
    });
  }
  const granted = settingsTier && isWider(settingsTier, member.tier) ? settingsTier : member.tier;
  const widens = [askedTier, tier].some((asked) => asked && isWider(asked, granted));
  return {
    ...parsed,
    model: parsed.model && checkModel(member, parsed.model),
    launchTier: launchTierOf(
      member,
      optionsTier ?? tier ?? member.tier,
      access === 'read' || optionsTier !== undefined,
    ),
    optionsTier,
    widensFrom: widens ? granted : undefined,
    applied,
  };
}

function checkModel({ provider, settings }: Member, model: string): string {
  const allowed = allowedModel(settings.models, model);
  if (allowed) return allowed;
  throw new Refusal(
    'model_not_allowed',
    `The settings do not allow ${provider.id} to use the model ${JSON.stringify(model)}.`,
    {
      next: `Use one of: ${settings.models.join(', ')}.`,
    },
  );
}

/** Never falls back to a wider tier, unless read access or a permission option overrides the tier anyway. */
function launchTierOf({ provider }: Member, tier: Tier, isOutranked: boolean): Tier {
  const { tiers } = provider.abilities;
  const mayBeWider = isOutranked && provider.abilities.prompts && tier !== 'sandbox';
  const nearest = nearestNarrower(tier, tiers) ?? (mayBeWider ? tiers[0] : undefined);
  if (nearest) return nearest;
  throw new Refusal(
    'tier_unsupported',
    `${provider.id} does not support the tier "${tier}". It supports: ${tiers.join(', ')}.`,
    {
      next: `The person can set providers.${provider.id}.tier to one of those.`,
    },
  );
}
