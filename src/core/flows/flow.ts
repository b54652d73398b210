// A flow is work of several steps. Its kind says what follows each event, and the engine in flows.ts does the rest.
import type * as z from 'zod';
import type { Unreceived, Update } from '../../protocol/replies.ts';
import type { FlowRecord } from '../../store/flows.ts';
import type { InboxRow } from '../../store/inbox.ts';
import type { Writes } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Caller } from '../caller.ts';
import type { Notice } from '../inbox/inbox.ts';
import type { Draft } from '../tasks/lifecycle.ts';

export type Flow<State> = FlowRecord<State> & {
  /** The flow's tasks run in this caller's environment. Absent after a restart and during shutdown. */
  caller?: Caller;
};

export type FlowEvent =
  | { type: 'task_ended'; task: TaskRecord }
  /** After this event the engine cancels the pending subject's tasks. A `task_ended` follows for each. */
  | { type: 'cancelled'; by: 'boss' | 'user' }
  | { type: 'seat_free' }
  | { type: 'timer' }
  /** The flow's own kind has called `wake`. `caller` brings an environment. */
  | { type: 'woken'; caller?: Caller }
  /** A new supervisor has started. The flow has already been given the ends of all its tasks. */
  | { type: 'restarted' };

/** A flow's next state, with its side effects. The engine commits a step in one transaction. */
export interface Step<State> extends Omit<FlowRecord<State>, 'id' | 'kind' | 'ended_at'>, Partial<Writes> {
  start?: Draft[];
  news?: Pick<InboxRow, 'kind' | 'key' | 'subjectId'>[];
  /** The flow's tasks run in this caller's environment from now on. */
  caller?: Caller;
  isOver?: boolean;
}

/** Something that a boss can name in `wait` or `cancel`. */
export interface Subject {
  id: string;
  workspace_id: string;
  flow?: { id: string; kind: string };
  /** The subject never ends and has no result. A wait reports only its news. */
  isEndless?: boolean;
}

export interface Reading {
  workspaceId: string;
  maxBytes: number;
  withOutput: boolean;
  /** Also include the tail of a running seat's output. */
  withTail?: boolean;
  /** The subject's notices that the workspace has not yet received. */
  notices: Notice[];
}

export interface FlowKind<State> {
  name: string;
  state: z.ZodType<State>;
  /** Undefined leaves the flow as it is. */
  next(flow: Flow<State>, event: FlowEvent): Promise<Step<State> | undefined>;
  /** How `wait` and `cancel` report one of the kind's subjects. A kind without `view` cannot be waited for. */
  view?(id: string, reading: Reading): Promise<Update>;
  /** The subjects that match an id or an id prefix. By default a flow is its own only subject. */
  find?(prefix: string): Promise<Subject[]>;
  /** How a subject is listed in `unreceived`, if at all. By default it is listed as the task in its view. */
  reminder?(id: string): Promise<Unreceived[number] | undefined>;
  /** Describes the tasks not yet started. The supervisor stays up for them, because their environment is not stored. */
  unfinished?(flow: Flow<State>): string | undefined;
  /** The tasks and messages that prune must keep while the flow is open. Its `part_of` tasks are kept anyway. */
  uses?(flow: Flow<State>): Promise<string[]>;
}
