// The limits on a whole pipeline: time, cost and tokens.
import { Refusal } from '../../protocol/refusal.ts';
import type { TaskError, Usage } from '../../protocol/task.ts';
import type { Provider } from '../../providers/provider.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { State } from './state.ts';

/** Refuses a limit that the provider's usage reports cannot measure, because it would never be reached. */
export function checkCountable({ max_cost_usd, max_tokens }: State['limits'], { id, abilities }: Provider): void {
  if (abilities.usage === 'none' && (max_cost_usd ?? max_tokens) !== undefined) {
    throw new Refusal('unsupported', `${id} reports no usage, so neither max_cost_usd nor max_tokens can be counted.`, {
      next: 'Use timeout_seconds instead.',
    });
  }
  if (abilities.usage === 'tokens' && max_cost_usd !== undefined) {
    throw new Refusal('unsupported', `${id} reports no cost, so max_cost_usd cannot be counted.`, {
      next: 'Use max_tokens instead.',
    });
  }
}

export function spending(spent: State['spent'], usages: (Usage | undefined)[]): State['spent'] {
  return usages.reduce<State['spent']>(
    ({ tokens, cost_usd }, usage) => ({
      tokens: tokens + (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0),
      cost_usd: Number((cost_usd + (usage?.cost_usd ?? 0)).toFixed(8)),
    }),
    spent,
  );
}

export function deadlineOf({ began_at, limits: { timeout_seconds } }: State): number | undefined {
  return began_at === undefined || timeout_seconds === undefined ? undefined : began_at + timeout_seconds * 1000;
}

/** `live` are the parts that `spent` does not count yet. */
export function limitPassed(state: State, live: TaskRecord[]): TaskError | undefined {
  const { timeout_seconds, max_cost_usd = Infinity, max_tokens = Infinity } = state.limits;
  const usages = live.map(({ usage }) => usage);
  const { tokens, cost_usd } = spending(state.spent, usages);
  if (Date.now() >= (deadlineOf(state) ?? Infinity)) return reached(`It ran past timeout_seconds, ${timeout_seconds}.`);
  if (cost_usd > max_cost_usd) return reached(`It has cost $${cost_usd}, and max_cost_usd is ${max_cost_usd}.`);
  if (tokens > max_tokens) return reached(`It has used ${tokens} tokens, and max_tokens is ${max_tokens}.`);
  return undefined;
}

/**
 * Returns an error if a finished turn did not report the usage that a limit needs.
 * Some CLIs know the price of only some models, so this cannot be checked before the turn.
 */
export function limitUncounted({ limits }: State, part: TaskRecord): TaskError | undefined {
  const { provider, status, job, result_from, usage } = part;
  if (status !== 'succeeded' || job || result_from) return undefined;
  if (limits.max_cost_usd !== undefined && usage?.cost_usd === undefined)
    return reached(`${provider} reported no cost, so max_cost_usd cannot be counted. Use max_tokens instead.`);
  if (limits.max_tokens !== undefined && !usage?.input_tokens && !usage?.output_tokens)
    return reached(`${provider} reported no tokens, so max_tokens cannot be counted. Use timeout_seconds instead.`);
  return undefined;
}

const reached = (message: string): TaskError => ({ code: 'limit_reached', message });
