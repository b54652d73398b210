import type { Usage } from '../../protocol/task.ts';

/** The sum has a cost only if every part has one. */
export function sumOf(parts: Usage[]): Usage {
  const total = (key: keyof Usage): number => parts.reduce((sum, part) => sum + (part[key] ?? NaN), 0);
  const cost = Number(total('cost_usd').toFixed(8));
  return {
    input_tokens: total('input_tokens'),
    output_tokens: total('output_tokens'),
    cost_usd: Number.isNaN(cost) ? undefined : cost,
  };
}

export function tokensIn(usage: Usage | undefined): number {
  return usage ? usage.input_tokens + usage.output_tokens : 0;
}
