import * as z from 'zod';
import { idSchema, textSchema } from './arguments.ts';
import { gateTopics, markSchema, teamChangeSchema, type Board, type TeamReply } from './team.ts';

const cwd = z.string().max(4096);
const line = textSchema.max(1000);
const node = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,47}$/u, 'must be up to 48 letters, digits, ".", "-" or "_"');

export const teamArguments = z.strictObject({
  action: z.enum(['propose', 'staff', 'dispatch', 'ask', 'advance', 'board']),
  cwd: cwd.describe('The project.'),
  node: idSchema.optional().describe('A short name, such as login-form.'),
  department: idSchema.optional(),
  title: line.optional(),
  brief: textSchema.max(100_000).optional().describe('The task, question, reasons or your judgement.'),
  acceptance_exit: line.optional().describe('Where the person will see the result.'),
  failure_paths: z.array(line).max(3).optional().describe('1-3 to try.'),
  marks: z.array(markSchema).optional().describe('Required for a new node; may be empty.'),
  purpose: z.enum(['work', 'design', 'feasibility']).optional(),
  from: idSchema.optional().describe('ask: the department that asks.'),
  gate: z.enum(gateTopics).optional().describe('advance: put brief to the person.'),
  card: z.boolean().optional().describe('advance: only post brief as a card.'),
  blind_review: z.boolean().optional().describe('advance: order one.'),
  change: z.enum(['init', 'add', 'retire', 'merge', 'replace']).optional().describe('propose'),
  roles: z.array(idSchema).max(20).optional(),
  session_mode: z.enum(['auto', 'manual']).optional().describe('Ask the person.'),
  into: idSchema.optional(),
});

const once = { request_id: idSchema };

export const teamRequests = {
  team: teamArguments.extend({ ...once, node: node.optional(), max_bytes: z.number().min(2000).optional() }),
  /** Every team that the supervisor knows, and the one at `cwd`. With `watch`, `team` notifications follow. */
  teams: z.strictObject({ cwd: cwd.optional(), watch: z.boolean().optional() }),
  /** Only the person. `id` is a gate's, or with `cwd` the name of its node. */
  pass_gate: z.strictObject({
    ...once,
    id: idSchema,
    cwd: cwd.optional(),
    decision: z.enum(['approve', 'reject']),
    reason: z.string().max(10_000).optional(),
  }),
  /** Only the person. */
  unmark: z.strictObject({ cwd, node, mark: markSchema }),
  /** Only the person: a change that needs no proposal. */
  change_team: z.strictObject({ cwd, change: teamChangeSchema }),
};

export interface TeamResults {
  team: TeamReply;
  teams: Board[];
  pass_gate: TeamReply;
  unmark: TeamReply;
  change_team: TeamReply;
}

export interface TeamNotifications {
  team: Board;
}
