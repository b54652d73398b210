export function dollars(cost: number): string {
  return cost > 0 && cost < 0.005 ? '<$0.01' : `$${cost.toFixed(2)}`;
}

/** With a plus, for "at least", where only some of the tasks reported a cost. Undefined where none did. */
export function costOf({
  tasks,
  with_cost,
  cost_usd = 0,
}: {
  tasks: number;
  with_cost: number;
  cost_usd?: number;
}): string | undefined {
  if (with_cost === 0) return undefined;
  return with_cost < tasks ? `$${cost_usd.toFixed(2)}+` : dollars(cost_usd);
}
