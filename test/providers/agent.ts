import type { BlockCode } from '../../src/protocol/task.ts';
import type { Provider } from '../../src/providers/provider.ts';
import type { Sandbox } from '../support/sandbox.ts';

/** What the conformance suite needs to know about an agent CLI, besides its provider's `abilities`. See `agents/`. */
export interface Agent {
  provider: Provider;
  /** A model that is not the CLI's default. */
  model: string;
  /**
   * The name that the scripted model receives for `model`. Unset for an agent that runs the directives itself, without
   * calling the scripted model.
   */
  served?: string;
  /** The cost of one model call, in US dollars. */
  cost?: number;
  /** The CLI reports its usage only when the turn ends. */
  usageAtEnd?: boolean;
  /** The reported usage leaves out what subagents use. */
  hidesSubagentUsage?: boolean;
  /** The CLI accepts a model name that it does not know. Without this flag, such a name must fail the launch. */
  takesAnyModel?: boolean;
  /** Reads the reasoning effort from the body of a model request. */
  effortOf?(body): unknown;
  /** The directive that makes the CLI read a file. `[[run cat PATH]]` by default. */
  read?(path: string): string;
  /** With read access, the CLI runs no commands at all. */
  noShellForReading?: boolean;
  /** The form in which a prompt shows a command, if the CLI does not show it unchanged. */
  shownCommand?(command: string): unknown;
  /** The CLI sends each answer whole, instead of streaming it. */
  wholeMessages?: boolean;
  /** The answer to a question reaches the model as a message, not as the tool's result. */
  answersAsMessages?: boolean;
  /** The CLI does not report a command's exit code. */
  noExitCode?: boolean;
  /** The CLI does not even report that a command failed, if the command printed something. */
  hidesFailedCommands?: boolean;
  /** Adds the home folder to the person's settings, for a CLI whose file tools refuse any path outside its folder. */
  addHomeFolder?(box: Sandbox): void;
  /** The CLI reports a file's real path, even if the model used a symlink. */
  resolvesLinks?: boolean;
  /** Overrides the block code that is expected for an HTTP status. Null means that the CLI silently retries forever. */
  blocks?: Partial<Record<401 | 402 | 429, BlockCode | null>>;
  /** The CLI's own message for HTTP 401, if it does not pass on the server's message. */
  signInWords?: RegExp;
  /**
   * What the CLI does on HTTP 500. By default, the turn fails and no retries are reported. `outlastsTest` means that
   * the CLI retries for so long that the test interrupts it.
   */
  serverFault?: { reportsRetries?: boolean; outlastsTest?: boolean };
  /** Environment variables that make the CLI stop retrying sooner. */
  fewRetries?: Record<string, string>;
  /** A model that the CLI knows does not accept images. */
  textOnlyModel?: string;
  /** A model that accepts images, if the default model does not. */
  imageModel?: string;
  /** The directive that answers with this JSON when the CLI itself handles the schema. `[[say JSON]]` by default. */
  typedAnswer?(json: string): string;
  /** The CLI has no bypass mode, or cannot enter that mode on this machine. */
  noFullTier?: boolean;
  /** Writes the settings of a person who is tired of prompts: they allow `cp`, `git restore` and every edit. */
  allowAll?(box: Sandbox): void;
  /** Installs a hook that blocks every brief, giving `reason`. */
  blockBriefs?(box: Sandbox, reason: string): void;
  /** The CLI does not report which hooks the person has. */
  hidesHooks?: boolean;
  /** The CLI does not report why a hook blocked the brief. */
  hidesHookReason?: boolean;
  /** Installs a hook that, once, sends `message` to a model that is about to stop. */
  onStop?(box: Sandbox, message: string): void;
  /** Installs a hook that runs the shell's `command` in every turn, as a formatter does. */
  onEachTurn?(box: Sandbox, command: string): void;
  /** Gives the project a slash command, which expands to `text`. */
  addCommand?(box: Sandbox, name: string, text: string): void;
  /** The directives that make the CLI give `brief` to a subagent, and wait for the subagent to finish. */
  subagent?(brief: string): string;
  /** The directives that make the CLI start more work after the turn has ended, as a goal or a timer does. */
  goesOn?: string;
  /** The directive that starts `command` with the CLI's own tool for background work. */
  background?(command: string): string;
}
