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
  cwd: projectFolder.describe('The project.'),
  node: idSchema.optional().describe('A short name, such as login-form.'),
  department: idSchema.optional(),
  title: line.optional(),
  brief: textSchema.max(100_000).optional().describe('The task, question, reasons or your judgement.'),
  acceptance_exit: line.optional().describe('Where the person will see the result.'),
  failure_paths: z.array(line).max(3).optional().describe('1-3 to try.'),
  marks: z.array(markSchema).optional().describe('Required for a new node; may be empty.'),
  purpose: z.enum(['work', 'design', 'feasibility']).optional(),
  auto_advance: z.boolean().optional().describe('dispatch: audits and the release card follow by themselves.'),
  from: idSchema.optional().describe('ask: the department that asks.'),
  gate: z
    .enum([...gateTopics, 'drop', 'postpone'])
    .optional()
    .describe('advance: put brief to the person.'),
  card: z.boolean().optional().describe('advance: only post brief as a card.'),
  blind_review: z.boolean().optional().describe('advance: order one.'),
  change: z.enum(['init', 'add', 'retire', 'merge', 'replace']).optional().describe('propose'),
  roles: z.array(idSchema).max(20).optional(),
  session_mode: z.enum(['auto', 'manual']).optional().describe('Ask the person.'),
  into: idSchema.optional(),
});

export interface TeamNotifications {
  team: Board;
}
