import { existsSync } from 'node:fs';
import { allMembers, type Member } from '../../core/roster/members.ts';
import { parseProviderOptions } from '../../core/roster/provider-options.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import type { Tier } from '../../protocol/task.ts';
import { isWider } from '../../protocol/tiers.ts';
import { defaultProjectSettings, type Settings } from '../../settings/schema.ts';
import { resolveFrom } from '../../text/paths.ts';

/** Finds defaults and posts that pass the schema, but that their CLI would refuse. */
export function optionFaults(settings: Settings): string[] {
  return allMembers(settings).flatMap(({ provider, settings: own }) => {
    const uses = [
      ...(['task', 'meeting'] as const).map((mode) => ({ place: `providers.${provider.id}.${mode}`, ...own[mode] })),
      ...Object.entries(settings.posts).flatMap(([name, post]) =>
        post.provider === provider.id ? { place: `posts.${name}`, options: {}, ...post } : [],
      ),
    ];
    return uses.flatMap(({ place, model, effort, options }) => {
      try {
        parseProviderOptions(provider, { ...options, model, effort });
        return [];
      } catch (error) {
        return `${place}: ${troubleOf(error)}`;
      }
    });
  });
}

/**
 * The first setting by which `after` lets seats or bosses do more without asking than `before` did, if there is one.
 */
export function wideningKey(before: Settings, after: Settings): string | undefined {
  if (before.approvals === 'user' && after.approvals !== 'user') return 'approvals';
  if ((after.daily_cost_usd ?? Infinity) > (before.daily_cost_usd ?? Infinity)) return 'daily_cost_usd';
  const wider = widerMember(before, after);
  if (isWider(after.tier ?? 'auto', before.tier ?? 'auto')) return 'tier';
  if (wider) return `providers.${wider.provider.id}`;
  const general = widerGuard(before, after);
  if (general) return general;
  for (const path of new Set([...Object.keys(before.projects), ...Object.keys(after.projects)])) {
    const old = before.projects[path] ?? defaultProjectSettings;
    const project = after.projects[path] ?? defaultProjectSettings;
    const { allow, worktree } = project;
    const guard = adds(old.allow, allow) ? 'allow' : widerGuard(old, project);
    if (guard) return `projects.${path}.${guard}`;
    if (project.check !== old.check) return `projects.${path}.check`;
    if (worktree.setup !== undefined && worktree.setup !== old.worktree.setup) return `projects.${path}.worktree.setup`;
  }
  for (const [name, { via }] of Object.entries(after.machines)) {
    if (JSON.stringify(via) !== JSON.stringify(before.machines[name]?.via)) return `machines.${name}.via`;
    if (widerMember(before, after, name)) return `machines.${name}.tier`;
  }
  const notifier = after.notify_command && JSON.stringify(after.notify_command);
  return notifier && notifier !== JSON.stringify(before.notify_command) ? 'notify_command' : undefined;
}

/** Warns about entries of a project's `allow` that look like patterns. That list matches only exact commands. */
export function patternWarnings({ projects }: Settings): string[] {
  return Object.entries(projects).flatMap(([path, { allow }]) =>
    allow
      .filter((entry) => /[ :]\*$|^\*$/.test(entry))
      .map(
        (entry) =>
          `projects.${path}.allow matches exactly, so ${JSON.stringify(entry)} is not a pattern there. Patterns go in projects.${path}.rules.allow.`,
      ),
  );
}

/** The sandbox ignores a path that does not exist, so a typo there would go unnoticed. */
export function missingPathWarnings({ sandbox, projects }: Settings, userHome: string | undefined): string[] {
  const sections = Object.entries(projects).map(([path, own]) => [`projects.${path}.sandbox`, own.sandbox] as const);
  return [['sandbox', sandbox] as const, ...sections].flatMap(([key, section]) =>
    (['write', 'read'] as const).flatMap((list) =>
      section[list]
        .filter((path) => !existsSync(resolveFrom('/', path, userHome)))
        .map((path) => `${key}.${list} names ${path}, which does not exist and so has no effect.`),
    ),
  );
}

function widerMember(before: Settings, after: Settings, machine?: string): Member | undefined {
  const earlier = new Map(allMembers(before, machine).map((member) => [member.provider.id, widestTier(member)]));
  return allMembers(after, machine).find((member) =>
    isWider(widestTier(member), earlier.get(member.provider.id) ?? 'auto'),
  );
}

type Guards = Pick<Settings, 'rules' | 'sandbox'>;

function widerGuard(before: Guards, after: Guards): string | undefined {
  if (adds(before.rules.allow, after.rules.allow)) return 'rules.allow';
  if (adds(after.rules.deny, before.rules.deny)) return 'rules.deny';
  if (after.sandbox.unix_sockets && !before.sandbox.unix_sockets) return 'sandbox.unix_sockets';
  const list = (['write', 'read', 'hosts'] as const).find((key) => adds(before.sandbox[key], after.sandbox[key]));
  return list && `sandbox.${list}`;
}

function adds(before: string[], after: string[]): boolean {
  return after.some((entry) => !before.includes(entry));
}

function widestTier({ provider, settings, tier }: Member): Tier {
  const tiers = [settings.task, settings.meeting].map(({ options }) => provider.tierOf?.(options) ?? tier);
  return tiers.reduce((widest, each) => (isWider(each, widest) ? each : widest), tier);
}
