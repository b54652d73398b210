// The arguments of the MCP tools. The descriptions are paid for in every chat, so they stay short.
import * as z from 'zod';
import { limits } from './limits.ts';
import { answersSchema } from './prompt.ts';
import { accessSchema } from './task.ts';

export const idSchema = z.string().min(1).max(200);

/** A value that may end up in a CLI's arguments. */
export const wordSchema = idSchema.regex(
  /^[^\s\p{Cc}-][^\p{Cc}]*$/u,
  'must not begin with "-" or hold control characters',
);

export const textSchema = z.string().regex(/\S/, 'must not be empty');

/** A text that goes into a command line. */
const argumentSchema = textSchema.max(10_000).regex(/^[^\0]*$/, 'must not hold a NUL character');

const pathSchema = z
  .string()
  .min(1)
  .max(4096)
  .regex(/^[^\0]*$/, 'must not hold a NUL character');

const memberName = idSchema.trim().toLowerCase();
const attemptsSchema = z.number().int().min(1).max(limits.attempts);

/** Any of these makes a request a pipeline. */
export const pipelineArguments = z.strictObject({
  after: z
    .array(idSchema)
    .max(limits.forwards)
    .optional()
    .describe('Ids that must end well first. It gets their answers. session_id may be one.'),
  review: memberName.optional().describe('Provider or post that must pass the work, after check.'),
  attempts: attemptsSchema.optional().describe('Above 1, its seat fixes a failed check, review or landing.'),
  land: z.boolean().optional().describe('With worktree: land it if it ends well.'),
  best_of: z
    .array(memberName)
    .min(2)
    .max(limits.candidates)
    .optional()
    .describe('In place of provider: each tries in its own worktree.'),
  keep_going: z.boolean().optional().describe('Resume after a crash or rate limit.'),
  fallback: z
    .array(memberName)
    .max(limits.candidates)
    .optional()
    .describe('Providers or posts to take over if blocked.'),
  timeout_seconds: z.number().positive().optional().describe('Cancels it, as do max_cost_usd and max_tokens.'),
  max_cost_usd: z.number().positive().optional(),
  max_tokens: z.number().int().positive().optional(),
});
export type PipelineArguments = z.infer<typeof pipelineArguments>;

export const startArguments = z.strictObject({
  prompt: textSchema.describe('The seat sees none of your chat: give the goal, acceptance, scope and absolute paths.'),
  provider: idSchema.optional().describe('The CLI: claude, codex, gemini or another from list_members.'),
  cwd: z.string().max(4096).optional().describe('Absolute folder, for a new seat.'),
  machine: idSchema.trim().toLowerCase().optional().describe('From list_members. cwd is there.'),
  session_id: wordSchema
    .overwrite((id) => (z.guid().safeParse(id).success ? id.toLowerCase() : id))
    .optional()
    .describe('Continue this thread. provider, model, cwd, role, seat stay; access does not.'),
  fork: z.boolean().optional().describe('With session_id: a new seat on a copy of that thread.'),
  provider_options: z
    .looseObject({ model: wordSchema.optional(), effort: wordSchema.optional() })
    .optional()
    .describe('Only if the person chose them. See list_members with provider.'),
  conversation_id: idSchema.optional().describe('Your own, from an earlier reply.'),
  title: z.string().max(1000).optional().describe("A few words. The first names this chat's work."),
  role: z
    .string()
    .max(limits.roleCharacters)
    .optional()
    .describe('A label. One such as security-reviewer also names that post.'),
  seat: idSchema.optional().describe('A post: it supplies provider, model, effort and access.'),
  forward: z
    .array(idSchema)
    .max(limits.forwards)
    .optional()
    .describe('message_ids of succeeded tasks or meeting entries to pass on.'),
  images: z.array(pathSchema).max(limits.images).optional().describe('Absolute paths.'),
  output_schema: z
    .record(z.string(), z.unknown(), 'must be a JSON Schema, as an object')
    .optional()
    .describe('JSON Schema. The result has validated data.'),
  access: accessSchema.optional().describe('"read" forbids edits. Default "write".'),
  manager_model: idSchema.optional().describe('Your own model.'),
  wait: z.boolean().optional().describe('Also wait once.'),
  queue: z.boolean().optional().describe('Queue if all slots are busy.'),
  worktree: z.boolean().optional().describe('Work in a new git worktree. Follow-ups stay there.'),
  base: wordSchema.optional().describe('With worktree: the ref to start from.'),
  check: argumentSchema.optional().describe('Shell command that must pass in its folder. The person may be asked.'),
  expected_seconds: z.number().positive().optional().describe('Past this it is marked overdue.'),
  ...pipelineArguments.shape,
});

export const waitArguments = z.strictObject({
  ids: z
    .array(idSchema)
    .max(limits.ids)
    .optional()
    .describe('invocation_ids and round_ids. Omit for all not yet received.'),
  wait_seconds: z.number().min(0).max(limits.waitSeconds).optional().describe('Omit: the default suits your host.'),
  include_output: z.boolean().optional().describe('false leaves answers out; they still count as received.'),
  seq: z
    .union([z.number(), idSchema.describe('Any word.')])
    .optional()
    .describe('Echoed, to tell calls apart.'),
});

export const answerArguments = z.strictObject({
  invocation_id: idSchema,
  prompt_id: idSchema,
  decision: z.enum(['allow', 'deny']).optional().describe('For a permission. "deny" also declines a question.'),
  reason: z.string().max(10_000).optional().describe('With deny: what the seat is told.'),
  answers: answersSchema.optional().describe('{question text: answer}. A list for a multi-select.'),
  wait: z.boolean().optional().describe('Also wait once.'),
});

export const cancelArguments = z.strictObject({ id: idSchema.describe('An invocation_id or a round_id.') });

const limit = z.number().int().min(1).max(1000).optional().describe('Default 20.');

export const listArguments = z.strictObject({
  kind: z.enum(['task', 'show']).optional().describe('"show" means meetings.'),
  limit,
});

export const readArguments = z.strictObject({
  conversation_id: idSchema.optional().describe('Default: your own.'),
  limit,
  since_round: z.number().int().min(0).optional().describe('Meetings: from this round on.'),
  include_private: z.boolean().optional().describe('Meetings: also withheld answers and instructions.'),
  message_id: idSchema.optional().describe("Read this text, or an open prompt's whole input, in pages."),
  offset: z.number().int().min(0).optional().describe('The last next_offset.'),
});

export const membersArguments = z.strictObject({
  provider: idSchema.optional().describe('Only this one, with its provider_options, models and efforts.'),
});

export const clearArguments = z.strictObject({
  provider: idSchema,
  model: idSchema.optional().describe('Default: every model.'),
});

export const steerArguments = z.strictObject({ invocation_id: idSchema, message: textSchema });

export const worktreeArguments = z.strictObject({
  action: z.enum(['list', 'diff', 'land', 'update', 'merge', 'discard', 'keep']),
  invocation_id: idSchema.optional().describe('Any task that ran in it.'),
  force: z.boolean().optional().describe('discard unmerged work for good, or land unfinished work.'),
  check: argumentSchema.optional().describe("land: replaces the project's or task's."),
  message: argumentSchema.optional().describe('land: for the commit.'),
  squash: z.boolean().optional(),
  attempts: attemptsSchema.optional().describe('land: above 1, its seat fixes what fails.'),
  offset: z.number().int().min(0).optional().describe('diff: the last next_offset.'),
});

export const handoverArguments = z.strictObject({
  release: z.boolean().optional().describe("true offers this chat's workspace; false withdraws the offer."),
  note: z.string().max(4000).optional().describe('With release: goal, state and next steps. No secrets.'),
  title: z.string().max(1000).optional().describe('With release.'),
  cwd: z.string().max(1000).optional().describe('With release: where the work is.'),
  workspace_id: idSchema.optional().describe('Claim this one, before your own first dispatch.'),
});
