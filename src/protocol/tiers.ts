import type { Tier } from './task.ts';

const narrowestFirst: Tier[] = ['ask', 'auto', 'sandbox', 'full'];

export function isWider(tier: Tier, than: Tier): boolean {
  return narrowestFirst.indexOf(tier) > narrowestFirst.indexOf(than);
}

/**
 * Returns the widest of `offered` that is no wider than `tier`. No tier can substitute for `sandbox`, because all the
 * others run commands unconfined.
 */
export function nearestNarrower(tier: Tier, offered: Tier[]): Tier | undefined {
  if (tier === 'sandbox') return offered.find((each) => each === tier);
  return narrowestFirst.findLast((each) => offered.includes(each) && !isWider(each, tier));
}

export function narrowerOf(one: Tier, other: Tier): Tier {
  return isWider(one, other) ? other : one;
}
