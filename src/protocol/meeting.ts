import * as z from 'zod';
import { fellShort } from './status.ts';
import { accessSchema, authorSchema, invocationSchema, taskErrorSchema } from './task.ts';

export const orderSchema = z.enum(['parallel', 'serial']);

export const runStatusSchema = z.enum([
  'pending',
  'running',
  'succeeded',
  'failed',
  'blocked',
  'cancelled',
  'not_started',
  'pending_review',
  'private',
]);
export type RunStatus = z.infer<typeof runStatusSchema>;

/** One member's turn in one round. */
const seatRunSchema = z.object({
  seat_id: z.string(),
  status: runStatusSchema,
  /** Who published or withheld the answer, if it was not the boss. */
  decided_by: authorSchema.optional(),
  ...invocationSchema
    .pick({
      invocation_id: true,
      outcome: true,
      session_id: true,
      message_id: true,
      error: true,
      prompts: true,
      warnings: true,
      completion: true,
      files_changed: true,
      files_changed_total: true,
      steers: true,
      silent: true,
      worktree: true,
      content_source: true,
      output: true,
      output_truncated: true,
      output_bytes: true,
      next_offset: true,
    })
    .partial().shape,
  /** The answer is left out, because an earlier reply included it. */
  output_returned: z.boolean().optional(),
});
export type SeatRun = z.infer<typeof seatRunSchema>;

export const entrySchema = z.object({
  message_id: z.string(),
  kind: z.enum(['task', 'answer', 'absent', 'forward', 'host']),
  round: z.number(),
  seat: z.string().optional(),
});
export type Entry = z.infer<typeof entrySchema>;

export const roundSchema = z.object({
  /** The first field, so that no reader assumes that every member answered. */
  absent: z.array(z.object({ seat: z.string(), cause: z.string() })).optional(),
  round_id: z.string(),
  group_id: z.string(),
  round: z.number(),
  order: orderSchema,
  status: z.enum(['running', 'finished', 'failed', 'cancelled']),
  reason: z.enum([...invocationSchema.shape.reason.options, 'seat_lost', 'review_needed']),
  elapsed_ms: z.number(),
  cancelled_by: invocationSchema.shape.cancelled_by,
  error: taskErrorSchema.optional(),
  seats: z.array(seatRunSchema),
  entries: z.array(entrySchema),
});
export type Round = z.infer<typeof roundSchema>;

export const memberSchema = z.object({
  id: z.string(),
  access: accessSchema,
  ...invocationSchema.pick({
    provider: true,
    cwd: true,
    machine: true,
    model: true,
    effort: true,
    role: true,
    session_id: true,
    defaults_applied: true,
    worktree: true,
  }).shape,
});
export type MeetingMember = z.infer<typeof memberSchema>;

/** An entry with its text. `private` marks an answer that did not join the record, or one member's instructions. */
export const meetingMessageSchema = entrySchema.extend({
  kind: z.enum([...entrySchema.shape.kind.options, 'instructions']),
  private: z.boolean().optional(),
  by: authorSchema.optional(),
  /** The author of a forwarded text. */
  author: z.string().optional(),
  /** How many images came with the entry. */
  images: z.number().optional(),
  /** For an `answer`: the outcome of the task that produced it. */
  outcome: invocationSchema.shape.outcome,
  ...invocationSchema.pick({ content_source: true, output_truncated: true, output_bytes: true, next_offset: true })
    .shape,
  output: z.string(),
});
export type MeetingMessage = z.infer<typeof meetingMessageSchema>;

export interface Minutes {
  conversation_id: string;
  title: string;
  review: boolean;
  seats: MeetingMember[];
  rounds: Round[];
  messages: MeetingMessage[];
  /** The total number of messages, counted from the requested round. */
  total: number;
}

export const roundId = (meetingId: string, round: number): string => `${meetingId}-r${round}`;
export const entryId = (meetingId: string, position: number): string => `${meetingId}-e${position}`;
export const instructionsId = (round: string, member: string): string => `${round}-for-${member}`;
export const isInstructionsId = (id: string): boolean => /^\w+-r\d+-for-/.test(id);
/** Splits an id into the meeting's id and the round's number or the entry's position. */
export function partsOf(id: string): [meetingId: string, number: number] {
  const [meetingId = '', numbered = ''] = id.split('-');
  return [meetingId, Number(numbered.slice(1))];
}
export const isRoundId = (id: string): boolean => /^\w+-r\d+$/.test(id);
export const isEntryId = (id: string): boolean => /^\w+-e\d+$/.test(id);

export const hasShortfall = ({ seats }: Round): boolean => seats.some(({ outcome }) => fellShort(outcome));

/** One sentence that says which members are absent and why. Undefined if nobody is absent. */
export function absenceLine({ absent, round, seats }: Round): string | undefined {
  if (!absent) return undefined;
  const each = absent.map(({ seat, cause }) => `${seat} (${cause})`);
  return `Round ${round} lost ${absent.length} of ${seats.length} members: ${each.join('; ')}`;
}

/** One sentence for each member that changed files in a round. */
export function changeLines({ round, seats }: Round): string[] {
  return seats.flatMap(({ seat_id, files_changed = [] }) =>
    files_changed.length > 0 ? `In round ${round}, ${seat_id} changed: ${files_changed.join(', ')}` : [],
  );
}
