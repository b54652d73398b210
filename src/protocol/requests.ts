// The requests that travel over the socket. `hello`, `status` and `stop` never change; the others only gain fields.
import * as z from 'zod';
import type { Allowed } from './alert.ts';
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
import type { EventPage } from './events.ts';
import { historyBounds, type Preview, type SearchReply, type TaskDetails } from './history.ts';
import type { Minutes } from './meeting.ts';
import { agendaArguments, decideArguments, roundArguments } from './meeting-arguments.ts';
import type { ModelList } from './models.ts';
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
import type { InboxState, MeetingCard, TaskCard } from './room.ts';
import type { ClearReply, Cooldown, MembersReply, ProviderCard } from './roster.ts';
import { inputSchema, sizeSchema, type ScreenCard } from './screen.ts';
import { usageGroupingSchema, type UsageRow } from './seat.ts';
import type { RuleTrial } from './rules.ts';
import type { SessionsReply } from './sessions.ts';
import { accessSchema, tierSchema, type Invocation } from './task.ts';
import { markSchema, shelvings, teamChangeSchema, type Board, type TeamReply } from './team.ts';
import { nodeName, projectFolder, teamArguments } from './team-arguments.ts';
import { timelineArguments, type Timeline } from './timeline.ts';
import type { PruneReply, PushReply, ReviewReply, WorktreeReply } from './worktree.ts';

export const identitySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('boss'), id: z.string(), host: z.string() }),
  z.object({ kind: z.enum(['user', 'script']) }),
]);
export type Identity = z.infer<typeof identitySchema>;

/** The client generates this id, so that it is safe to resend the request after a reconnect. */
const once = { request_id: idSchema };
/** The maximum size of the reply's JSON. Without it, nothing is truncated. */
const budget = { max_bytes: z.number().min(2000).optional() };
/** Names a task, or the seat that it ran on. */
const task = { invocation_id: idSchema };
const nothing = z.strictObject({});

/**
 * Who may make a request. The supervisor takes the caller from the connection, never from an argument.
 * - `seat`: anybody, even a process that descends from a seat.
 * - `client`: a boss, a script or the person.
 * - `person`: only the person.
 */
export type Who = 'seat' | 'client' | 'person';

class Request<Schema extends z.ZodType, Reply = void> {
  declare readonly result: Reply;

  constructor(
    readonly who: Who,
    readonly params: Schema,
  ) {}

  gives<Given>(): Request<Schema, Given> {
    return new Request(this.who, this.params);
  }
}

const request = <Schema extends z.ZodType>(who: Who, params: Schema): Request<Schema> => new Request(who, params);

/** Every request. Its handler is in `daemon/handlers.ts`. */
export const requests = {
  /** `retiring`: the supervisor is older than the client and has no live work, so it is exiting to be replaced. */
  hello: request(
    'seat',
    z.object({
      version: z.string(),
      caller: identitySchema,
      pid: z.number().int(),
      env: z.record(z.string(), z.string()),
    }),
  ).gives<{ version: string; pid: number; retiring?: boolean }>(),
  status: request('seat', z.object({})).gives<SupervisorStatus>(),
  stop: request('client', z.object({ force: z.boolean().optional() })).gives<{ interrupted: string[] }>(),
  /** Does nothing. A client that descends from a seat is refused, which is how a client finds that out. */
  may_act: request('client', nothing),

  start: request(
    'client',
    startArguments.omit({ wait: true }).extend({
      ...once,
      tier: tierSchema.optional(),
      /** `cwd` was resolved from the caller's own folder, so it is not valid on another machine. */
      cwd_is_local: z.boolean().optional(),
      /** The client's warnings about how it built the brief. They are added to the result. */
      warnings: z.array(z.string().max(500)).max(5).optional(),
    }),
  ).gives<StartReply>(),
  wait: request('client', waitArguments.required({ wait_seconds: true }).extend(budget)).gives<Delivered<WaitReply>>(),
  /** Completes a delivery. If `received` is false, its rows return to the inbox. */
  acknowledge: request('client', z.strictObject({ delivery: idSchema, received: z.boolean() })),
  /** Starts `inbox` notifications, without marking anything as received. Does not keep an idle supervisor alive. */
  attend: request('client', nothing).gives<InboxState>(),
  prompts: request('seat', nothing).gives<OpenPrompt[]>(),
  /**
   * `always` also allows the exact command or network host in the project that the prompt's `always_in` names.
   * `patterns_for` also allows the prompt's `patterns`, for the rest of the task or in that project.
   */
  answer: request(
    'client',
    answerArguments
      .omit({ wait: true })
      .partial({ invocation_id: true })
      .extend({ ...once, always: z.boolean().optional(), patterns_for: z.enum(['task', 'project']).optional() }),
  ).gives<AnswerReply>(),
  try_rules: request(
    'seat',
    z.strictObject({ command: z.string(), cwd: z.string(), tier: tierSchema.optional(), access: accessSchema }),
  ).gives<RuleTrial>(),
  cancel: request('client', cancelArguments.extend(budget)).gives<Delivered<CancelReply>>(),
  /** Returns the ids of the tasks, rounds, landings and pipelines that were cancelled. */
  cancel_all: request('client', nothing).gives<{ cancelled: string[] }>(),
  steer: request('client', steerArguments.extend(once)).gives<Invocation>(),
  handover: request('client', handoverArguments.extend(budget)).gives<HandoverReply>(),

  round: request(
    'client',
    roundArguments.omit({ wait: true }).extend({ ...agendaArguments.shape, ...once, ...budget }),
  ).gives<RoundReply>(),
  decide: request('client', decideArguments).gives<DecideReply>(),
  timeline: request('client', timelineArguments).gives<Timeline>(),

  worktree: request(
    'client',
    // `unchecked` lets the person land work although its check failed.
    worktreeArguments.extend({ ...budget, request_id: idSchema.optional(), unchecked: z.boolean().optional() }),
  ).gives<WorktreeReply>(),
  push: request('person', z.strictObject(task)).gives<PushReply>(),
  /** What a task's seat has changed, in a worktree or not. */
  review: request('client', z.strictObject(task)).gives<ReviewReply>(),
  /** Removes the worktrees that have nothing unmerged, and old history. */
  prune: request(
    'client',
    z.strictObject({
      dry_run: z.boolean().optional(),
      history: historyBounds.optional(),
      worktrees_before: z.number().optional(),
    }),
  ).gives<PruneReply>(),

  members: request('seat', membersArguments.extend(budget)).gives<MembersReply>(),
  providers: request('client', nothing).gives<ProviderCard[]>(),
  /** Runs the CLI to get its version, which can take seconds. */
  provider_version: request('client', z.strictObject({ provider: idSchema })).gives<{ version?: string }>(),
  /** A folder's threads that began outside seatmux. It may run each CLI, which can take seconds. */
  sessions: request(
    'client',
    z.strictObject({ provider: idSchema.optional(), cwd: z.string(), limit: z.int().min(1).max(1000) }),
  ).gives<SessionsReply>(),
  /** May run the CLI, which can take seconds. Refused if the CLI has no list of models. */
  provider_models: request('client', z.strictObject({ provider: idSchema })).gives<ModelList>(),
  cooldowns: request('seat', nothing).gives<Cooldown[]>(),
  clear_cooldown: request('client', clearArguments.partial()).gives<ClearReply>(),

  list: request('seat', listArguments.extend(budget)).gives<ListReply>(),
  read: request('seat', readArguments.extend(budget)).gives<ReadReply>(),
  cards: request('seat', listArguments.pick({ limit: true })).gives<TaskCard[]>(),
  /** The latest task on the seat. */
  seat_card: request('client', z.strictObject(task)).gives<TaskCard>(),
  meeting_cards: request('seat', listArguments.pick({ limit: true })).gives<MeetingCard[]>(),
  /** A task or a meeting. `masked` is for an export. */
  show: request(
    'seat',
    z.strictObject({ id: idSchema, include_private: z.boolean().optional(), masked: z.boolean().optional() }),
  ).gives<TaskDetails | Minutes>(),
  /** Like `show`, but with no transcript and only the start of a long text. */
  preview: request('client', z.strictObject({ id: idSchema })).gives<Preview>(),
  /** Returns tasks and meetings, newest first. A blank query matches all. `before` is the previous page's `next`. */
  search: request(
    'seat',
    z.strictObject({ query: z.string(), before: z.int().positive().optional(), limit: z.int().min(1).max(1000) }),
  ).gives<SearchReply>(),
  /**
   * The hundred most expensive providers, workspaces and seats, over the tasks that ended after `since` (epoch ms).
   * `total` covers all those tasks and the running ones. An older supervisor omits `total`.
   */
  usage: request('client', z.strictObject({ since: z.number() })).gives<
    Record<'providers' | 'workspaces' | 'seats', UsageRow[]> & { total?: UsageRow }
  >(),
  /** Unlike `usage`, returns every row, and includes running tasks. */
  usage_totals: request('client', z.strictObject({ since: z.number(), by: usageGroupingSchema })).gives<UsageRow[]>(),
  /**
   * Returns a page of the events after the cursor `since`. With `since` and `follow`, waits until there is an event.
   */
  events: request(
    'client',
    z.strictObject({ since: z.string().optional(), follow: z.boolean().optional() }),
  ).gives<EventPage>(),
  /** The prompts that bosses have allowed since the given time, oldest first. */
  allowed_since: request('client', z.strictObject({ since: z.iso.datetime() })).gives<Allowed[]>(),

  /** Starts `room` notifications, for every task or for those in `only`. */
  watch: request('client', z.strictObject({ only: z.array(idSchema).optional() })),
  /** Starts `transcripts` notifications. */
  follow: request('client', z.strictObject(task)),
  unfollow: request('client', z.strictObject(task)),
  /** Starts `alert` notifications. */
  watch_alerts: request('client', nothing),
  /** How many control rooms are open. */
  rooms: request('client', nothing).gives<{ open: number }>(),

  /** Ignored unless the caller is the person. */
  mark_read: request('client', z.strictObject(task)),
  /** Steers the seat, holds the message until its task ends, or starts a follow-up, depending on the seat's state. */
  message_seat: request(
    'person',
    z.strictObject({
      ...task,
      ...once,
      /** A blank message withdraws the held message. */
      message: z.string(),
      when: z.enum(['now', 'after']),
      forward: startArguments.shape.forward,
      /** The `request_id` of the held message that this message replaces. */
      replaces: idSchema.optional(),
    }),
  ).gives<{ outcome: 'steered' | 'held' | 'started' | 'withdrawn' }>(),
  /** Restarts a seat's work on a request that it did not finish. */
  continue_seat: request('person', z.strictObject({ ...task, ...once })),
  /** Sends a follow-up that tells the seat what failed. `landing_id` is the landing attempt that hit the failure. */
  send_back: request(
    'person',
    z.strictObject({
      ...task,
      ...once,
      failure: z.enum(['conflict', 'check', 'review']),
      landing_id: idSchema.optional(),
    }),
  ),
  /** A blank name resets the seat's name to its task's title. */
  rename_seat: request('person', z.strictObject({ ...task, name: z.string().max(1000) })),
  archive_seat: request('person', z.strictObject({ ...task, archived: z.boolean() })),

  // These requests are for the person only. Whoever types into a CLI's own screen can answer its prompts, and a screen
  // can show secrets that a transcript would mask.
  /** Opens the seat's thread in its CLI's own screen, unless it is open already. `cancel` ends a live task first. */
  take_over: request('person', z.strictObject({ ...task, cancel: z.boolean().optional() })).gives<ScreenCard>(),
  hand_back: request('person', z.strictObject({ screen_id: idSchema })),
  /**
   * Starts a host, unless it already runs in that folder. The arguments in `connecting` go before the person's `args`.
   */
  open_boss: request(
    'person',
    z.strictObject({ provider: idSchema, cwd: z.string(), connecting: z.array(z.string()), args: z.array(z.string()) }),
  ).gives<ScreenCard>(),
  /** Starts `screen` notifications, or changes them. `back` is how many rows the viewer has scrolled up. */
  view_screen: request(
    'person',
    z.strictObject({ screen_id: idSchema, size: sizeSchema, coloured: z.boolean(), back: z.int().min(0) }),
  ),
  leave_screen: request('client', z.strictObject({ screen_id: idSchema })),
  /** Sends input to a screen, which is also resized to `size`, or to the PTY of a running task. */
  type: request('person', z.strictObject({ id: idSchema, input: z.array(inputSchema), size: sizeSchema.optional() })),

  team: request('client', teamArguments.extend({ ...once, ...budget, node: nodeName.optional() })).gives<TeamReply>(),
  /** Every team that the supervisor knows, and the one at `cwd`. With `watch`, `team` notifications follow. */
  teams: request('client', z.strictObject({ cwd: projectFolder.optional(), watch: z.boolean().optional() })).gives<
    Board[]
  >(),
  /** `id` is a gate's id. With `cwd`, it may be the name of the gate's node instead. */
  pass_gate: request(
    'person',
    z.strictObject({
      ...once,
      id: idSchema,
      cwd: projectFolder.optional(),
      decision: z.enum(['approve', 'reject']),
      reason: z.string().max(10_000).optional(),
      /** Commits a release even if there are changes that belong to no node. Those changes are left out. */
      alone: z.boolean().optional(),
    }),
  ).gives<TeamReply>(),
  /** `discard` takes a dropped node's changes out of the checkout. */
  shelve_node: request(
    'person',
    z.strictObject({
      ...once,
      cwd: projectFolder,
      node: nodeName,
      how: z.enum([...shelvings, 'discard']),
      reason: z.string().max(10_000).optional(),
    }),
  ).gives<TeamReply>(),
  unmark: request(
    'person',
    z.strictObject({ cwd: projectFolder, node: nodeName, mark: markSchema }),
  ).gives<TeamReply>(),
  /** Changes a team directly, without a proposal. */
  change_team: request('person', z.strictObject({ cwd: projectFolder, change: teamChangeSchema })).gives<TeamReply>(),
};

export type Method = keyof typeof requests;
export type Params<M extends Method> = z.infer<(typeof requests)[M]['params']>;
export type Result<M extends Method> = (typeof requests)[M]['result'];

/** A reply whose inbox rows stay leased until the client acknowledges `delivery`. */
export interface Delivered<Reply> {
  reply: Reply;
  delivery?: string;
}

/**
 * Counts of ended work that the person has not read. Failures went badly or were cut short, and results are the rest.
 */
export interface UnreadCounts {
  unread_failures: number;
  unread_results: number;
}

/** An older supervisor omits the unread counts. */
export interface SupervisorStatus extends Partial<UnreadCounts> {
  supervisor: { pid: number; version: string } | null;
  running: number;
  queued: number;
  prompts: number;
  gates: number;
}
