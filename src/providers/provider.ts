import type { Readable, Writable } from 'node:stream';
import type * as z from 'zod';
import type { Environment } from '../process/machine.ts';
import type { Bounds } from '../process/sandbox/bounds.ts';
import type { Answer, Ask } from '../protocol/prompt.ts';
import type { Access, BlockCode, Tier, Usage } from '../protocol/task.ts';
import type { TranscriptEvent } from '../protocol/transcript.ts';
import type { Sessions } from './sessions/sessions.ts';

/** Everything that a seat's process is started with. Changing any field needs a new process. */
export interface SeatRequest<Options = Record<string, unknown>, Own = unknown> {
  cwd: string;
  /**
   * One of the provider's `tiers`. Where possible, the provider launches `auto` the same way as `ask`, and the
   * supervisor then allows the edit prompts.
   */
  tier: Tier;
  /** `read` overrides the tier. */
  access: Access;
  model?: string;
  effort?: string;
  /** Gives the model no tools at all. */
  restrictedTools?: boolean;
  /** The parsed `provider_options`. Permission options replace the tier, but never override `read` access. */
  options: Options;
  /**
   * The native thread to continue. If the CLI does not know the id, the launch must fail and not open a blank thread.
   */
  resume?: string;
  /**
   * Used instead of `resume`: starts a new thread as a copy of this thread, which began in `cwd` and must not change.
   */
  forkOf?: { sessionId: string; cwd: string };
  /** The JSON Schema that the CLI must enforce on each answer. Set only if `abilities.outputSchema` supports it. */
  outputSchema?: object;
  /** Folders that any seat may read without a prompt: its TMPDIR and `/tmp`, under every spelling of their paths. */
  tempFolders: string[];
  /** Set in the tier `sandbox`, unless a permission option replaces the tier. */
  sandbox?: SeatSandbox;
  /** A private folder for `Launch.files`. It exists as long as the process does. */
  filesFolder: string;
  /** Reads and writes `filesFolder` while the process runs. Set only for `connect`. */
  files?: SeatFiles;
  /** The process's environment before `Launch.env` is applied, for a launch that has to extend a variable. */
  inherited?: Environment;
  /** The result of `readOwnSettings`. Absent in a dry run, which only checks whether `launch` refuses the request. */
  ownSettings?: Own;
}

export interface OwnFile {
  path: string;
  text: string;
}

/** Where a process is about to start, which may be on another machine. */
export interface OwnPlace {
  cwd: string;
  /** Reads an environment variable of that process. An empty value counts as unset. */
  variable: (name: string) => Promise<string | undefined>;
  /** Reports only whether a variable is set, so that a secret's value stays on its machine. */
  hasVariable: (name: string) => Promise<boolean>;
  /**
   * Reads the file at an absolute path. For a folder, reads its regular files whose names end in `ending`, in name
   * order. A missing path yields no files. Rejects if the path exists but cannot be read.
   */
  read: (path: string, ending?: string) => Promise<OwnFile[]>;
}

/** Files by their path in `filesFolder`, on the seat's machine. */
export interface SeatFiles {
  /** Undefined if there is no such file. */
  read(name: string): Promise<string | undefined>;
  write(name: string, text: string): Promise<void>;
}

/** The CLI itself runs outside the sandbox and asks about everything, as in `auto`. Its commands run inside. */
export interface SeatSandbox {
  /** An executable named `bash`. `SHELL -c COMMAND` runs the command in the sandbox, with the caller's folder and variables. */
  shell: string;
  /** The bounds when the process started, for a CLI that has its own sandbox or needs rules about reading. */
  bounds: Bounds;
}

/** How a turn ended, as the CLI reports it. */
export type TurnEnd =
  /** Without `output`, the answer is the last run of text that no tool call interrupted. */
  | { status: 'succeeded'; output?: string }
  /**
   * `resetsAt` (ms since the epoch) is set if the protocol has a field for it. `message` is searched for a time too.
   */
  | { status: 'blocked'; code: BlockCode; message: string; resetsAt?: number }
  | {
      status: 'failed';
      code: 'provider_error' | 'launch_error' | 'output_limit_exceeded' | 'unsupported' | 'invalid_output';
      message: string;
    }
  | { status: 'cancelled' };

/** The CLI's report of how much of an account limit is used. `resetsAt` is in ms since the epoch. */
export interface Meter {
  /** The window's length, such as `5h`, followed by its scope if it does not cover everything: `7d opus`. */
  window: string;
  usedPercent: number;
  resetsAt?: number;
}

export type SeatEvent =
  | Extract<TranscriptEvent, { type: 'text' | 'thinking' | 'tool_started' | 'tool_finished' | 'plan' | 'context' }>
  /** The CLI has opened or resumed this thread. */
  | { type: 'session'; sessionId: string; model?: string }
  /** `key` is unique within the process. */
  | { type: 'prompt'; key: string; ask: Ask }
  | { type: 'prompt_withdrawn'; key: string }
  /** The brief has joined the thread, and stays there however the turn ends. */
  | { type: 'taken' }
  /** The message of the last `steer` has joined this turn. */
  | { type: 'steered' }
  /**
   * The turn's total so far, replacing any earlier total. Limits are checked on it, so emit it after each model call.
   * With `isThreadCost`, the cost is the whole thread's, so it includes any earlier turn that reported none.
   */
  | { type: 'usage'; usage: Usage; isThreadCost?: boolean }
  /** A meter that is left out keeps its last reading. */
  | { type: 'quota'; meters: Meter[] }
  /** The CLI hit an error and is still retrying. */
  | { type: 'blocked'; code: BlockCode | 'provider_error'; message: string }
  /** Something that whoever reads the result has to know. It goes into the task's `warnings`. */
  | { type: 'warning'; text: string }
  /** The answer so far, where it was not streamed as `text`. */
  | { type: 'output'; text: string }
  /** At most one for each `send`. `deniedTools` names the calls that the CLI denied without a prompt. */
  | { type: 'finished'; outcome: TurnEnd; deniedTools?: string[] };

/** A brief whose first word looks like `/name`. */
export interface SlashCommand {
  /** Without the slash. */
  name: string;
  /** The brief as it was written, with no preamble before it. */
  line: string;
}

export interface Image {
  mimeType: string;
  /** In base64. */
  data: string;
}

/**
 * One process's connection to a native thread. No method throws: a failure is a `finished` event.
 * If the pipes close in mid-turn, the thread emits nothing, because the supervisor reports the exit with the CLI's
 * stderr.
 */
export interface Thread {
  /**
   * Starts a turn, once any handshake is over. One turn at a time.
   * If the CLI has `command`, the thread runs it in place of the brief or refuses it: see `wire/slash-command.ts`.
   * A brief with `images` has no command.
   */
  send(brief: string, command?: SlashCommand, images?: Image[]): void;
  /** Ignores a key that is no longer open. */
  answer(key: string, answer: Answer): void;
  /**
   * Adds a message to the running turn, if the provider has `liveSteer`. Wait for `steered` before sending another.
   * If the turn finishes without `steered`, the model has not received the message and never will.
   */
  steer?(message: string): void;
  /** Asks the CLI to end the turn, which then finishes as `cancelled`. */
  interrupt(): void;
  /** Used instead of `send`: finishes as `succeeded` once the CLI has completed its handshake. Spends no tokens. */
  probe(): void;
  /** Call after a probe, if the provider has `listsModels`. Unlike the methods above, this may reject. */
  models?(): Promise<CliModel[]>;
  /** Deletes the empty thread that a probe opened, for a CLI that would otherwise keep it. May reject. */
  discard?(): Promise<unknown>;
}

/** A model that a CLI lists, by the name that `model` takes. `efforts` is absent if the CLI does not report them. */
export interface CliModel {
  model: string;
  efforts?: string[];
}

export interface Pipes {
  input: Writable;
  output: Readable;
}

/** What a CLI can do. The supervisor refuses anything else, and never emulates a missing ability. */
export interface Abilities {
  /** The tiers that the CLI can enforce. For any other tier, a seat takes the nearest narrower one or is refused. */
  tiers: Tier[];
  /** `enforced`: the CLI itself stops a `read` task from writing. `requested`: it is only told not to write. */
  readOnly: 'enforced' | 'requested';
  /** Whether the CLI asks before every edit and command, in a tier below `full` with no permission option. */
  asksBeforeWriting: boolean;
  restrictedTools: boolean;
  resume: boolean;
  /** Whether the CLI can copy a thread, including into another folder. */
  fork: boolean;
  images: boolean;
  /**
   * How a task's schema reaches the model. `plain` and `strict` name the kind of schema that the CLI accepts natively
   * (see `schema-kinds.ts`). Any other schema is written into the `brief`. The supervisor validates every answer.
   */
  outputSchema: 'plain' | 'strict' | 'brief' | 'none';
  prompts: boolean;
  questions: boolean;
  /** Whether a message can join a running turn. If not, the message interrupts the turn and starts the next. */
  liveSteer: boolean;
  model: boolean;
  effort: boolean;
  /** Whether the CLI lists its models without running a turn. It may also accept models that it does not list. */
  listsModels: boolean;
  usage: 'cost' | 'tokens' | 'none';
}

/** What most CLIs can do. A provider starts from this and states how its CLI differs. */
export const usualAbilities: Abilities = {
  tiers: ['ask', 'auto', 'full'],
  readOnly: 'requested',
  asksBeforeWriting: false,
  restrictedTools: false,
  resume: true,
  fork: false,
  images: false,
  outputSchema: 'brief',
  prompts: true,
  questions: true,
  liveSteer: false,
  model: true,
  effort: true,
  listsModels: true,
  usage: 'tokens',
};

/** Where a CLI reads its settings. An edit there could make it run anything, so the tier `auto` asks first. */
export interface SettingsPaths {
  /** Lower-case folder names, guarded at any depth, except for `NAME/worktrees`. A name may have two path segments. */
  folders?: string[];
  /** Lower-case file names, guarded at any depth. */
  files?: string[];
  /** Paths relative to the home folder. */
  inHome?: string[];
  /** Variables that move the settings to another path. */
  movedBy?: string[];
}

/** A CLI's environment variables. Some hosts pass on to seatmux only the variables that `setup` lists. */
export interface Variables {
  /** `setup` lists each variable that is set and begins with one of these, such as `CODEX_`. */
  prefixes?: string[];
  /** `setup` lists these even while they are unset. */
  usual?: string[];
  /**
   * Matches the variables that the CLI sets for its children.
   * A seat that inherited them would act as part of that chat.
   */
  hostMarker?: RegExp;
}

export interface Launch {
  /** Appended to the provider's `command`. */
  args: string[];
  /** A variable that is undefined here is taken out of the seat's environment. */
  env: Partial<Environment>;
  /** File contents by path in `filesFolder`, written before the process starts. A `#!` script is made executable. */
  files?: Record<string, string>;
}

export interface Provider<Options = Record<string, unknown>, Own = unknown> {
  id: string;
  /** The executable and its first arguments. `command` in the settings replaces them. */
  command: string[];
  /**
   * For the manual. `tried` is the version of the real CLI that the tests run, if any.
   * `unasked` describes what the CLI does without a prompt.
   */
  about: { name: string; tried?: string; unasked: string };
  /** Advice for when the CLI is not installed, and for when it is signed out. */
  advice: { install: string; login: string };
  abilities: Abilities;
  settingsPaths?: SettingsPaths;
  variables?: Variables;
  /** How to list the CLI's threads, and how to detect that a thread is open. */
  sessions?: Sessions;
  /**
   * The CLI's own `provider_options`, besides `model`, `effort` and `restricted_tools`. Each is optional and described.
   */
  options: z.ZodObject & z.ZodType<Options>;
  /** Folders of hooks and plugins that the CLI runs even with `read` access. A relative path is in the project. */
  ownCode?: (env: Environment) => string[];
  /**
   * The narrowest tier that covers everything these options let a seat do without a prompt.
   * Undefined if none of them is a permission option.
   */
  tierOf?(options: Options): Tier | undefined;
  /**
   * For a launch that depends on the person's settings. Runs before each process starts; a rejection stops the start.
   */
  readOwnSettings?(place: OwnPlace): Promise<Own>;
  /** Must have no side effects. Throws a `Refusal` for a request that the CLI cannot serve. */
  launch(request: SeatRequest<Options, Own>): Launch;
  /**
   * Like `launch`, but opens the CLI's own screen on a thread. The screen may prompt more than the tier, never less.
   */
  screen?(request: SeatRequest<Options, Own> & { resume: string }): Launch;
  /**
   * Starts any handshake at once, so that it overlaps the supervisor's own work before `send`.
   * Absent for a program with no protocol, which uses the PTY for all input and output.
   */
  connect?(pipes: Pipes, request: SeatRequest<Options>, emit: (event: SeatEvent) => void): Thread;
}
