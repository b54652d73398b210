export function dollars(cost: number): string {
  return cost > 0 && cost < 0.005 ? '<$0.01' : `$${cost.toFixed(2)}`;
}

/** Adds a plus, meaning "at least", if part of the cost was not reported. */
export function dollarsKnown(cost: number, isPartial: boolean): string {
  return isPartial ? `$${cost.toFixed(2)}+` : dollars(cost);
}

/** Undefined where none of the tasks reported a cost. */
export function costOf({
  tasks,
  with_cost,
  cost_usd = 0,
}: {
  tasks: number;
  with_cost: number;
  cost_usd?: number;
}): string | undefined {
  return with_cost === 0 ? undefined : dollarsKnown(cost_usd, with_cost < tasks);
}
