import type { Action, Answer, Ask } from '../../../protocol/prompt.ts';
import type { BlockCode, Usage } from '../../../protocol/task.ts';
import type { ContextUse, PlanStep } from '../../../protocol/transcript.ts';
import type { Image, SeatEvent, SeatRequest, TurnEnd } from '../../provider.ts';
import type { CallUpdate, Meta, OfferedCommand, Reply, Update } from './messages.ts';
import type { Choice } from './settings.ts';
import type { AskedCall } from './tool-calls.ts';

/** How one agent departs from plain ACP. Each process has its own dialect object, which may therefore keep state. */
export interface Dialect {
  /** `_meta` of the client's capabilities. */
  clientMeta?: Meta;
  /** `_meta` of the request that opens or resumes the thread. */
  sessionMeta?: Meta;
  /** `advice` is shown when the agent is older than `version`, or does not speak ACP at all. */
  oldest?: { version?: string; advice: string; olderHaveAcp?: boolean };
  /**
   * Set if `session/resume` opens an empty thread for an unknown id.
   * `session/load` is then used instead, because its replay proves that the thread exists.
   */
  resumesBlank?: boolean;
  /** The agent's own way to copy a thread. Returns the id of the copy, which is then resumed. */
  fork?(request: Link['request'], source: NonNullable<SeatRequest['forkOf']>, cwd: string): Promise<string>;
  /** Whether the model with this `_meta` receives images, for an agent whose handshake reports that wrongly. */
  takesImages?(modelMeta: unknown): boolean;
  /** `_meta` of each prompt. */
  promptMeta?: Meta;
  /** Runs before the thread opens. May return the spelling of the folder under which the agent stores threads. */
  opening?(request: Link['request']): Promise<string | undefined>;
  /** Runs once the thread is open. Throws if the agent lacks something that seatmux needs. */
  opened?(request: Link['request']): Promise<void> | void;
  /** The mode to enter, also after a resume. By default, a `read` task takes any mode that is named read-only. */
  mode?: string;
  /** Maps the requested model to one of the agent's values. Undefined keeps the current model. */
  model?(offered: Choice[], current: string | undefined): string | undefined;
  /** The display name of a model whose value is opaque. */
  modelName?(value: string): string;
  /** A model's efforts, from the `_meta` that it is listed with. */
  efforts?(meta: unknown): string[] | undefined;
  /** The agent's own method for deleting a thread, if it lacks `session/delete`. */
  deleteMethod?: string;

  /** Denies every request except reads without a prompt, because allowing one would lift the agent's read-only mode. */
  onlyReads?: boolean;
  /**
   * With `onlyReads`, still prompts for commands, because allowing a command runs only that command and lifts nothing.
   */
  relaysCommands?: boolean;
  /**
   * What a call would really do. An agent ignores input that its tool does not define, such as a made-up `cwd`.
   * A `read` with no paths is allowed without a prompt.
   */
  action?(call: AskedCall): Action;
  /**
   * The agent is set up to ask before every command and edit. If one runs without a request, the task gets a warning.
   */
  asksFirst?: boolean;
  /** Builds the `_meta` that carries a denial's reason. By default, the reason is sent afterwards as a message. */
  denialMeta?: (reason: string | undefined) => Meta;
  /**
   * Handles a permission request that is really something else, such as a question. Undefined means normal handling.
   */
  permission?(call: CallUpdate, link: RequestLink): Promise<Answer | undefined> | undefined;
  /** The agent's own fields in the reply that grants a request, such as the answers to a question. */
  grantFields?(call: CallUpdate, answer: Answer): object | undefined;
  /** The agent's own requests, by method. */
  requests?: Record<string, (params: unknown, link: AskingLink) => Promise<object>>;
  /** Receives the agent's own notifications. The result is applied to the running turn. */
  notified?(method: string, params: unknown, link: AskingLink): News | undefined;
  /** Translates an update into standard ACP, before anything else sees it. */
  restate?(update: Update): Update;
  /** Receives every update of the thread. The result is applied to the running turn before the update itself. */
  updated?(update: Update): News | void;
  /** Set for an agent that is known to list its slash commands. */
  commands?: {
    /** The agent has `/compact`, but does not list it. */
    compactsUnlisted?: boolean;
    /** Whether this command only gives the model a prompt, so that the tier still applies. */
    keepsTier?(command: OfferedCommand): boolean;
    /** The agent's own commands that no task may run, in addition to `screenCommands`. */
    refused?: RegExp;
  };

  /** Translates a tool call's update into standard ACP. */
  call?(update: CallUpdate): CallUpdate;
  /** While a call of this tool is running, any streamed text belongs to a subagent. */
  subagentTool?: string;
  /** Tokens that are reported outside the `usage` of a reply. They are added up over the turn. */
  tokens?(message: Reply | Update): Usage | undefined;
  /** The whole plan, if this update contains it. Replaces ACP's own `plan` update. */
  plan?: (update: Update) => PlanStep[] | undefined;
  /** The answer, if the reply carries one that replaces the streamed text. */
  output?(reply: Reply): string | undefined;
  /** Whether the model had finished, although the reply says that the turn was cancelled. */
  hadFinished?(reply: Reply): boolean;
  /** Detects a failure that the agent reports as an ordinary reply. */
  failure?(reply: Reply): TurnEnd | undefined;
  /** Classifies errors that the shared patterns in `blockCodeOf` do not recognise. */
  blockCode?(error: { code: number; message: string; data?: unknown }): BlockCode | undefined;

  /** Adds a message to the running turn. Rejects if the agent has not taken it. */
  steer?(message: string, link: Link): Promise<unknown>;
  /**
   * Work can outlast the reply to the brief: a steer that was in flight when the reply came, or a background subagent.
   * That work belongs to the same task. Resolves with its replies once the agent is idle.
   * `reply` is undefined if the brief ended in an error.
   */
  settle?(link: Link, reply: Reply | undefined): Promise<Reply[]>;
  /** For an agent that may never reply to a `session/prompt`. Rejects once the latest one is known to be dropped. */
  dropped?(): Promise<never>;
  /**
   * The agent ends its turn when a request is withdrawn. A cancel while a request is open would break its next turn.
   */
  stopsWhenWithdrawn?: boolean;
  /** For how long after a cancel the agent ignores a new brief. */
  deafAfterCancelMs?: number;
}

export type News =
  | SeatEvent
  /** The model has given its answer, but a hook or a finished subagent makes it continue. */
  | { type: 'answered' }
  /** The agent has started a turn that seatmux did not request. */
  | { type: 'woke' }
  /** The turn is about to fail. `outcome` is more precise than the error that the agent will report. */
  | { type: 'refused'; outcome: TurnEnd }
  /** One call of the model has ended, in this thread or a subagent's. */
  | { type: 'called'; usage: Usage; context?: ContextUse };

/** A dialect's connection to its agent. */
export interface Link {
  /** Undefined until the thread is open. */
  sessionId(): string | undefined;
  /** The thread's id is added to `params`. */
  request(method: string, params?: object): Promise<unknown>;
  notify(method: string, params?: object): void;
  prompt(text: string, images?: Image[]): Promise<Reply>;
}

export interface RequestLink extends Link {
  /** Undefined when the prompt is withdrawn. The agent is told a denial's reason afterwards. */
  ask(ask: Ask): Promise<Answer | undefined>;
}

export interface AskingLink extends RequestLink {
  /**
   * Prompts for a call that the agent might not ask about. If it is allowed and the agent then asks, no second prompt
   * is shown. Undefined when no task is running, or nobody answers within `limitMs`.
   */
  permit(call: CallUpdate, limitMs: number): Promise<Answer | undefined>;
  /** Prompts for a call that is about to start, unless the agent's own request for the same action was allowed. */
  confirm(call: CallUpdate): Promise<Answer | undefined>;
}

/** The message to the model about a call that seatmux has blocked. Undefined if the call may start. */
export function refusalOf(answer: Answer | undefined): string | undefined {
  if (!answer) return 'Nobody answered the request for this call in time.';
  if (answer.decision !== 'deny') return undefined;
  return `That was denied.${answer.reason ? ` The reason: ${answer.reason}` : ''} Carry on without it.`;
}

/** For agents that merge a second `session/prompt` into the running turn. */
export function steerByPrompt(): Pick<Dialect, 'steer' | 'settle'> {
  const replies: Promise<Reply>[] = [];
  return {
    steer(message, link) {
      const reply = link.prompt(message);
      reply.catch(() => {});
      replies.push(reply);
      return Promise.resolve();
    },
    settle: () => Promise.all(replies.splice(0)),
  };
}
