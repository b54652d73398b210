import type { Alert } from './alert.ts';
import type { Round } from './meeting.ts';
import type { Decision, OpenPrompt } from './prompt.ts';
import type { ScreenCard, ScreenNotifications } from './screen.ts';
import type { HeldMessage, UsageRow } from './seat.ts';
import type { Access, Invocation, Outcome, Status, TaskError, Tier, Usage } from './task.ts';
import type { TeamNotifications } from './team-arguments.ts';
import type { TranscriptEvent } from './transcript.ts';

/** A task as the person sees it in a list. */
export interface TaskCard {
  invocation_id: string;
  /** A follow-up is a new task on the same seat. */
  seat_id: string;
  /** `host` is absent in the person's own workspace. */
  workspace: { id: string; title?: string; host?: string };
  /**
   * The name that the person gave the seat, or else the task's title, or else the start of its brief.
   * In a `RoomUpdate` and from `seat_card`, a follow-up has the title of its seat's first task.
   */
  title: string;
  provider: string;
  model?: string;
  role?: string;
  tier: Tier;
  access: Access;
  cwd: string;
  machine?: string;
  session_id?: string;
  worktree?: Invocation['worktree'];
  /** The repository that the task works in, or that its worktree was made from. */
  checkout?: { repository: string; branch?: string };
  meeting?: { group_id: string; round_id: string; member: string };
  /**
   * Present on a task that builds, checks and lands a worktree's work. No seat runs such a task. `id` names the
   * landing, and `seat_id` the seat that did the work.
   */
  landing?: { id: string; seat_id?: string } & Pick<Invocation, 'landed' | 'conflicts'>;
  /**
   * Present on a pipeline's head, the task that represents the whole pipeline. No seat runs the head, and its usage is
   * the sum of its parts. `after` is as the request gave it.
   */
  pipeline?: Pick<Invocation, 'attempts_used' | 'candidates' | 'landed'> & { after?: string[] };
  /** Present on a task that a pipeline started. `id` names the head. */
  part_of?: { id: string; step: 'work' | 'review' | 'land' };
  waiting?: Invocation['waiting'];
  review?: Invocation['review'];
  status: Status;
  outcome?: Outcome;
  error?: TaskError;
  usage?: Usage;
  /** Milliseconds since the epoch. */
  created_at: number;
  started_at?: number;
  ended_at?: number;
  /** The task has ended, and the person has not looked at it since. */
  unread: boolean;
  /** The id of the task's answer, if the answer can be forwarded. */
  message_id?: string;
  held?: HeldMessage;
  archived?: boolean;
  /** On a seat's latest task: the ids of the last fifty tasks that came before it on the thread, oldest first. */
  earlier?: string[];
  /** Present while the task runs. A pipeline's head shows what one of its running parts is doing. */
  doing?: Doing;
  /** The task's `check`, once it has run. The request `show` returns its output. */
  check?: { command: string; exit_code: number };
  /**
   * Present on a worktree's latest task, and on that task's pipeline head, once the task has ended and git has been
   * queried.
   */
  work?: WorkState;
}

/** What a running task was last seen to do. */
export interface Doing {
  kind:
    | 'preparing'
    | 'starting'
    | 'thinking'
    | 'writing'
    | 'reading'
    | 'editing'
    | 'running'
    | 'calling'
    | 'retrying'
    | 'checking';
  /** The file, the command or the tool, as one short line. */
  subject?: string;
  /** When the seat was last active, accurate to half a minute. */
  at: number;
}

/** The state of the work in a worktree. */
export interface WorkState {
  /**
   * - `clean`: the worktree has no change that the base branch lacks.
   * - `gone`: its folder no longer exists.
   * - `unknown`: git or the machine could not report the state.
   */
  state: 'unmerged' | 'conflict' | 'landed' | 'clean' | 'gone' | 'unknown';
  base_branch?: string;
  lines_added?: number;
  lines_removed?: number;
}

/** A meeting as the person sees it in a list. */
export interface MeetingCard {
  group_id: string;
  workspace: TaskCard['workspace'];
  title: string;
  members: string[];
  entries: number;
  /** Without answers or prompts. */
  last_round?: Round;
  created_at: number;
  updated_at: number;
}

export interface RoomUpdate {
  /** True for a snapshot, which replaces all earlier updates. */
  reset: boolean;
  /** New and changed tasks, oldest first. */
  tasks: TaskCard[];
  meetings: MeetingCard[];
  opened: OpenPrompt[];
  /** Apply these after `opened`: one update can both open and close a prompt. */
  closed: Pick<Decision, 'prompt_id' | 'decision' | 'by'>[];
  /** All open screens, oldest first. An older supervisor omits this field. */
  screens?: ScreenCard[];
  max_running: number;
  /** The usage of all tasks since local midnight, including running ones. Absent when it has not changed. */
  today?: UsageRow;
  /** Present while the settings file is broken: the reason. */
  settings_error?: string;
  /** A one-line warning that the history was damaged, deleted or replaced. */
  history_warning?: string;
}

export interface TranscriptUpdate {
  invocation_id: string;
  /** True for a snapshot of the transcript's end, which replaces all earlier updates. */
  reset: boolean;
  /** The number of the event that comes after these. */
  next_seq: number;
  events: TranscriptEvent[];
}

/** What a boss's MCP server knows about the workspace between calls. It contains no text from any seat. */
export interface InboxState {
  /** What would wake a `wait` now, oldest first. `id` names the subject. */
  notices: { key: string; id: string }[];
  /** Some work has not ended. */
  has_work: boolean;
}

/** Messages that the supervisor pushes to its clients. */
export interface Notifications extends ScreenNotifications, TeamNotifications {
  room: RoomUpdate;
  alert: Alert;
  inbox: InboxState;
  transcripts: { updates: TranscriptUpdate[] };
  /**
   * The person stopped the supervisor, or it is exiting because it is idle. Clients must not restart it automatically.
   */
  stopping: Record<string, never>;
}
