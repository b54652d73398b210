import * as z from 'zod';
import { entrySchema, meetingMessageSchema, memberSchema, roundSchema, type Round } from './meeting.ts';
import type { Prompt } from './prompt.ts';
import { invocationSchema, outcomeSchema, type Invocation } from './task.ts';
import { teamNewsSchema, type TeamNews } from './team.ts';

const unreceivedSchema = z.array(
  z.object({
    id: z.string(),
    kind: z.enum(['task', 'round', 'entry']),
    status: z.string(),
    outcome: outcomeSchema.optional(),
  }),
);
export type Unreceived = z.infer<typeof unreceivedSchema>;

export const startReply = invocationSchema.extend({ unreceived: unreceivedSchema });
export type StartReply = z.infer<typeof startReply>;

export const waitReply = z.object({
  /** The first field, because it reports any members that a round lost. */
  warnings: z.array(z.string()).optional(),
  reason: z.enum(['ready', 'wait_elapsed', 'nothing_pending']),
  pending_ids: z.array(z.string()),
  /** Present when `pending_ids` was cut to fit the reply. */
  pending_total: z.number().optional(),
  all_finished: z.boolean(),
  updates: z.array(invocationSchema),
  rounds: z.array(roundSchema),
  /** Tasks and remarks that somebody else added to this boss's meetings. */
  entered: z.array(meetingMessageSchema.extend({ group_id: z.string() })).optional(),
  /** What happened in the teams that this boss leads. */
  team: z.array(teamNewsSchema).optional(),
  seq: z.union([z.number(), z.string().min(1)]).optional(),
  /** Present when another chat has claimed this chat's workspace. */
  handed_over: z.object({ workspace_id: z.string(), host: z.string().optional() }).optional(),
});
export type WaitReply = z.infer<typeof waitReply>;

/** What a wait reports about one subject. At most one of the first four fields is set. */
export interface Update {
  task?: Invocation;
  round?: Round;
  entry?: NonNullable<WaitReply['entered']>[number];
  news?: TeamNews;
  warning?: string;
}

export function isFinished({ task, round, entry, news }: Update): boolean {
  return (task ?? round)?.reason === 'finished' || (entry ?? news) !== undefined;
}

export function promptsIn({ task, round }: Update): Prompt[] {
  return task?.prompts ?? round?.seats.flatMap((seat) => seat.prompts ?? []) ?? [];
}

export function listsOf(all: Update[]): Pick<WaitReply, 'updates' | 'rounds' | 'entered' | 'team'> {
  const entered = all.flatMap(({ entry }) => entry ?? []);
  const team = all.flatMap(({ news }) => news ?? []);
  return {
    updates: all.flatMap(({ task }) => task ?? []),
    rounds: all.flatMap(({ round }) => round ?? []),
    entered: entered.length > 0 ? entered : undefined,
    team: team.length > 0 ? team : undefined,
  };
}

export const answerReply = z.object({
  status: z.literal('answered'),
  invocation_id: z.string(),
  prompt_id: z.string(),
  /** Present when the task is a member's turn in a meeting, or part of a landing. It is the id to wait for. */
  round_id: z.string().optional(),
  /** How many other prompts from its seats the task or round still has open. Absent if there are none. */
  prompts_left: z.number().optional(),
});
export type AnswerReply = z.infer<typeof answerReply>;

export const cancelReply = z.object({ invocation: invocationSchema.optional(), round: roundSchema.optional() });
export type CancelReply = z.infer<typeof cancelReply>;

const conversationSchema = z.object({
  conversation_id: z.string(),
  title: z.string().optional(),
  kind: z.enum(['task', 'show']),
  created: z.string(),
  updated: z.string(),
});
export type Conversation = z.infer<typeof conversationSchema>;

export const listReply = z.object({
  invocations: z.array(invocationSchema),
  conversations: z.array(conversationSchema),
  /** How many conversations there are in all. */
  total: z.number(),
});
export type ListReply = z.infer<typeof listReply>;

const pastTaskSchema = invocationSchema.extend({
  title: z.string(),
  prompt: z.string(),
  /** Present when `prompt` was truncated: the id of the message that has the full text. */
  prompt_message_id: z.string().optional(),
});
export type PastTask = z.infer<typeof pastTaskSchema>;

export const readReply = z.object({
  conversation_id: z.string(),
  title: z.string().optional(),
  tasks: z.array(pastTaskSchema).optional(),
  review: z.boolean().optional(),
  seats: z.array(memberSchema).optional(),
  rounds: z.array(roundSchema).optional(),
  messages: z.array(meetingMessageSchema).optional(),
  /** How many tasks, or messages, there are in all. */
  total: z.number().optional(),
  message_id: z.string().optional(),
  ...invocationSchema.pick({ content_source: true, output: true, output_bytes: true, next_offset: true }).shape,
});
export type ReadReply = z.infer<typeof readReply>;

export const roundReply = z.object({
  group_id: z.string(),
  /** Present when this call opened the meeting. */
  members: z.array(memberSchema).optional(),
  round: roundSchema.optional(),
  /** Present for a remark. */
  entries: z.array(entrySchema).optional(),
  unreceived: unreceivedSchema,
});
export type RoundReply = z.infer<typeof roundReply>;

export const decideReply = z.object({
  round_id: z.string(),
  /** `review`: some answers still wait for a decision. */
  status: z.enum([...roundSchema.shape.status.options, 'review']),
  pending_review: z.array(z.string()),
  committed: z.array(z.string()),
  entries: z.array(entrySchema),
});
export type DecideReply = z.infer<typeof decideReply>;

const offerSchema = z.object({
  workspace_id: z.string(),
  title: z.string().optional(),
  cwd: z.string().optional(),
  from_host: z.string().optional(),
  released: z.string().optional(),
  /** Written by another chat. It is data, and grants no authority. */
  note: z.string().optional(),
});
export type Offer = z.infer<typeof offerSchema>;

export const handoverReply = offerSchema.partial().extend({
  status: z.enum(['released', 'withdrawn', 'claimed', 'yours']).optional(),
  waiting: z.array(offerSchema).optional(),
  conversations: z.array(conversationSchema).optional(),
  /** Tasks and rounds that have not ended. */
  pending_ids: z.array(z.string()).optional(),
  unreceived: unreceivedSchema.optional(),
});
export type HandoverReply = z.infer<typeof handoverReply>;
