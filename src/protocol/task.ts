import * as z from 'zod';
import { promptSchema } from './prompt.ts';

/** The name of the supervisor's own machine. A request gives it to override a post's machine. */
export const thisMachine = 'local';

export const tierSchema = z.enum(['ask', 'auto', 'sandbox', 'full']);
export type Tier = z.infer<typeof tierSchema>;

export const accessSchema = z.enum(['read', 'write']);
export type Access = z.infer<typeof accessSchema>;

export const statusSchema = z.enum(['queued', 'running', 'succeeded', 'failed', 'blocked', 'cancelled', 'interrupted']);
export type Status = z.infer<typeof statusSchema>;

/** How an ended task went, best first. The first five subdivide the status `succeeded`. The others equal the status. */
export const outcomeSchema = z.enum([
  'passed',
  'unchecked',
  'incomplete',
  'check_failed',
  'review_failed',
  'failed',
  'blocked',
  'cancelled',
  'interrupted',
]);
export type Outcome = z.infer<typeof outcomeSchema>;

export const blockCodeSchema = z.enum([
  'authentication_failed',
  'invalid_api_key',
  'insufficient_quota',
  'billing_error',
  'permission_denied',
]);
export type BlockCode = z.infer<typeof blockCodeSchema>;

/** Why a landing changed nothing. */
export const landingCodeSchema = z.enum([
  'merge_conflict',
  'check_failed',
  'hook_refused',
  'git_failed',
  'unfinished_work',
]);

export const taskErrorSchema = z.object({
  code: z.enum([
    'provider_error',
    'launch_error',
    'cancelled',
    'output_limit_exceeded',
    'supervision_lost',
    'link_lost',
    'internal_error',
    'state_write_failed',
    'unsupported',
    'dependency_failed',
    'limit_reached',
    'invalid_output',
    ...blockCodeSchema.options,
    ...landingCodeSchema.options,
  ]),
  message: z.string(),
});
export type TaskError = z.infer<typeof taskErrorSchema>;

export const usageSchema = z.object({
  input_tokens: z.number(),
  output_tokens: z.number(),
  cost_usd: z.number().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

export const completionSchema = z.object({
  status: z.enum(['done', 'partial', 'not_done', 'missing']),
  not_covered: z.string().optional(),
});
export type Completion = z.infer<typeof completionSchema>;

export const activitySchema = z.object({
  kind: z.enum(['starting', 'thinking', 'text', 'tool', 'prompt', 'retrying']),
  tool_name: z.string().optional(),
  age_ms: z.number(),
});
export type Activity = z.infer<typeof activitySchema>;

/** Arguments for `start_agent` that a boss can pass instead of the ones that cannot work. */
export const replacementSchema = z.object({
  seat: z.string().optional(),
  provider: z.string().optional(),
  provider_options: z.object({ model: z.string().optional(), effort: z.string().optional() }).optional(),
  access: accessSchema.optional(),
  machine: z.string().optional(),
});
export type Replacement = z.infer<typeof replacementSchema>;

/** Who wrote a text. Only the supervisor sets it, from the connection that the text came on. */
export const authorSchema = z.enum(['boss', 'user', 'script']);
export type Author = z.infer<typeof authorSchema>;

/**
 * What a queued task waits for. `quota`: a rate limit must reset. `environment`: a client must supply its variables.
 */
export const waitingOnSchema = z.enum([
  'consent',
  'seat',
  'slot',
  'link',
  'branch',
  'dependency',
  'quota',
  'environment',
  'settings',
]);

/** `unclear`: the reviewer was asked twice, and gave no valid verdict. `message_id` names its whole answer. */
export const reviewSchema = z.object({
  verdict: z.enum(['pass', 'fail', 'unclear']),
  findings: z.string(),
  message_id: z.string(),
});
export type Review = z.infer<typeof reviewSchema>;

/** The start of a pipeline's error message when its reviewer could not work. The error's code is the reviewer's. */
export const notReviewed = 'The work is finished and not reviewed.';

/** One candidate of `best_of`. Its id is that of its latest task, and also names its worktree and its thread. */
export const candidateSchema = z.object({
  invocation_id: z.string(),
  provider: z.string(),
  /** Absent until the candidate has ended. */
  outcome: outcomeSchema.optional(),
  lines_added: z.number().optional(),
  lines_removed: z.number().optional(),
  /** Includes the candidate's reviews. Absent when a CLI reports no cost. */
  cost_usd: z.number().optional(),
  elapsed_ms: z.number(),
});
export type Candidate = z.infer<typeof candidateSchema>;

/** Any JSON value. Some hosts accept only a schema that names one type, or a union of such schemas. */
const anyJson = {
  anyOf: [
    { type: 'object', additionalProperties: true },
    ...['array', 'string', 'number', 'boolean', 'null'].map((type) => ({ type })),
  ],
};

/** A task as a boss sees it. */
export const invocationSchema = z.object({
  invocation_id: z.string(),
  conversation_id: z.string(),
  status: statusSchema,
  outcome: outcomeSchema.optional(),
  reason: z.enum(['started', 'wait_elapsed', 'execution_blocked', 'prompt_pending', 'finished']),
  elapsed_ms: z.number(),
  provider: z.string(),
  cwd: z.string(),
  /** Absent for the supervisor's own machine. */
  machine: z.string().optional(),
  model: z.string().optional(),
  effort: z.string().optional(),
  role: z.string().optional(),
  seat: z.string().optional(),
  defaults_applied: z.array(z.string()).optional(),
  session_id: z.string().optional(),
  /** For a fork: the parent thread. */
  forked_from: z.string().optional(),
  message_id: z.string().optional(),
  activity: activitySchema.optional(),
  error: taskErrorSchema.optional(),
  replacement: replacementSchema.optional(),
  prompts: z.array(promptSchema).optional(),
  warnings: z.array(z.string()).optional(),
  completion: completionSchema.optional(),
  files_changed: z.array(z.string()).optional(),
  /** Present when `files_changed` was cut to fit the reply. */
  files_changed_total: z.number().optional(),
  usage: usageSchema.optional(),
  check: z.object({ command: z.string(), exit_code: z.number(), output: z.string() }).optional(),
  worktree: z.object({ path: z.string(), branch: z.string(), base: z.string() }).optional(),
  /** Present when a landing has moved its branch. */
  landed: z.object({ branch: z.string(), commit: z.string() }).optional(),
  /** The first few files that stopped a landing with `merge_conflict`. */
  conflicts: z.array(z.string()).optional(),
  /** Present while the task is queued. `until` is an ISO time. */
  waiting: z.object({ on: waitingOnSchema, until: z.string().optional() }).optional(),
  review: reviewSchema.optional(),
  attempts_used: z.number().optional(),
  candidates: z.array(candidateSchema).optional(),
  /** Present on a follow-up that somebody else sent to a boss's seat. */
  sent_by: authorSchema.optional(),
  /** The last few messages from `steer`. */
  steers: z.array(z.object({ by: authorSchema, message: z.string(), taken: z.boolean() })).optional(),
  round_id: z.string().optional(),
  read_only: z.enum(['enforced', 'requested']).optional(),
  cancelled_by: z.enum(['boss', 'user']).optional(),
  /** The person has the thread open in the CLI's own screen (`held`), or has had it open since this task. */
  taken_over: z.enum(['held', 'handed_back']).optional(),
  overdue: z.boolean().optional(),
  /** The seat has been silent for ten minutes. Set only on the update with which that silence woke a wait. */
  silent: z.boolean().optional(),
  content_source: z.literal('subagent_data').optional(),
  /** The value in `output`, validated against `output_schema`. */
  data: z.unknown().meta(anyJson).optional(),
  /** `data` did not fit in the reply. It can be read from the pages of `output`. */
  data_omitted: z.boolean().optional(),
  output: z.string().optional(),
  output_truncated: z.boolean().optional(),
  output_bytes: z.number().optional(),
  next_offset: z.number().optional(),
});
export type Invocation = z.infer<typeof invocationSchema>;
