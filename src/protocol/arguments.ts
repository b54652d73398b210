// The arguments of the MCP tools.
import * as z from 'zod';
import { limits } from './limits.ts';
import { answersSchema } from './prompt.ts';
import { accessSchema } from './task.ts';

/**
 * `description` is an argument's row in docs/tools.md. `hint` is all that a boss's model reads about it. Every request
 * of every chat carries the hints, so leave one out where the argument's name and type say enough.
 */
export const help = (description: string, hint?: string): z.GlobalMeta => ({ description, hint });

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
  after: z
    .array(idSchema)
    .max(limits.forwards)
    .optional()
    .meta(
      help(
        'Ids of tasks or rounds that must finish successfully first. The seat gets their answers. `session_id` may name one of those tasks.',
        'Task ids that must pass first. The seat gets their answers.',
      ),
    ),
  review: memberName
    .optional()
    .meta(
      help(
        'A provider or post that reviews the work after `check`, and must pass it.',
        'Provider or post that must pass the work.',
      ),
    ),
  attempts: attemptsSchema
    .optional()
    .meta(
      help(
        'How many tries the seat gets. Above 1, a failed check, review or landing goes back to the seat to fix.',
        'Above 1, the seat fixes a failed check, review or landing.',
      ),
    ),
  land: z
    .boolean()
    .optional()
    .meta(
      help('With `worktree`: merge the work into its base branch if it passes.', 'Merge the worktree if it passes.'),
    ),
  best_of: z
    .array(memberName)
    .min(2)
    .max(limits.candidates)
    .optional()
    .meta(
      help(
        'Providers or posts, in place of `provider`. Each tries the task in its own worktree.',
        'Providers that each try it.',
      ),
    ),
  keep_going: z
    .boolean()
    .optional()
    .meta(help('Resume automatically after a crash or a rate limit.', 'Resume after a crash or rate limit.')),
  fallback: z
    .array(memberName)
    .max(limits.candidates)
    .optional()
    .meta(
      help(
        'Providers or posts that take over, in order, after a rate limit or a login or billing error.',
        'Providers that take over if blocked.',
      ),
    ),
  timeout_seconds: z.number().positive().optional().meta(help('Cancel the task after this many seconds.')),
  max_cost_usd: z.number().positive().optional().meta(help('Cancel the task once it has cost this many dollars.')),
  max_tokens: z.number().int().positive().optional().meta(help('Cancel the task once it has used this many tokens.')),
});
export type PipelineArguments = z.infer<typeof pipelineArguments>;

export const startArguments = z.strictObject({
  prompt: textSchema.meta(
    help(
      "The brief. The seat cannot see the boss's chat, so give the goal, the scope, how the work will be accepted, and absolute paths.",
      'The seat cannot see your chat. Give the goal, scope, acceptance and absolute paths.',
    ),
  ),
  provider: idSchema
    .optional()
    .meta(
      help(
        'The CLI to run: `claude`, `codex` or another from `list_members`.',
        'claude, codex or another from list_members.',
      ),
    ),
  cwd: z
    .string()
    .max(4096)
    .optional()
    .meta(help('The absolute path of the folder in which a new seat works.', 'Absolute path.')),
  machine: idSchema
    .trim()
    .toLowerCase()
    .optional()
    .meta(help('A machine from `list_members`. `cwd` is then a folder on that machine.', 'From list_members.')),
  session_id: wordSchema
    .overwrite((id) => (z.guid().safeParse(id).success ? id.toLowerCase() : id))
    .optional()
    .meta(
      help(
        'Continue this thread. It keeps its `provider`, model, `cwd`, `role` and `seat`, but not its `access`.',
        'Continue this thread. Pass access again.',
      ),
    ),
  fork: z
    .boolean()
    .optional()
    .meta(help('With `session_id`: open a new seat on a copy of that thread.', 'Use a copy of that thread.')),
  provider_options: z
    .looseObject({ model: wordSchema.optional(), effort: wordSchema.optional() })
    .optional()
    .meta(
      help(
        '`model`, `effort` and the options of the provider, which `list_members` shows. A boss passes them only if you chose them.',
        'Only if the person chose them.',
      ),
    ),
  conversation_id: idSchema
    .optional()
    .meta(help("This chat's own `conversation_id`, from an earlier reply. It is never needed.")),
  title: z
    .string()
    .max(1000)
    .optional()
    .meta(help("A few words that name the task. The first title also names this chat's work.")),
  role: z
    .string()
    .max(limits.roleCharacters)
    .optional()
    .meta(help('A label for the seat. The name of a post, such as `security-reviewer`, also selects that post.')),
  seat: idSchema
    .optional()
    .meta(help('A post, which supplies the provider, model, effort and access.', 'A post from list_members.')),
  forward: z
    .array(idSchema)
    .max(limits.forwards)
    .optional()
    .meta(
      help(
        'The `message_id`s of successful tasks or of meeting entries, to send with the brief.',
        'message_ids to pass on.',
      ),
    ),
  images: z
    .array(pathSchema)
    .max(limits.images)
    .optional()
    .meta(help('Absolute paths of images to send with the brief.', 'Absolute paths.')),
  output_schema: z
    .record(z.string(), z.unknown(), 'must be a JSON Schema, as an object')
    .optional()
    .meta(
      help(
        'A JSON Schema for the answer. The result then has the validated value in `data`.',
        'JSON Schema of the answer.',
      ),
    ),
  access: accessSchema.optional().meta(help('`read` forbids edits. The default is `write`.', 'Default write.')),
  manager_model: idSchema.optional().meta(help('The model that the boss itself runs on.', 'Your own model.')),
  wait: z
    .boolean()
    .optional()
    .meta(help('Also wait once, and put the reply of `wait` in this reply.', 'Also wait once.')),
  queue: z
    .boolean()
    .optional()
    .meta(help('If all slots are busy, wait for a free one instead of being refused.', 'Wait for a free slot.')),
  worktree: z
    .boolean()
    .optional()
    .meta(help('Work in a new git worktree. Follow-ups run there too.', 'Work in a new git worktree.')),
  base: wordSchema
    .optional()
    .meta(help('With `worktree`: the branch or commit to start from.', 'Git ref for the worktree.')),
  check: argumentSchema
    .optional()
    .meta(
      help(
        "A shell command that must pass in the seat's folder. You may be asked before it runs.",
        'Shell command that must pass.',
      ),
    ),
  expected_seconds: z
    .number()
    .positive()
    .optional()
    .meta(help('After this many seconds the task is marked `overdue`. It keeps running.', 'Only marks it overdue.')),
  ...pipelineArguments.shape,
});

export const waitArguments = z.strictObject({
  ids: z
    .array(idSchema)
    .max(limits.ids)
    .optional()
    .meta(
      help(
        'The `invocation_id`s and `round_id`s to wait for. The default is everything not yet received.',
        'Default: all not yet received.',
      ),
    ),
  wait_seconds: z
    .number()
    .min(0)
    .max(limits.waitSeconds)
    .optional()
    .meta(help('How long to wait at most. The default suits the host.', 'Omit this.')),
  include_output: z
    .boolean()
    .optional()
    .meta(help('`false` leaves the answers out. They still count as received.', 'false: no answers.')),
  seq: z
    .union([z.number(), idSchema.meta(help('Any word.'))])
    .optional()
    .meta(
      help(
        'Any number or word. The reply repeats it, so that a host does not take repeated calls for a loop.',
        'Only echoed.',
      ),
    ),
});

export const answerArguments = z.strictObject({
  invocation_id: idSchema,
  prompt_id: idSchema,
  decision: z
    .enum(['allow', 'deny'])
    .optional()
    .meta(help('The answer to a permission request. `deny` also declines a question.')),
  reason: z.string().max(10_000).optional().meta(help('With `deny`: the reason that the seat is given.')),
  answers: answersSchema
    .optional()
    .meta(
      help(
        "The answer to each question, keyed by the question's text. A multi-select takes a list.",
        '{question text: answer or list}',
      ),
    ),
  wait: z
    .boolean()
    .optional()
    .meta(help('Also wait once, and put the reply of `wait` in this reply.', 'Also wait once.')),
});

export const cancelArguments = z.strictObject({ id: idSchema.meta(help('An `invocation_id` or a `round_id`.')) });

const limit = z.number().int().min(1).max(1000).optional().meta(help('How many to return. The default is 20.'));

export const listArguments = z.strictObject({
  kind: z
    .enum(['task', 'show'])
    .optional()
    .meta(help('`task` lists only conversations of tasks, and `show` only meetings.', 'show means meetings.')),
  limit,
});

export const readArguments = z.strictObject({
  conversation_id: idSchema
    .optional()
    .meta(help("The conversation or meeting to read. The default is this chat's own.")),
  limit,
  since_round: z.number().int().min(0).optional().meta(help('For a meeting: start at this round.')),
  include_private: z
    .boolean()
    .optional()
    .meta(help('For a meeting: include withheld answers and private instructions.')),
  message_id: idSchema
    .optional()
    .meta(help("Read this one text in pages. A `prompt_id` reads an open prompt's whole input.")),
  offset: z.number().int().min(0).optional().meta(help('The `next_offset` of the previous page.')),
});

export const membersArguments = z.strictObject({
  provider: idSchema
    .optional()
    .meta(
      help(
        'List only this provider, with its `provider_options`, models and efforts.',
        'Adds its options, models and efforts.',
      ),
    ),
});

export const clearArguments = z.strictObject({
  provider: idSchema,
  model: idSchema.optional().meta(help('Clear only this model. The default is every model.')),
});

export const steerArguments = z.strictObject({ invocation_id: idSchema, message: textSchema });

export const worktreeArguments = z.strictObject({
  action: z.enum(['list', 'diff', 'land', 'update', 'merge', 'discard', 'keep']),
  invocation_id: idSchema.optional().meta(help('Any task that ran in the worktree.')),
  force: z
    .boolean()
    .optional()
    .meta(
      help(
        'With `discard`: delete unmerged work permanently. With `land`: land work that is unfinished.',
        'Discard unmerged work, or land unfinished work.',
      ),
    ),
  check: argumentSchema
    .optional()
    .meta(help("With `land`: the command to run in place of the project's or the task's check.")),
  message: argumentSchema.optional().meta(help('With `land`: the commit message.')),
  squash: z.boolean().optional().meta(help('With `land`: land the work as one commit.')),
  attempts: attemptsSchema
    .optional()
    .meta(help('With `land`: above 1, a conflict or a failed check goes back to the seat to fix.')),
  offset: z.number().int().min(0).optional().meta(help('With `diff`: the `next_offset` of the previous page.')),
});

export const handoverArguments = z.strictObject({
  release: z
    .boolean()
    .optional()
    .meta(
      help(
        "`true` offers this chat's workspace to another chat. `false` withdraws the offer.",
        "true offers this chat's workspace; false withdraws the offer.",
      ),
    ),
  note: z
    .string()
    .max(4000)
    .optional()
    .meta(
      help(
        'With `release`: the goal, the state and the next steps. It should hold no secrets.',
        'With release: the goal, state and next steps. No secrets.',
      ),
    ),
  title: z.string().max(1000).optional().meta(help('With `release`: a name for the offer.')),
  cwd: z.string().max(1000).optional().meta(help('With `release`: the folder of the work.')),
  workspace_id: idSchema
    .optional()
    .meta(
      help(
        'Claim this workspace. A chat can do so only before it starts any work.',
        'Claim this workspace, before you start any work.',
      ),
    ),
});
