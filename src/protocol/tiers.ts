import type { Tier } from './task.ts';

const narrowestFirst: Tier[] = ['ask', 'auto', 'full'];

export function isWider(tier: Tier, than: Tier): boolean {
  return narrowestFirst.indexOf(tier) > narrowestFirst.indexOf(than);
}

/** The widest of `offered` that is no wider than `tier`. */
export function nearestNarrower(tier: Tier, offered: Tier[]): Tier | undefined {
  return narrowestFirst.findLast((each) => offered.includes(each) && !isWider(each, tier));
}

export function narrowerOf(one: Tier, other: Tier): Tier {
  return isWider(one, other) ? other : one;
}
