// The arguments of the meeting tools.
import * as z from 'zod';
import { idSchema, startArguments, textSchema } from './arguments.ts';
import { limits } from './limits.ts';
import { orderSchema } from './meeting.ts';
import { accessSchema } from './task.ts';

const memberId = z
  .string()
  .toLowerCase()
  .regex(/^[a-z][a-z0-9_-]{0,31}$/, 'must be a letter, then up to 31 of a-z, 0-9, "-" and "_"');
const memberName = idSchema.toLowerCase();
const memberIds = z.array(memberName).max(limits.members);
const cwd = z.string().max(4096).optional();

const memberArguments = z.strictObject({
  id: memberId,
  provider: idSchema,
  provider_options: startArguments.shape.provider_options.unwrap().optional(),
  cwd,
  machine: startArguments.shape.machine.unwrap().optional(),
  role: z.string().max(limits.roleCharacters).optional(),
  access: accessSchema
    .optional()
    .meta({ description: 'Whether the member may edit files.', hint: 'Pass read unless the member must edit.' }),
  worktree: z.boolean().optional(),
});
export type MemberArguments = z.infer<typeof memberArguments>;

export const roundArguments = z.strictObject({
  prompt: textSchema.optional().meta({
    description: "The round's task. Without `seats`, it is only a remark for the record.",
    hint: "The round's task. Without seats, a remark for the record.",
  }),
  group_id: idSchema.optional().describe('The meeting to continue.'),
  seats: memberIds
    .optional()
    .meta({ description: 'The ids of the members who answer in this round.', hint: 'Ids of the members who answer.' }),
  order: orderSchema.optional().meta({
    description:
      "With `parallel`, the default, no member sees this round's other answers. With `serial`, each sees the answers before its own.",
    hint: "parallel (default): members do not see each other's answers. serial: each sees the earlier ones.",
  }),
  instructions: z.record(memberName, textSchema).optional().meta({
    description: 'Text that only one member gets, keyed by member id.',
    hint: '{member id: text that only that member gets}',
  }),
  forward: z.array(idSchema).max(limits.forwards).optional().meta({
    description: 'The `message_id`s to add to the record before the task.',
    hint: 'message_ids to add to the record.',
  }),
  images: startArguments.shape.images,
  title: z.string().max(1000).optional().describe('For a new meeting: its name.'),
  members: z.array(memberArguments).min(2).max(limits.members).optional().meta({
    description:
      'For a new meeting: its members, each with `id` and `provider`. The default is the setting `meeting_members`.',
    hint: "New meeting. Default: the person's meeting_members.",
  }),
  cwd: cwd.meta({
    description: "For a new meeting: the absolute path of the members' folder.",
    hint: 'Absolute path.',
  }),
  review: z.boolean().optional().meta({
    description: 'For a new meeting: each answer waits for `decide_answers` before it joins the record.',
    hint: 'New meeting: answers wait for decide_answers.',
  }),
  isolated: z.boolean().optional().meta({
    description: 'For a new meeting: give the members empty folders and no tools.',
    hint: 'New meeting: empty folders and no tools. Only on request.',
  }),
  retry_seats: memberIds.min(1).optional().meta({
    description: 'With only `group_id`: run these failed or blocked members of the running parallel round again.',
    hint: 'With only group_id: rerun failed or blocked members of the running parallel round.',
  }),
  manager_model: startArguments.shape.manager_model,
  wait: startArguments.shape.wait,
});

export const mostRounds = 10;

/**
 * Extra fields that the control room or a command adds to a request for a round. No MCP tool has them, because a boss
 * starts each round itself.
 */
export const agendaArguments = z.object({
  /** The total number of rounds. The supervisor starts each round when the previous one has finished. */
  rounds: z.number().int().min(1).max(mostRounds).optional(),
  /** The round's answer is the meeting's summary. */
  summary: z.boolean().optional(),
  /**
   * The images that a later request will send. They are only validated now, so that a bad image stops the meeting from
   * opening.
   */
  coming_images: startArguments.shape.images,
});

export const decideArguments = z.strictObject({
  round_id: idSchema,
  decisions: z
    .record(memberName, z.enum(['publish', 'private']))
    .meta({ description: '`publish` or `private`, keyed by member id.', hint: 'By member id.' }),
});

/** Names each member after its provider. A provider's later members get a number, as in `codex-2`. */
export function membersFor(providers: string[]): MemberArguments[] {
  return providers.map((provider, index) => {
    const earlier = providers.slice(0, index).filter((each) => each === provider).length;
    return { id: `${provider.slice(0, 28)}${earlier > 0 ? `-${earlier + 1}` : ''}`, provider, access: 'read' };
  });
}
