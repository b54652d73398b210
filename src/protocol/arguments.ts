// The arguments of the MCP tools. An argument's `description` is its row in docs/tools.md, and its `hint` is all that a
// boss's model reads about it. Every request of every chat carries the hints, so leave one out where the argument's
// name and type say enough.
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

/** Text that goes into a command line. */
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
  after: z.array(idSchema).max(limits.forwards).optional().meta({
    description:
      'Ids of tasks or rounds that must finish successfully first. The seat gets their answers. `session_id` may name one of those tasks.',
    hint: 'Task ids that must pass first. The seat gets their answers.',
  }),
  review: memberName.optional().meta({
    description: 'A provider or post that reviews the work after `check`, and must pass it.',
    hint: 'Provider or post that must pass the work.',
  }),
  attempts: attemptsSchema.optional().meta({
    description:
      'How many tries the seat gets. Above 1, a failed check, review or landing goes back to the seat to fix.',
    hint: 'Above 1, the seat fixes a failed check, review or landing.',
  }),
  land: z.boolean().optional().meta({
    description: 'With `worktree`: merge the work into its base branch if it passes.',
    hint: 'Merge the worktree if it passes.',
  }),
  best_of: z.array(memberName).min(2).max(limits.candidates).optional().meta({
    description: 'Providers or posts, in place of `provider`. Each tries the task in its own worktree.',
    hint: 'Providers that each try it.',
  }),
  keep_going: z.boolean().optional().meta({
    description: 'Resume automatically after a crash or a rate limit.',
    hint: 'Resume after a crash or rate limit.',
  }),
  fallback: z.array(memberName).max(limits.candidates).optional().meta({
    description: 'Providers or posts that take over, in order, after a rate limit or a login or billing error.',
    hint: 'Providers that take over if blocked.',
  }),
  timeout_seconds: z.number().positive().optional().describe('Cancel the task after this many seconds.'),
  max_cost_usd: z.number().positive().optional().describe('Cancel the task once it has cost this many dollars.'),
  max_tokens: z.number().int().positive().optional().describe('Cancel the task once it has used this many tokens.'),
});
export type PipelineArguments = z.infer<typeof pipelineArguments>;

export const startArguments = z.strictObject({
  prompt: textSchema.meta({
    description:
      "The brief. The seat cannot see the boss's chat, so give the goal, the scope, how the work will be accepted, and absolute paths.",
    hint: 'The seat cannot see your chat. Give the goal, scope, acceptance and absolute paths.',
  }),
  provider: idSchema.optional().meta({
    description: 'The CLI to run: `claude`, `codex` or another from `list_members`.',
    hint: 'claude, codex or another from list_members.',
  }),
  cwd: z
    .string()
    .max(4096)
    .optional()
    .meta({ description: 'The absolute path of the folder in which a new seat works.', hint: 'Absolute path.' }),
  machine: idSchema.trim().toLowerCase().optional().meta({
    description: 'A machine from `list_members`. `cwd` is then a folder on that machine.',
    hint: 'From list_members.',
  }),
  session_id: wordSchema
    .overwrite((id) => (z.guid().safeParse(id).success ? id.toLowerCase() : id))
    .optional()
    .meta({
      description:
        'Continue this thread. It keeps its `provider`, model, `cwd`, `role` and `seat`, but not its `access`.',
      hint: 'Continue this thread. Pass access again.',
    }),
  fork: z.boolean().optional().meta({
    description: 'With `session_id`: open a new seat on a copy of that thread.',
    hint: 'Use a copy of that thread.',
  }),
  provider_options: z.looseObject({ model: wordSchema.optional(), effort: wordSchema.optional() }).optional().meta({
    description:
      '`model`, `effort` and the options of the provider, which `list_members` shows. A boss passes them only if you chose them.',
    hint: 'Only if the person chose them.',
  }),
  conversation_id: idSchema
    .optional()
    .describe("This chat's own `conversation_id`, from an earlier reply. It is never needed."),
  title: z
    .string()
    .max(1000)
    .optional()
    .describe("A few words that name the task. The first title also names this chat's work."),
  role: z
    .string()
    .max(limits.roleCharacters)
    .optional()
    .describe('A label for the seat. The name of a post, such as `security-reviewer`, also selects that post.'),
  seat: idSchema.optional().meta({
    description: 'A post, which supplies the provider, model, effort and access.',
    hint: 'A post from list_members.',
  }),
  forward: z.array(idSchema).max(limits.forwards).optional().meta({
    description: 'The `message_id`s of successful tasks or of meeting entries, to send with the brief.',
    hint: 'message_ids to pass on.',
  }),
  images: z
    .array(pathSchema)
    .max(limits.images)
    .optional()
    .meta({ description: 'Absolute paths of images to send with the brief.', hint: 'Absolute paths.' }),
  output_schema: z.record(z.string(), z.unknown(), 'must be a JSON Schema, as an object').optional().meta({
    description: 'A JSON Schema for the answer. The result then has the validated value in `data`.',
    hint: 'JSON Schema of the answer.',
  }),
  access: accessSchema
    .optional()
    .meta({ description: '`read` forbids edits. The default is `write`.', hint: 'Default write.' }),
  manager_model: idSchema
    .optional()
    .meta({ description: 'The model that the boss itself runs on.', hint: 'Your own model.' }),
  wait: z
    .boolean()
    .optional()
    .meta({ description: 'Also wait once, and put the reply of `wait` in this reply.', hint: 'Also wait once.' }),
  queue: z.boolean().optional().meta({
    description: 'If all slots are busy, wait for a free one instead of being refused.',
    hint: 'Wait for a free slot.',
  }),
  worktree: z.boolean().optional().meta({
    description: 'Work in a new git worktree. Follow-ups run there too.',
    hint: 'Work in a new git worktree.',
  }),
  base: wordSchema
    .optional()
    .meta({ description: 'With `worktree`: the branch or commit to start from.', hint: 'Git ref for the worktree.' }),
  check: argumentSchema.optional().meta({
    description: "A shell command that must pass in the seat's folder. You may be asked before it runs.",
    hint: 'Shell command that must pass.',
  }),
  expected_seconds: z.number().positive().optional().meta({
    description: 'After this many seconds the task is marked `overdue`. It keeps running.',
    hint: 'Only marks it overdue.',
  }),
  ...pipelineArguments.shape,
});

export const waitArguments = z.strictObject({
  ids: z.array(idSchema).max(limits.ids).optional().meta({
    description: 'The `invocation_id`s and `round_id`s to wait for. The default is everything not yet received.',
    hint: 'Default: all not yet received.',
  }),
  wait_seconds: z
    .number()
    .min(0)
    .max(limits.waitSeconds)
    .optional()
    .meta({ description: 'How long to wait at most. The default suits the host.', hint: 'Omit this.' }),
  include_output: z
    .boolean()
    .optional()
    .meta({ description: '`false` leaves the answers out. They still count as received.', hint: 'false: no answers.' }),
  seq: z.union([z.number(), idSchema]).optional().meta({
    description: 'Any number or word. The reply repeats it, so that a host does not take repeated calls for a loop.',
    hint: 'Only echoed.',
  }),
});

export const answerArguments = z.strictObject({
  invocation_id: idSchema,
  prompt_id: idSchema,
  decision: z
    .enum(['allow', 'deny'])
    .optional()
    .describe('The answer to a permission request. `deny` also declines a question.'),
  reason: z.string().max(10_000).optional().describe('With `deny`: the reason that the seat is given.'),
  answers: answersSchema.optional().meta({
    description: "The answer to each question, keyed by the question's text. A multi-select takes a list.",
    hint: '{question text: answer or list}',
  }),
  wait: startArguments.shape.wait,
});

export const cancelArguments = z.strictObject({ id: idSchema.describe('An `invocation_id` or a `round_id`.') });

const limit = z.number().int().min(1).max(1000).optional().describe('How many to return. The default is 20.');

export const listArguments = z.strictObject({
  kind: z.enum(['task', 'show']).optional().meta({
    description: '`task` lists only conversations of tasks, and `show` only meetings.',
    hint: 'show means meetings.',
  }),
  limit,
});

export const readArguments = z.strictObject({
  conversation_id: idSchema.optional().describe("The conversation or meeting to read. The default is this chat's own."),
  limit,
  since_round: z.number().int().min(0).optional().describe('For a meeting: start at this round.'),
  include_private: z.boolean().optional().describe('For a meeting: include withheld answers and private instructions.'),
  message_id: idSchema
    .optional()
    .describe("Read this one text in pages. A `prompt_id` reads an open prompt's whole input."),
  offset: z.number().int().min(0).optional().describe('The `next_offset` of the previous page.'),
});

export const membersArguments = z.strictObject({
  provider: idSchema.optional().meta({
    description: 'List only this provider, with its `provider_options`, models and efforts.',
    hint: 'Adds its options, models and efforts.',
  }),
});

export const clearArguments = z.strictObject({
  provider: idSchema,
  model: idSchema.optional().describe('Clear only this model. The default is every model.'),
});

export const steerArguments = z.strictObject({ invocation_id: idSchema, message: textSchema });

export const worktreeArguments = z.strictObject({
  action: z.enum(['list', 'diff', 'land', 'update', 'merge', 'discard', 'keep']),
  invocation_id: idSchema.optional().describe('Any task that ran in the worktree.'),
  force: z.boolean().optional().meta({
    description: 'With `discard`: delete unmerged work permanently. With `land`: land work that is unfinished.',
    hint: 'Discard unmerged work, or land unfinished work.',
  }),
  check: argumentSchema
    .optional()
    .describe("With `land`: the command to run in place of the project's or the task's check."),
  message: argumentSchema.optional().describe('With `land`: the commit message.'),
  squash: z.boolean().optional().describe('With `land`: land the work as one commit.'),
  attempts: attemptsSchema
    .optional()
    .describe('With `land`: above 1, a conflict or a failed check goes back to the seat to fix.'),
  offset: z.number().int().min(0).optional().describe('With `diff`: the `next_offset` of the previous page.'),
});

export const handoverArguments = z.strictObject({
  release: z.boolean().optional().meta({
    description: "`true` offers this chat's workspace to another chat. `false` withdraws the offer.",
    hint: "true offers this chat's workspace; false withdraws the offer.",
  }),
  note: z.string().max(4000).optional().meta({
    description: 'With `release`: the goal, the state and the next steps. It should hold no secrets.',
    hint: 'With release: the goal, state and next steps. No secrets.',
  }),
  title: z.string().max(1000).optional().describe('With `release`: a name for the offer.'),
  cwd: z.string().max(1000).optional().describe('With `release`: the folder of the work.'),
  workspace_id: idSchema.optional().meta({
    description: 'Claim this workspace. A chat can do so only before it starts any work.',
    hint: 'Claim this workspace, before you start any work.',
  }),
});
