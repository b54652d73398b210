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
  access: accessSchema.optional().describe('Pass "read" unless it is to edit.'),
  worktree: z.boolean().optional(),
});
export type MemberArguments = z.infer<typeof memberArguments>;

export const roundArguments = z.strictObject({
  prompt: textSchema.optional().describe("The round's task. Without seats, a remark for the record."),
  group_id: idSchema.optional().describe('The meeting to continue.'),
  seats: memberIds.optional().describe('Ids of the members who answer.'),
  order: orderSchema
    .optional()
    .describe('"parallel" (default): nobody sees this round\'s answers. "serial": each sees those before it.'),
  instructions: z.record(memberName, textSchema).optional().describe('{member id: text that only it gets}.'),
  forward: z.array(idSchema).max(limits.forwards).optional().describe('message_ids to enter before the task.'),
  images: startArguments.shape.images,
  title: z.string().max(1000).optional().describe('New meeting.'),
  members: z
    .array(memberArguments)
    .min(2)
    .max(limits.members)
    .optional()
    .describe("New meeting. Default: the person's meeting_members."),
  cwd: cwd.describe("New meeting: members' absolute folder."),
  review: z.boolean().optional().describe('New meeting: answers wait for decide_answers.'),
  isolated: z.boolean().optional().describe('New meeting: empty folders and no tools. Only on request.'),
  retry_seats: memberIds
    .min(1)
    .optional()
    .describe('With group_id alone: rerun failed or blocked members of the running parallel round.'),
  manager_model: idSchema.optional(),
  wait: z.boolean().optional().describe('Also wait once.'),
});

export const mostRounds = 10;

/** What the control room or a command adds to a request for a round. A boss holds its rounds one by one, so no tool has these. */
export const agendaArguments = z.object({
  /** How many rounds to hold in all. The supervisor starts each when the one before it has finished. */
  rounds: z.number().int().min(1).max(mostRounds).optional(),
  /** The round's answer is the meeting's summary. */
  summary: z.boolean().optional(),
  /** The images that a later request will bring. They are only checked, so that no meeting is opened in vain. */
  coming_images: startArguments.shape.images,
});

export const decideArguments = z.strictObject({
  round_id: idSchema,
  decisions: z.record(memberName, z.enum(['publish', 'private'])).describe('By member id.'),
});

/** Each is named for its provider. One that sits twice gets a number. */
export function membersFor(providers: string[]): MemberArguments[] {
  return providers.map((provider, index) => {
    const earlier = providers.slice(0, index).filter((each) => each === provider).length;
    return { id: `${provider.slice(0, 28)}${earlier > 0 ? `-${earlier + 1}` : ''}`, provider, access: 'read' };
  });
}
