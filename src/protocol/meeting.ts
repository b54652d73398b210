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
  /** Present when it was not the boss that published or withheld its answer. */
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
  /** An earlier reply had its answer. */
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
  /** It comes first, so that nobody takes the rest for the whole meeting's word. */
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

/** An entry with its text. `private` is an answer that made no entry, or a member's instructions. */
export const meetingMessageSchema = entrySchema.extend({
  kind: z.enum([...entrySchema.shape.kind.options, 'instructions']),
  private: z.boolean().optional(),
  by: authorSchema.optional(),
  /** Whose words a `forward` holds. */
  author: z.string().optional(),
  /** How many came with it. */
  images: z.number().optional(),
  /** Of the task that gave an `answer`. */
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
  /** How many messages there are in all, from the round that was asked for. */
  total: number;
}

export const roundId = (meetingId: string, round: number): string => `${meetingId}-r${round}`;
export const entryId = (meetingId: string, position: number): string => `${meetingId}-e${position}`;
export const instructionsId = (round: string, member: string): string => `${round}-for-${member}`;
export const isInstructionsId = (id: string): boolean => /^\w+-r\d+-for-/.test(id);
/** The meeting, and the round's number or the entry's position. */
export function partsOf(id: string): [meetingId: string, number: number] {
  const [meetingId = '', numbered = ''] = id.split('-');
  return [meetingId, Number(numbered.slice(1))];
}
export const isRoundId = (id: string): boolean => /^\w+-r\d+$/.test(id);
export const isEntryId = (id: string): boolean => /^\w+-e\d+$/.test(id);

export const hasShortfall = ({ seats }: Round): boolean => seats.some(({ outcome }) => fellShort(outcome));

/** One sentence on who is missing and why, or nothing when nobody is. */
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
