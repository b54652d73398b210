// What is stored of a pipeline, beside its head and its parts.
import * as z from 'zod';
import type { Asked } from '../../core/tasks/follow-up.ts';
import type { Environment } from '../../process/machine.ts';
import { identitySchema } from '../../protocol/requests.ts';
import { invocationSchema, reviewSchema } from '../../protocol/task.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import type { Spec, TaskRecord } from '../../store/tasks.ts';

const endingSchema = invocationSchema.pick({ status: true, error: true, cancelled_by: true, replacement: true });

/** A part to start. */
const moveSchema = z.object({
  to: z.enum(['begin', 'fix', 'review', 'ask_again', 'land', 'resume', 'restart', 'hand_over']),
  /** The part that it follows from: the one that failed, gave no verdict or was cut short. */
  from: z.string().optional(),
  not_before: z.number().optional(),
});
export type Move = z.infer<typeof moveSchema>;

/** One worker's way through the pipeline. `best_of` has a lane for each candidate, and any other pipeline has one. */
const laneSchema = z.object({
  spec: z.custom<Spec>((value) => typeof value === 'object'),
  post: z.string().optional(),
  defaults_applied: z.array(z.string()).optional(),
  /** Its tasks, oldest first. */
  parts: z.array(z.string()),
  /** The lane's next move or, with `is_running`, the move that its last part is making. */
  move: moveSchema,
  is_running: z.boolean().optional(),
  attempts: z.number(),
  /**
   * Set from the second attempt on. `of` is the part that failed, and `after` is its step. `has_changed` says whether
   * this attempt has changed the work. If it changes nothing, the lane ends with `otherwise`.
   */
  fixing: z
    .object({ of: z.string(), after: z.enum(['work', 'review', 'land']), has_changed: z.boolean() })
    .extend({ otherwise: endingSchema.optional() })
    .optional(),
  /** The review of the work as it stands. */
  review: reviewSchema.optional(),
  is_asked_again: z.boolean().optional(),
  /** A reviewer of the work as it stands has changed files in its worktree. */
  is_tampered: z.boolean().optional(),
  /**
   * The fallbacks not yet tried. `ways_back` has a move that resumes each seat that was rate-limited in this attempt.
   */
  fallbacks: z.array(z.string()),
  ways_back: z.array(moveSchema),
  /** How many parts in a row were stopped by the same kind of obstacle. */
  setbacks: z.object({ cause: z.string(), count: z.number() }).optional(),
  end: endingSchema.optional(),
  ended_at: z.number().optional(),
  lines: z.object({ lines_added: z.number().optional(), lines_removed: z.number().optional() }).optional(),
});
export type Lane = z.infer<typeof laneSchema>;

export const stateSchema = z.object({
  /** Who asked for the pipeline. Its parts run as this caller, in whichever environment is available. */
  by: identitySchema,
  /** The dependencies that have not yet ended well. `answers` has the message ids of the answers of those that have. */
  after: z.array(
    z.object({
      id: z.string(),
      workspace_id: z.string(),
      flow: z.object({ id: z.string(), kind: z.string() }).optional(),
    }),
  ),
  answers: z.array(z.string()),
  /** The task in `after` whose thread the pipeline continues, and the arguments to complete from that thread. */
  thread: z.object({ of: z.string(), asked: z.custom<Asked>() }).optional(),
  lanes: z.array(laneSchema),
  /** Every message from `steer`, in the form sent to a seat. Each part records which of them it received. */
  steers: z.array(z.object({ request_id: z.string(), text: z.string() })),
  limits: z.object({
    timeout_seconds: z.number().optional(),
    max_cost_usd: z.number().optional(),
    max_tokens: z.number().optional(),
  }),
  /** When its dependencies had ended, and its thread was free. */
  began_at: z.number().optional(),
  /** The usage that the ended parts reported. */
  spent: z.object({ tokens: z.number(), cost_usd: z.number() }),
  /** Set when a cancel, a limit or a failed dependency stops the pipeline, so that no further part starts. */
  stopped: endingSchema.optional(),
  warnings: z.array(z.string()),
  /** How many events the head's transcript has. */
  told: z.number(),
});
export type State = z.infer<typeof stateSchema>;

/** A pipeline's working data while one step is computed. */
export interface Passage {
  head: TaskRecord;
  state: State;
  /** Absent after a restart, until a client supplies one. `isBorrowed`: it is not from the pipeline's own workspace. */
  environment?: { env: Environment; isBorrowed: boolean };
  /** What the step adds to the head's transcript. */
  told: TranscriptEvent[];
  /** For the first step, before the brief is stored. */
  brief?: string;
}
