import type { Readable, Writable } from 'node:stream';
import type * as z from 'zod';
import type { Environment } from '../process/machine.ts';
import type { Bounds } from '../process/sandbox/bounds.ts';
import type { Answer, Ask } from '../protocol/prompt.ts';
import type { Access, BlockCode, Tier, Usage } from '../protocol/task.ts';
import type { TranscriptEvent } from '../protocol/transcript.ts';
import type { Sessions } from './sessions/sessions.ts';

/** All that one process of a seat is started with. A change to any of it means a new process. */
export interface SeatRequest<Options = Record<string, unknown>, Own = unknown> {
  cwd: string;
  /** One of the provider's `tiers`. Where it can, it launches `auto` as `ask`, and the supervisor allows the edits. */
  tier: Tier;
  /** `read` outranks the tier. */
  access: Access;
  model?: string;
  effort?: string;
  /** The model is to have no tools at all. */
  restrictedTools?: boolean;
  /** The provider's own, parsed. Those about permissions replace the tier, but never `read` access. */
  options: Options;
  /** The native thread to continue. One that the CLI does not know must fail, never open blank. */
  resume?: string;
  /** In place of `resume`: the new thread starts as a copy of this one, which began in `cwd` and must stay as it is. */
  forkOf?: { sessionId: string; cwd: string };
  /** The CLI is to hold each answer to this JSON Schema. It is set only if `abilities.outputSchema` covers it. */
  outputSchema?: object;
  /** A seat may read these unasked, whatever its access: its TMPDIR and `/tmp`, under every spelling. */
  tempFolders: string[];
  /** Set in the tier `sandbox`, unless a permission option replaces the tier. */
  sandbox?: SeatSandbox;
  /** A private folder for the `files` of its launch. It lasts as long as the process. */
  filesFolder: string;
  /** That folder while the process runs. Only `connect` is given it. */
  files?: SeatFiles;
  /** The variables that the process has besides those of its launch, for a launch that has to add to one. */
  inherited?: Environment;
  /** What `readOwnSettings` gave. It is absent when a launch is only tried, to see whether it is refused. */
  ownSettings?: Own;
}

export interface OwnFile {
  path: string;
  text: string;
}

/** Where a process is about to start, which may be on another machine. */
export interface OwnPlace {
  cwd: string;
  /** A variable of that process. An empty one counts as unset. */
  variable: (name: string) => Promise<string | undefined>;
  /** The same for a secret, whose value stays on its machine. */
  hasVariable: (name: string) => Promise<boolean>;
  /**
   * The file at an absolute path, or the plain files of that folder by name, if their names have `ending`.
   * A missing path has none. It rejects for what is there but cannot be read.
   */
  read: (path: string, ending?: string) => Promise<OwnFile[]>;
}

/** Files by their path in `filesFolder`, on the seat's machine. */
export interface SeatFiles {
  /** Undefined if there is no such file. */
  read(name: string): Promise<string | undefined>;
  write(name: string, text: string): Promise<void>;
}

/** The CLI runs outside the sandbox and asks about everything, as in `auto`. Each of its commands runs inside. */
export interface SeatSandbox {
  /** An executable named `bash`. `SHELL -c COMMAND` runs the command in the sandbox, with the caller's folder and variables. */
  shell: string;
  /** As they were when the process started, for a CLI that has a sandbox of its own or needs rules about reading. */
  bounds: Bounds;
}

/** How a turn ended, by the CLI's own word. */
export type TurnEnd =
  /** Without `output`, the answer is the last run of text that no tool call interrupted. */
  | { status: 'succeeded'; output?: string }
  /** `resetsAt` is in ms since the epoch, where the protocol has a field for it. The message is read for one too. */
  | { status: 'blocked'; code: BlockCode; message: string; resetsAt?: number }
  | {
      status: 'failed';
      code: 'provider_error' | 'launch_error' | 'output_limit_exceeded' | 'unsupported' | 'invalid_output';
      message: string;
    }
  | { status: 'cancelled' };

/** How much of one of its account's limits a CLI says is used. `resetsAt` is in ms since the epoch. */
export interface Meter {
  /** Its length, such as `5h`, and what it covers if that is not everything: `7d opus`. */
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
  /** The whole of this turn so far: a later one replaces it. Limits act on it, so send one after each model call. */
  | { type: 'usage'; usage: Usage }
  /** A meter that is left out keeps its last reading. */
  | { type: 'quota'; meters: Meter[] }
  /** The CLI met an error and is still retrying. */
  | { type: 'blocked'; code: BlockCode | 'provider_error'; message: string }
  /** Something that whoever reads the result has to know. It goes into the task's `warnings`. */
  | { type: 'warning'; text: string }
  /** The answer so far, where it was not streamed as `text`. */
  | { type: 'output'; text: string }
  /** At most one for each `send`. `deniedTools` names calls that the CLI refused without asking. */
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
 * One process's side of a native thread. No method throws: a failure is a `finished` event.
 * When the pipes close in mid-turn it says nothing, as the supervisor reports the exit, with the CLI's stderr.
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
   * Adds a message to the running turn, where `liveSteer` says that it can. One at a time: the next waits for `steered`.
   * A turn that finishes with no `steered` has not given the message to the model, and never will.
   */
  steer?(message: string): void;
  /** Asks the CLI to end the turn, which then finishes as `cancelled`. */
  interrupt(): void;
  /** In place of `send`: finishes as `succeeded` once the CLI has completed its handshake. It spends no tokens. */
  probe(): void;
  /** After a probe, where `listsModels` says that it can. Unlike the other methods, it may reject. */
  models?(): Promise<CliModel[]>;
  /** After a probe: deletes the empty thread that it opened, for a CLI that would keep it. It may reject too. */
  discard?(): Promise<unknown>;
}

/** A model that a CLI lists, by the name that `model` takes. `efforts` is absent if the CLI does not tell them. */
export interface CliModel {
  model: string;
  efforts?: string[];
}

export interface Pipes {
  input: Writable;
  output: Readable;
}

/** What a CLI can do. The supervisor refuses the rest: nothing is imitated. */
export interface Abilities {
  /** The tiers that it can keep to. Asked for another, a seat takes the nearest narrower one, or is refused. */
  tiers: Tier[];
  /** Whether the CLI itself stops a `read` task from writing, or is only told to. */
  readOnly: 'enforced' | 'requested';
  /** Whether, below `full` and with no permission option, it asks before every edit and command. */
  asksBeforeWriting: boolean;
  restrictedTools: boolean;
  resume: boolean;
  /** Whether it can copy a thread, also into another folder. */
  fork: boolean;
  images: boolean;
  /**
   * How the model learns of a task's schema. The CLI itself takes one that is `plain`, or only one that is `strict`:
   * see `schema-kinds.ts`. Any other schema goes into the `brief`. The supervisor validates every answer.
   */
  outputSchema: 'plain' | 'strict' | 'brief' | 'none';
  prompts: boolean;
  questions: boolean;
  /** Without it, a message to a running task interrupts the turn and opens the next. */
  liveSteer: boolean;
  model: boolean;
  effort: boolean;
  /** It tells its models without a turn. It may take others too. */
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
  /** Folder names in lower case, guarded wherever they are. `NAME/worktrees` is not guarded. A name may have two parts. */
  folders?: string[];
  /** File names in lower case, guarded wherever they are. */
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
  /** Matches what the CLI sets for its own children. A seat that inherited these would act as part of that chat. */
  hostMarker?: RegExp;
}

export interface Launch {
  /** They follow `command`. */
  args: string[];
  /** A variable that is undefined here is taken out of the seat's environment. */
  env: Partial<Environment>;
  /** Texts by their path in `filesFolder`, written before the process starts. A script with `#!` is executable. */
  files?: Record<string, string>;
}

export interface Provider<Options = Record<string, unknown>, Own = unknown> {
  id: string;
  /** The executable and its first arguments. `command` in the settings replaces them. */
  command: string[];
  /** For the docs. `tried` is the version of the real CLI that the tests run, if they run one. */
  about: { name: string; tried?: string; unasked: string };
  /** What to tell a person who lacks the CLI, and one who is signed out. */
  advice: { install: string; login: string };
  abilities: Abilities;
  settingsPaths?: SettingsPaths;
  variables?: Variables;
  /** How to list its threads, and how to tell that one is open. */
  sessions?: Sessions;
  /** Its own `provider_options`, all optional and each described, beside `model`, `effort` and `restricted_tools`. */
  options: z.ZodObject & z.ZodType<Options>;
  /** The folders of hooks and plugins that it runs even with `read` access. A relative one is a project's. */
  ownCode?: (env: Environment) => string[];
  /** The narrowest tier that covers all that these options let a seat do unasked. Undefined if none is about that. */
  tierOf?(options: Options): Tier | undefined;
  /** For a launch that depends on the person's settings. It runs before each process, and a rejection stops the start. */
  readOwnSettings?(place: OwnPlace): Promise<Own>;
  /** It has no side effects. Throws a `Refusal` for a request that the CLI cannot serve. */
  launch(request: SeatRequest<Options, Own>): Launch;
  /** As `launch`, for its own interactive screen on a thread. That may ask about more than the tier would, never less. */
  screen?(request: SeatRequest<Options, Own> & { resume: string }): Launch;
  /**
   * Starts any handshake at once, so that it overlaps the supervisor's own work before `send`.
   * A program with no protocol lacks it, and has the PTY for everything.
   */
  connect?(pipes: Pipes, request: SeatRequest<Options>, emit: (event: SeatEvent) => void): Thread;
}
