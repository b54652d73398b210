import type { Answer, Ask } from '../../../protocol/prompt.ts';
import type { BlockCode, Usage } from '../../../protocol/task.ts';
import type { Outcome, SeatEvent } from '../../provider.ts';
import type { CallUpdate, Meta, Reply, Update } from './messages.ts';
import type { Choice } from './settings.ts';

/** The ways in which one agent departs from plain ACP. Each process has its own, so it may keep state. */
export interface Dialect {
  /** `_meta` of the client's capabilities. */
  clientMeta?: Meta;
  /** `_meta` of the request that opens or resumes the thread. */
  sessionMeta?: Meta;
  /** `mend` is said to a version below `version`, and to a program that does not speak ACP at all. */
  oldest?: { version?: string; mend: string };
  /** `session/resume` takes an unknown id for an empty thread, so only what `session/load` replays proves one. */
  resumesBlank?: boolean;
  /** The mode to enter, also after a resume. Without it, a `read` task takes any mode that is named read-only. */
  mode?: string;
  /** The value to choose, where the requested model is not itself one. Undefined keeps the current model. */
  model?(offered: Choice[], current: string | undefined): string | undefined;
  /** What to call a model whose value is opaque. */
  modelName?(value: string): string;

  /** Every request but to read is denied unasked, as allowing it would lift the agent's read-only mode. */
  onlyReads?: boolean;
  /** The `_meta` in which a denial carries its reason. Without it, the reason follows as a message. */
  denialMeta?: (reason: string | undefined) => Meta;
  /** Takes over a permission request that is really something else. Undefined leaves it a permission. */
  permission?(call: CallUpdate, link: AskingLink): Promise<Answer | undefined> | undefined;
  /** The agent's own requests, by method. */
  requests?: Record<string, (params: unknown, link: AskingLink) => Promise<object>>;
  /** Hears the agent's own notifications. What it returns joins the running turn. */
  notified?(method: string, params: unknown): SeatEvent | undefined;

  /** Restates a message about a tool call in ACP's own terms. */
  call?(update: CallUpdate): CallUpdate;
  /** Tokens that are reported outside the `usage` of a reply. They are added up over the turn. */
  tokens?(message: Reply | Update): Usage | undefined;
  /** A failure that comes as an ordinary reply. */
  failure?(reply: Reply): Outcome | undefined;
  /** For the errors that the shared wording does not tell apart. */
  blockCode?(error: { code: number; message: string; data?: unknown }): BlockCode | undefined;

  steering?: Steering;
  /** It ends the turn when a request is withdrawn, and a cancel while one is open would spoil its next turn. */
  stopsWhenWithdrawn?: boolean;
  /** How long after a cancel it drops a new brief. */
  deafAfterCancelMs?: number;
}

/** A dialect's way to its agent. */
export interface Link {
  /** The thread's id is added to `params`. */
  request(method: string, params?: object): Promise<unknown>;
  prompt(text: string): Promise<Reply>;
}

export interface AskingLink extends Link {
  /** Undefined when the prompt is withdrawn. The agent is told a denial's reason afterwards. */
  ask(ask: Ask): Promise<Answer | undefined>;
}

export interface Steering {
  /** Rejects if the agent has not taken the message. */
  send(message: string, link: Link): Promise<unknown>;
  /**
   * A message that crosses the end of a turn starts another, which belongs to the same task.
   * This is called after the brief's own reply, and resolves with the further replies once the agent is idle.
   */
  settle(link: Link): Promise<Reply[]>;
}

/** For agents that take a second `session/prompt` into the turn that is running. */
export function steerByPrompt(): Steering {
  const replies: Promise<Reply>[] = [];
  return {
    send(message, link) {
      const reply = link.prompt(message);
      reply.catch(() => {});
      replies.push(reply);
      return Promise.resolve();
    },
    settle: () => Promise.all(replies.splice(0)),
  };
}
