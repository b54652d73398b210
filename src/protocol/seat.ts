import * as z from 'zod';
import type { Usage } from './task.ts';

/** A message that the supervisor keeps for a seat until its task has ended. */
export const heldMessageSchema = z.object({
  request_id: z.string(),
  message: z.string(),
  forward: z.array(z.string()).optional(),
  /**
   * The message now waits for the person, because the task did not succeed or the follow-up was refused (`refusal`).
   */
  unsent: z.boolean().optional(),
  refusal: z.string().optional(),
});
export type HeldMessage = z.infer<typeof heldMessageSchema>;

export interface UsageRow extends Usage {
  /** Absent for the person's own workspace. */
  name?: string;
  tasks: number;
  /** How many of the tasks reported tokens (`with_tokens`), and how many reported a cost (`with_cost`). */
  with_tokens: number;
  with_cost: number;
}

/** A quarter hour is named by its start, in epoch ms. It never spans midnight, whatever the client's time zone. */
export const usageGroupingSchema = z.enum(['provider', 'project', 'quarter_hour']);
export type UsageGrouping = z.infer<typeof usageGroupingSchema>;

/** The summed cost covers only the tasks that reported a cost. */
export function sumOfRows(rows: UsageRow[]): UsageRow {
  const sum = (key: Exclude<keyof UsageRow, 'name'>): number => rows.reduce((total, row) => total + (row[key] ?? 0), 0);
  return {
    tasks: sum('tasks'),
    with_tokens: sum('with_tokens'),
    with_cost: sum('with_cost'),
    input_tokens: sum('input_tokens'),
    output_tokens: sum('output_tokens'),
    cost_usd: sum('with_cost') > 0 ? Number(sum('cost_usd').toFixed(8)) : undefined,
  };
}
