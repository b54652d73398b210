import * as z from 'zod';
import { idSchema, textSchema } from './arguments.ts';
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
  cwd: projectFolder.meta({ description: "The absolute path of the project's folder.", hint: 'The project.' }),
  node: idSchema.optional().meta({
    description: 'A short name for the piece of work, such as `login-form`.',
    hint: 'A short name, such as login-form.',
  }),
  department: idSchema.optional(),
  title: line.optional(),
  brief: textSchema.max(100_000).optional().meta({
    description: "The task, the question, the reasons for a proposal or the boss's judgement, depending on the action.",
    hint: 'The task, question, reasons or your judgement.',
  }),
  acceptance_exit: line.optional().meta({
    description: 'With `dispatch`: where you will see the result.',
    hint: 'Where the person will see the result.',
  }),
  failure_paths: z.array(line).max(3).optional().meta({
    description: 'With `dispatch`: one to three ways in which the work could fail, to be tried.',
    hint: '1-3 ways to fail, to be tried.',
  }),
  marks: z.array(markSchema).optional().meta({
    description: 'The marks that choose the gates and audits. A new node needs this list, which may be empty.',
    hint: 'Required for a new node; may be empty.',
  }),
  purpose: z.enum(['work', 'design', 'feasibility']).optional(),
  auto_advance: z.boolean().optional().meta({
    description: 'With `dispatch`: the audits and the release card follow automatically.',
    hint: 'dispatch: audits and the release card follow automatically.',
  }),
  from: idSchema
    .optional()
    .meta({ description: 'With `ask`: the department that asks.', hint: 'ask: the department that asks.' }),
  gate: z
    .enum([...gateTopics, 'drop', 'postpone'])
    .optional()
    .meta({
      description: 'With `advance`: open this gate, and ask you to decide on `brief`.',
      hint: 'advance: ask the person to decide on brief.',
    }),
  card: z.boolean().optional().meta({
    description: 'With `advance`: only show `brief` to you as a card.',
    hint: 'advance: only show brief as a card.',
  }),
  blind_review: z
    .boolean()
    .optional()
    .meta({ description: 'With `advance`: order a blind review.', hint: 'With advance.' }),
  change: z
    .enum(['init', 'add', 'retire', 'merge', 'replace'])
    .optional()
    .meta({ description: 'With `propose`: the change to make to the team.', hint: 'With propose.' }),
  roles: z.array(idSchema).max(20).optional(),
  session_mode: z.enum(['auto', 'manual']).optional().meta({
    description: 'With `propose`: `auto` if seatmux opens the seats, or `manual` if you open the windows.',
    hint: 'Ask the person.',
  }),
  into: idSchema.optional(),
});

export interface TeamNotifications {
  team: Board;
}
