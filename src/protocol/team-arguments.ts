import * as z from 'zod';
import { help, idSchema, textSchema } from './arguments.ts';
import { gateTopics, markSchema, type Board } from './team.ts';

export const projectFolder = z.string().max(4096);
const line = textSchema.max(1000);
export const nodeName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,47}$/u, 'must be up to 48 letters, digits, ".", "-" or "_"');

export const teamArguments = z.strictObject({
  action: z.enum(['propose', 'staff', 'dispatch', 'ask', 'advance', 'board']),
  cwd: projectFolder.meta(help("The absolute path of the project's folder.", 'The project.')),
  node: idSchema
    .optional()
    .meta(help('A short name for the piece of work, such as `login-form`.', 'A short name, such as login-form.')),
  department: idSchema.optional(),
  title: line.optional(),
  brief: textSchema
    .max(100_000)
    .optional()
    .meta(
      help(
        "The task, the question, the reasons for a proposal or the boss's judgement, depending on the action.",
        'The task, question, reasons or your judgement.',
      ),
    ),
  acceptance_exit: line
    .optional()
    .meta(help('With `dispatch`: where you will see the result.', 'Where the person will see the result.')),
  failure_paths: z
    .array(line)
    .max(3)
    .optional()
    .meta(
      help(
        'With `dispatch`: one to three ways in which the work could fail, to be tried.',
        '1-3 ways to fail, to be tried.',
      ),
    ),
  marks: z
    .array(markSchema)
    .optional()
    .meta(
      help(
        'The marks that choose the gates and audits. A new node needs this list, which may be empty.',
        'Required for a new node; may be empty.',
      ),
    ),
  purpose: z.enum(['work', 'design', 'feasibility']).optional(),
  auto_advance: z
    .boolean()
    .optional()
    .meta(
      help(
        'With `dispatch`: the audits and the release card follow automatically.',
        'dispatch: audits and the release card follow automatically.',
      ),
    ),
  from: idSchema.optional().meta(help('With `ask`: the department that asks.', 'ask: the department that asks.')),
  gate: z
    .enum([...gateTopics, 'drop', 'postpone'])
    .optional()
    .meta(
      help(
        'With `advance`: open this gate, and ask you to decide on `brief`.',
        'advance: ask the person to decide on brief.',
      ),
    ),
  card: z
    .boolean()
    .optional()
    .meta(help('With `advance`: only show `brief` to you as a card.', 'advance: only show brief as a card.')),
  blind_review: z.boolean().optional().meta(help('With `advance`: order a blind review.', 'With advance.')),
  change: z
    .enum(['init', 'add', 'retire', 'merge', 'replace'])
    .optional()
    .meta(help('With `propose`: the change to make to the team.', 'With propose.')),
  roles: z.array(idSchema).max(20).optional(),
  session_mode: z
    .enum(['auto', 'manual'])
    .optional()
    .meta(
      help(
        'With `propose`: `auto` if seatmux opens the seats, or `manual` if you open the windows.',
        'Ask the person.',
      ),
    ),
  into: idSchema.optional(),
});

export interface TeamNotifications {
  team: Board;
}
