import type { Action, Answer, Ask } from '../../../protocol/prompt.ts';
import type { BlockCode, Usage } from '../../../protocol/task.ts';
import type { ContextUse, PlanStep } from '../../../protocol/transcript.ts';
import type { Image, SeatEvent, SeatRequest, TurnEnd } from '../../provider.ts';
import type { CallUpdate, Meta, OfferedCommand, Reply, Update } from './messages.ts';
import type { Choice } from './settings.ts';
import type { AskedCall } from './tool-calls.ts';

/** The ways in which one agent departs from plain ACP. Each process has its own, so it may keep state. */
export interface Dialect {
  /** `_meta` of the client's capabilities. */
  clientMeta?: Meta;
  /** `_meta` of the request that opens or resumes the thread. */
  sessionMeta?: Meta;
  /** `advice` is shown when the agent is older than `version`, or does not speak ACP at all. */
  oldest?: { version?: string; advice: string; olderHaveAcp?: boolean };
  /** `session/resume` takes an unknown id for an empty thread, so only what `session/load` replays proves one. */
  resumesBlank?: boolean;
  /** Its own way to copy a thread. It gives the id of the copy, which is then resumed. */
  fork?(request: Link['request'], source: NonNullable<SeatRequest['forkOf']>, cwd: string): Promise<string>;
  /** Whether images reach the model with this `_meta`, where the agent's handshake does not tell the truth. */
  takesImages?(modelMeta: unknown): boolean;
  /** `_meta` of each prompt. */
  promptMeta?: Meta;
  /** Its own step before the thread opens. It may return the spelling of the folder under which the agent keeps threads. */
  opening?(request: Link['request']): Promise<string | undefined>;
  /** Its own last step in opening the thread. Throws if the agent lacks something that seatmux needs. */
  opened?(request: Link['request']): Promise<void> | void;
  /** The mode to enter, also after a resume. Without it, a `read` task takes any mode that is named read-only. */
  mode?: string;
  /** The value to choose, where the requested model is not itself one. Undefined keeps the current model. */
  model?(offered: Choice[], current: string | undefined): string | undefined;
  /** What to call a model whose value is opaque. */
  modelName?(value: string): string;
  /** A model's efforts, from the `_meta` that it is listed with. */
  efforts?(meta: unknown): string[] | undefined;
  /** Its own request to delete a thread, in place of `session/delete`. */
  deleteMethod?: string;

  /** Every request but to read is denied unasked, as allowing it would lift the agent's read-only mode. */
  onlyReads?: boolean;
  /** With `onlyReads`, commands are asked about all the same, as a yes runs that one command and lifts nothing. */
  relaysCommands?: boolean;
  /**
   * What a call would really do, given that an agent ignores input which its tool lacks, such as a made-up `cwd`.
   * A `read` of no paths is allowed unasked.
   */
  action?(call: AskedCall): Action;
  /** It was set up to ask before every command and edit, so the result warns of one that ran unasked. */
  asksFirst?: boolean;
  /** The `_meta` in which a denial carries its reason. Without it, the reason follows as a message. */
  denialMeta?: (reason: string | undefined) => Meta;
  /** Takes over a permission request that is really something else. Undefined leaves it a permission. */
  permission?(call: CallUpdate, link: RequestLink): Promise<Answer | undefined> | undefined;
  /** The agent's own fields in the reply that grants a request, such as the answers to a question. */
  grantFields?(call: CallUpdate, answer: Answer): object | undefined;
  /** The agent's own requests, by method. */
  requests?: Record<string, (params: unknown, link: AskingLink) => Promise<object>>;
  /** Hears the agent's own notifications. What it returns joins the running turn. */
  notified?(method: string, params: unknown, link: AskingLink): News | undefined;
  /** Restates an update in ACP's own terms, before anything else sees it. */
  restate?(update: Update): Update;
  /** Hears every update of the thread. What it returns joins the running turn, ahead of the update. */
  updated?(update: Update): News | void;
  /** Set for an agent that is known to list its slash commands. */
  commands?: {
    /** It has `/compact`, but leaves it out of the list. */
    compactsUnlisted?: boolean;
    /** Whether this command only gives the model a prompt, so that the tier still applies. */
    keepsTier?(command: OfferedCommand): boolean;
    /** Its own commands that no task may run, beside `screenCommands`. */
    refused?: RegExp;
  };

  /** Restates a message about a tool call in ACP's own terms. */
  call?(update: CallUpdate): CallUpdate;
  /** While a call of this tool is open, the text that comes is a subagent's. */
  subagentTool?: string;
  /** Tokens that are reported outside the `usage` of a reply. They are added up over the turn. */
  tokens?(message: Reply | Update): Usage | undefined;
  /** The whole plan, if this update tells it. It takes the place of ACP's own `plan`. */
  plan?: (update: Update) => PlanStep[] | undefined;
  /** The answer, where a reply has it in place of the text that was streamed. */
  output?(reply: Reply): string | undefined;
  /** Whether the model had finished, although the reply says that the turn was cancelled. */
  hadFinished?(reply: Reply): boolean;
  /** A failure that comes as an ordinary reply. */
  failure?(reply: Reply): TurnEnd | undefined;
  /** For the errors that the shared wording does not tell apart. */
  blockCode?(error: { code: number; message: string; data?: unknown }): BlockCode | undefined;

  /** Adds a message to the running turn. Rejects if the agent has not taken it. */
  steer?(message: string, link: Link): Promise<unknown>;
  /**
   * Work can outlast the brief's own reply: a message that crossed it, or a subagent in the background.
   * That work belongs to the same task. This resolves with its replies once the agent is idle.
   * `reply` is undefined if the brief ended in an error.
   */
  settle?(link: Link, reply: Reply | undefined): Promise<Reply[]>;
  /** For an agent that can drop a prompt with no reply. It rejects once that has happened to the one just sent. */
  dropped?(): Promise<never>;
  /** It ends the turn when a request is withdrawn, and a cancel while one is open would spoil its next turn. */
  stopsWhenWithdrawn?: boolean;
  /** How long after a cancel it drops a new brief. */
  deafAfterCancelMs?: number;
}

export type News =
  | SeatEvent
  /** The model has given its answer, and a hook or a finished subagent makes it go on. */
  | { type: 'answered' }
  /** The agent has begun a turn that nobody sent. */
  | { type: 'woke' }
  /** The turn is about to fail, for a better reason than the agent will give. */
  | { type: 'refused'; outcome: TurnEnd }
  /** One call of the model has ended, in this thread or a subagent's. */
  | { type: 'called'; usage: Usage; context?: ContextUse };

/** A dialect's way to its agent. */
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
   * Asks about a call that the agent may not ask about. If it then does, the same yes answers it.
   * Undefined when no task is running, or nobody answers within `limitMs`.
   */
  permit(call: CallUpdate, limitMs: number): Promise<Answer | undefined>;
  /** Asks about a call that is about to start, unless the agent has asked about the same action and got a yes. */
  confirm(call: CallUpdate): Promise<Answer | undefined>;
}

/** What the model is told of a call that seatmux has kept from starting. Undefined if the call may start. */
export function refusalOf(answer: Answer | undefined): string | undefined {
  if (!answer) return 'Nobody answered the request for this call in time.';
  if (answer.decision !== 'deny') return undefined;
  return `That was denied.${answer.reason ? ` The reason: ${answer.reason}` : ''} Carry on without it.`;
}

/** For agents that take a second `session/prompt` into the turn that is running. */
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
