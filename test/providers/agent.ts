import type { BlockCode } from '../../src/protocol/task.ts';
import type { Provider } from '../../src/providers/provider.ts';
import type { Sandbox } from '../support/sandbox.ts';

/** What the conformance suite needs to know of an agent, beside its provider's `abilities`. See `agents/`. */
export interface Agent {
  provider: Provider;
  /** One that is not its default. */
  model: string;
  /** That model's name at the scripted model. Unset for a stand-in, which follows the directives by itself. */
  served?: string;
  /** Of one model call. */
  cost?: number;
  /** It reports its usage only when the turn ends. */
  usageAtEnd?: boolean;
  /** Its usage leaves out what subagents use. */
  hidesSubagentUsage?: boolean;
  /** It passes on a model that it does not know. Otherwise that fails the launch. */
  takesAnyModel?: boolean;
  /** Where a model request holds the effort. */
  effortOf?(body): unknown;
  /** The directive that makes it read a file. `[[run cat PATH]]` by default. */
  read?(path: string): string;
  /** With read access it runs no command at all. */
  noShellForReading?: boolean;
  /** How a prompt shows a command, if not as it is. */
  shownCommand?(command: string): unknown;
  /** Its answers come in one piece. */
  wholeMessages?: boolean;
  /** The answer to a question reaches the model as a message, not as the tool's result. */
  answersAsMessages?: boolean;
  /** It does not say how a command exited. */
  noExitCode?: boolean;
  /** It does not even say that a command failed, if the command printed something. */
  hidesFailedCommands?: boolean;
  /** Its file tools refuse any path outside its folder. This adds the home folder in the person's settings. */
  addHomeFolder?(box: Sandbox): void;
  /** It names a file by its real path, whatever link the model went through. */
  resolvesLinks?: boolean;
  /** Where an HTTP status is not told as the usual code. Null: it retries for ever, and says nothing. */
  blocks?: Partial<Record<401 | 402 | 429, BlockCode | null>>;
  /** Its own words for HTTP 401, if it does not pass on the server's. */
  signInWords?: RegExp;
  /** On HTTP 500. By default it fails, with no word of any retries. */
  serverFault?: { reportsRetries?: boolean; outlastsTest?: boolean };
  /** Variables that shorten its retries. */
  fewRetries?: Record<string, string>;
  /** One that it knows to take no images. */
  textOnlyModel?: string;
  /** One that takes images, if its default does not. */
  imageModel?: string;
  /** The directive that gives this JSON as the answer to a schema that the CLI itself has. `[[say JSON]]` by default. */
  typedAnswer?(json: string): string;
  /** It has no bypass mode, or cannot enter it here. */
  noFullTier?: boolean;
  /** Writes the settings of a person who is tired of prompts: they allow `cp`, `git restore` and every edit. */
  allowAll?(box: Sandbox): void;
  /** Installs a hook that blocks every brief, giving `reason`. */
  blockBriefs?(box: Sandbox, reason: string): void;
  /** It does not tell which hooks the person has. */
  hidesHooks?: boolean;
  /** It does not pass on why a hook blocked the brief. */
  hidesHookReason?: boolean;
  /** Installs a hook that, once, sends `message` to a model that is about to stop. */
  onStop?(box: Sandbox, message: string): void;
  /** Installs a hook that runs the shell's `command` in every turn, as a formatter does. */
  onEachTurn?(box: Sandbox, command: string): void;
  /** Gives the project a slash command, which expands to `text`. */
  addCommand?(box: Sandbox, name: string, text: string): void;
  /** The directives that make it give `brief` to a subagent, and wait for that. */
  subagent?(brief: string): string;
  /** The directives that make it go on by itself after the turn, as with a goal or a timer. */
  goesOn?: string;
  /** The directive that starts `command` with the CLI's own means for background work. */
  background?(command: string): string;
}
