import type { BlockCode } from '../../src/protocol/task.ts';
import type { Provider } from '../../src/providers/provider.ts';

/** What the conformance suite needs to know of an agent, beside its provider's `abilities`. See `agents/`. */
export interface Agent {
  provider: Provider;
  /** One that is not its default. */
  model: string;
  /** That model's name at the scripted model. Unset for a stand-in, which follows the directives by itself. */
  served?: string;
  /** Of one model call. */
  cost?: number;
  /** It passes on a model that it does not know. Otherwise that fails the launch. */
  takesAnyModel?: boolean;
  /** Where a model request holds the effort. */
  effortOf?(body): unknown;
  /** The directive that makes it read a file. `[[run cat PATH]]` by default. */
  read?(path: string): string;
  /** How a prompt shows a command, if not as it is. */
  shownCommand?(command: string): unknown;
  /** Its answers come in one piece. */
  wholeMessages?: boolean;
  /** It does not say how a command exited. */
  noExitCode?: boolean;
  /** Where an HTTP status is not told as the usual code. Null: it retries for ever, and says nothing. */
  blocks?: Partial<Record<401 | 402 | 429, BlockCode | null>>;
  /** On HTTP 500. By default it fails, with no word of any retries. */
  serverFault?: { reportsRetries?: boolean; outlastsTest?: boolean };
  /** Variables that shorten its retries. */
  fewRetries?: Record<string, string>;
  /** It has no bypass mode, or cannot enter it here. */
  noFullTier?: boolean;
}
