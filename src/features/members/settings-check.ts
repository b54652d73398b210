import { allMembers, type Member } from '../../core/roster/members.ts';
import { parseProviderOptions } from '../../core/roster/provider-options.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import type { Tier } from '../../protocol/task.ts';
import { isWider } from '../../protocol/tiers.ts';
import type { Settings } from '../../settings/schema.ts';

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

/** The key by which `after` lets seats or bosses do more unasked than `before`, if there is one. */
export function wideningKey(before: Settings, after: Settings): string | undefined {
  if (before.approvals === 'user' && after.approvals !== 'user') return 'approvals';
  const earlier = new Map(allMembers(before).map((member) => [member.provider.id, widestTier(member)]));
  const wider = allMembers(after).find((member) =>
    isWider(widestTier(member), earlier.get(member.provider.id) ?? 'auto'),
  );
  if (wider) return `providers.${wider.provider.id}`;
  for (const [path, { allow, worktree }] of Object.entries(after.projects)) {
    const old = before.projects[path];
    if (allow.some((command) => !old?.allow.includes(command))) return `projects.${path}.allow`;
    if (worktree.setup !== undefined && worktree.setup !== old?.worktree.setup)
      return `projects.${path}.worktree.setup`;
  }
  for (const [name, { via }] of Object.entries(after.machines))
    if (JSON.stringify(via) !== JSON.stringify(before.machines[name]?.via)) return `machines.${name}.via`;
  const notifier = after.notify_command && JSON.stringify(after.notify_command);
  return notifier && notifier !== JSON.stringify(before.notify_command) ? 'notify_command' : undefined;
}

function widestTier({ provider, settings, tier }: Member): Tier {
  const tiers = [settings.task, settings.meeting].map(({ options }) => provider.tierOf?.(options) ?? tier);
  return tiers.reduce((widest, each) => (isWider(each, widest) ? each : widest), tier);
}
