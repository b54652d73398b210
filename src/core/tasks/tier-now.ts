import type { Tier } from '../../protocol/task.ts';
import { narrowerOf } from '../../protocol/tiers.ts';
import type { Settings } from '../../settings/schema.ts';
import { isPerson } from '../caller.ts';
import type { Roster } from '../roster/roster.ts';
import type { LiveTask } from './live-task.ts';
import { rosterRequestOf } from './roster-fields.ts';

export function mayWiden({ caller, record }: LiveTask): boolean {
  return isPerson(caller) || (record.granted?.includes('widen') ?? false);
}

/** The task's tier, narrowed if the settings have changed since. A tier that the person approved stays. */
export function tierOf(task: LiveTask, roster: Roster, settings: Settings): Tier {
  const { record, caller } = task;
  const terms = roster.termsNow(rosterRequestOf(record), caller, settings);
  if (!terms) return 'ask';
  if (terms.widensFrom && mayWiden(task)) return record.tier;
  return narrowerOf(record.tier, terms.widensFrom ?? terms.optionsTier ?? terms.launchTier);
}
