import type { ProviderCard } from '../../protocol/roster.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Caller } from '../../core/caller.ts';
import type { Cooldowns } from '../../core/roster/cooldowns.ts';
import { allMembers } from '../../core/roster/members.ts';
import type { Roster } from '../../core/roster/roster.ts';

/** Every provider, found or not. It runs none of them. */
export function providerCards(
  { roster, cooldowns }: { roster: Roster; cooldowns: Cooldowns },
  caller: Caller,
  settings: Settings,
): Promise<ProviderCard[]> {
  return Promise.all(
    allMembers(settings).map(async (member) => {
      const { id, mends, abilities } = member.provider;
      return {
        provider: id,
        path: (await roster.locate(member, caller)).executable,
        install: mends.install,
        tier: member.tier,
        tiers: abilities.tiers,
        cooldowns: cooldowns.all().filter(({ provider }) => provider === id),
      };
    }),
  );
}
