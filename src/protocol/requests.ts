// What travels over the socket. `hello`, `status` and `stop` never change; the others only gain fields.
import * as z from 'zod';
import {
  answerArguments,
  cancelArguments,
  clearArguments,
  handoverArguments,
  idSchema,
  membersArguments,
  listArguments,
  readArguments,
  startArguments,
  steerArguments,
  waitArguments,
  worktreeArguments,
} from './arguments.ts';
import { attentionRequests, type AttentionResults } from './attention-requests.ts';
import { historyBounds, historyRequests, type HistoryResults } from './history-requests.ts';
import { decideArguments, roundArguments } from './meeting-arguments.ts';
import type { OpenPrompt } from './prompt.ts';
import type {
  AnswerReply,
  CancelReply,
  DecideReply,
  HandoverReply,
  ListReply,
  ReadReply,
  RoundReply,
  StartReply,
  WaitReply,
} from './replies.ts';
import type { ClearReply, Cooldown, MembersReply, ProviderCard } from './roster.ts';
import { screenRequests, type ScreenResults } from './screen-requests.ts';
import { seatRequests, type SeatResults } from './seat-requests.ts';
import { tierSchema, type Invocation } from './task.ts';
import { timelineArguments, type Timeline } from './timeline.ts';
import { teamRequests, type TeamResults } from './team-requests.ts';
import type { PruneReply, ReviewReply, WorktreeReply } from './worktree.ts';

const identitySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('boss'), id: z.string(), host: z.string() }),
  z.object({ kind: z.enum(['user', 'script']) }),
]);
export type Identity = z.infer<typeof identitySchema>;

/** Made by the client, so that sending a request again after a reconnect is harmless. */
const once = { request_id: idSchema };
/** The reply's JSON must fit this. Without it nothing is cut. */
const budget = { max_bytes: z.number().min(2000).optional() };

export const requestSchemas = {
  hello: z.object({
    version: z.string(),
    caller: identitySchema,
    pid: z.number().int(),
    env: z.record(z.string(), z.string()),
  }),
  status: z.object({}),
  stop: z.object({ force: z.boolean().optional() }),
  start: startArguments.omit({ wait: true }).extend({
    ...once,
    tier: tierSchema.optional(),
    /** `cwd` was worked out from the caller's own folder, so it means nothing on another machine. */
    cwd_is_local: z.boolean().optional(),
    /** What the client has to say of how it made the brief. They go into the result. */
    warnings: z.array(z.string().max(500)).max(5).optional(),
  }),
  wait: waitArguments.required({ wait_seconds: true }).extend(budget),
  /** Closes a delivery. What was not received goes back to the inbox. */
  acknowledge: z.strictObject({ delivery: idSchema, received: z.boolean() }),
  /** `always` also adds the command to the project that the prompt names in `always_in`. */
  answer: answerArguments.partial({ invocation_id: true }).extend({ ...once, always: z.boolean().optional() }),
  cancel: cancelArguments.extend(budget),
  steer: steerArguments.extend(once),
  round: roundArguments.omit({ wait: true }).extend({ ...once, ...budget }),
  decide: decideArguments,
  timeline: timelineArguments,
  worktree: worktreeArguments.extend(budget),
  /** What a task's seat has changed, in a worktree or not. */
  review: z.strictObject({ invocation_id: idSchema }),
  /** Removes the worktrees that hold nothing unmerged. */
  prune: z.strictObject({
    dry_run: z.boolean().optional(),
    history: historyBounds.optional(),
    worktrees_before: z.number().optional(),
  }),
  handover: handoverArguments.extend(budget),
  list: listArguments.extend(budget),
  read: readArguments.extend(budget),
  members: membersArguments.extend(budget),
  providers: z.strictObject({}),
  /** Runs the CLI to ask it, which can take seconds. */
  provider_version: z.strictObject({ provider: idSchema }),
  cooldowns: z.strictObject({}),
  /** Does nothing, and like all that acts it is refused to a seat's descendant. */
  may_act: z.strictObject({}),
  clear_cooldown: clearArguments.partial(),
  prompts: z.strictObject({}),
  /** Starts `room` notifications, for every task or for those in `only`. */
  watch: z.strictObject({ only: z.array(idSchema).optional() }),
  /** Starts `transcripts` notifications. */
  follow: z.strictObject({ invocation_id: idSchema }),
  unfollow: z.strictObject({ invocation_id: idSchema }),
  ...seatRequests,
  ...screenRequests,
  ...historyRequests,
  ...attentionRequests,
  ...teamRequests,
};

export type Method = keyof typeof requestSchemas;
export type Params<M extends Method> = z.infer<(typeof requestSchemas)[M]>;

/** A reply that holds inbox rows on lease, until the client acknowledges `delivery`. */
export interface Delivered<Reply> {
  reply: Reply;
  delivery?: string;
}

export interface SupervisorStatus {
  supervisor: { pid: number; version: string } | null;
  running: number;
  queued: number;
  prompts: number;
  gates: number;
}

export interface Results extends SeatResults, ScreenResults, HistoryResults, AttentionResults, TeamResults {
  /** `retiring`: it is older than the client and has no live work, so it is making way. */
  hello: { version: string; pid: number; retiring?: boolean };
  status: SupervisorStatus;
  stop: { interrupted: string[] };
  start: StartReply;
  wait: Delivered<WaitReply>;
  acknowledge: null;
  answer: AnswerReply;
  cancel: Delivered<CancelReply>;
  steer: Invocation;
  round: RoundReply;
  decide: DecideReply;
  timeline: Timeline;
  worktree: WorktreeReply;
  review: ReviewReply;
  prune: PruneReply;
  handover: HandoverReply;
  list: ListReply;
  read: ReadReply;
  members: MembersReply;
  providers: ProviderCard[];
  provider_version: { version?: string };
  cooldowns: Cooldown[];
  may_act: null;
  clear_cooldown: ClearReply;
  prompts: OpenPrompt[];
  watch: null;
  follow: null;
  unfollow: null;
}
