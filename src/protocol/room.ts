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
   * The name that the person gave its seat, the task's own title, or else the start of its brief.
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
  /** The repository that it works in, or that its worktree was made from. */
  checkout?: { repository: string; branch?: string };
  meeting?: { group_id: string; round_id: string; member: string };
  /** Present on a task that builds, checks and lands a worktree's work. No seat runs it. `id` names the landing, and `seat_id` the seat whose work it is. */
  landing?: { id: string; seat_id?: string } & Pick<Invocation, 'landed' | 'conflicts'>;
  /** Present on a pipeline's head, the task that stands for the whole. No seat runs it, and its usage is its parts'. `after` is as it was given. */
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
  /** It has ended, and the person has not looked at it since. */
  unread: boolean;
  /** Its answer, if that can be forwarded. */
  message_id?: string;
  held?: HeldMessage;
  archived?: boolean;
  /** On a seat's latest task: the ids of the last fifty tasks that came before it on the thread, oldest first. */
  earlier?: string[];
  /** Present while it runs. A head has that of a running part. */
  doing?: Doing;
  /** Its `check`, once that has run. `show` has the output. */
  check?: { command: string; exit_code: number };
  /** On the latest task in a worktree, and on the head that stands for it, once it has ended and git has been asked. */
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
  /** When its seat last gave a sign of life, to within half a minute. */
  at: number;
}

/** What has become of the work in a worktree. */
export interface WorkState {
  /** `clean`: it changed nothing that the base branch lacks. `gone`: its folder is. `unknown`: git or its machine could not say. */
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
  /** A snapshot: forget what came before. */
  reset: boolean;
  /** New and changed tasks, oldest first. */
  tasks: TaskCard[];
  meetings: MeetingCard[];
  opened: OpenPrompt[];
  /** Apply these after `opened`: one update can both open and close a prompt. */
  closed: Pick<Decision, 'prompt_id' | 'decision' | 'by'>[];
  /** All that are open, oldest first. An older supervisor sends none. */
  screens?: ScreenCard[];
  max_running: number;
  /** All tasks since local midnight, the running ones too. Absent when it has not changed. */
  today?: UsageRow;
  /** Why the settings file cannot be used, while that is so. */
  settings_error?: string;
  /** What has happened to the history, in one line. */
  history_warning?: string;
}

export interface TranscriptUpdate {
  invocation_id: string;
  /** A snapshot of the transcript's end: forget what came before. */
  reset: boolean;
  /** The number of the event that comes after these. */
  next_seq: number;
  events: TranscriptEvent[];
}

/** What a boss's MCP front knows of its workspace between calls. It holds no seat's words. */
export interface InboxState {
  /** What would wake a `wait` now, oldest first. `id` names the subject. */
  notices: { key: string; id: string }[];
  /** Some work has not ended. */
  has_work: boolean;
}

/** What the supervisor sends unasked. */
export interface Notifications extends ScreenNotifications, TeamNotifications {
  room: RoomUpdate;
  alert: Alert;
  inbox: InboxState;
  transcripts: { updates: TranscriptUpdate[] };
  /** The person stopped it, or it has nothing to do, so no client should start another unasked. */
  stopping: Record<string, never>;
}
