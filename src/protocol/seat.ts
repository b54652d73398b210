import * as z from 'zod';
import type { Usage } from './task.ts';

/** A message that the supervisor keeps for a seat until its task has ended. */
export const heldMessageSchema = z.object({
  request_id: z.string(),
  message: z.string(),
  forward: z.array(z.string()).optional(),
  /** It waits for the person now: the task did not succeed, or the follow-up met `refusal`. */
  unsent: z.boolean().optional(),
  refusal: z.string().optional(),
});
export type HeldMessage = z.infer<typeof heldMessageSchema>;

export interface UsageRow extends Usage {
  /** Absent for the person's own workspace. */
  name?: string;
  tasks: number;
  /** How many of them reported tokens, and how many a cost. */
  with_tokens: number;
  with_cost: number;
}
