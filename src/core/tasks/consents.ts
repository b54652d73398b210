// What the supervisor itself asks the person on a task's behalf.
import type { Ask, DailySpending } from '../../protocol/prompt.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Terms } from '../roster/terms.ts';

export function askToRestart({ follows_cancelled }: TaskRecord, brief: string): Ask {
  const input = { 'last task': follows_cancelled, 'new brief': brief };
  return { kind: 'permission', tool_name: 'continue a cancelled thread', input, action: { type: 'other' } };
}

export function askToWiden({ provider, machine, spec }: TaskRecord, { widensFrom, optionsTier, options }: Terms): Ask {
  const tiers = { 'its tier': widensFrom, 'asked for': optionsTier ?? spec.tier };
  const input = { provider, ...(machine && { machine }), ...tiers, ...options };
  return { kind: 'permission', tool_name: 'wider permissions', input, action: { type: 'other' } };
}

export function askToSpend({ title }: TaskRecord, spending: DailySpending): Ask {
  const input = { task: title, ...spending };
  return { kind: 'permission', tool_name: 'daily_cost_usd', input, action: { type: 'other', spending } };
}

export function askToRun(step: 'check' | 'setup', command: string): Ask {
  return { kind: 'permission', tool_name: step, input: { command }, action: { type: 'command', command } };
}
