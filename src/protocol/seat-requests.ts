// The requests by which the person works with their seats, and keeps the list of them in order.
import * as z from 'zod';
import { idSchema, startArguments } from './arguments.ts';
import type { Usage } from './task.ts';

/** Any of a seat's tasks names it. */
const seat = { invocation_id: idSchema };

export const seatRequests = {
  mark_read: z.strictObject(seat),
  /** Steers the seat, waits for its task to end, or follows up, whichever its state calls for by then. */
  message_seat: z.strictObject({
    ...seat,
    request_id: idSchema,
    /** Blank only to take back the held message. */
    message: z.string(),
    when: z.enum(['now', 'after']),
    forward: startArguments.shape.forward,
    /** The `request_id` of the held message that this one stands in for. */
    replaces: idSchema.optional(),
  }),
  /** Sets a seat to work again on a brief that it did not finish. */
  continue_seat: z.strictObject({ ...seat, request_id: idSchema }),
  /** A blank name gives the seat its task's title back. */
  rename_seat: z.strictObject({ ...seat, name: z.string().max(1000) }),
  archive_seat: z.strictObject({ ...seat, archived: z.boolean() }),
  /** Of the tasks that ended since then, in milliseconds since the epoch. */
  usage: z.strictObject({ since: z.number() }),
};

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

export interface SeatResults {
  mark_read: null;
  message_seat: { outcome: 'steered' | 'held' | 'started' | 'withdrawn' };
  continue_seat: null;
  rename_seat: null;
  archive_seat: null;
  /** The costliest hundred of each. */
  usage: Record<'providers' | 'workspaces' | 'seats', UsageRow[]>;
}
