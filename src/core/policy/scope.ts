// What the policy is asked, and what it answers.
import type { Environment, Machine } from '../../process/machine.ts';
import type { Answer, Ask } from '../../protocol/prompt.ts';
import type { RulePart } from '../../protocol/rules.ts';
import type { Author } from '../../protocol/task.ts';
import type { SeatRequest } from '../../providers/provider.ts';

export type SeatTerms = Pick<SeatRequest, 'tier' | 'access' | 'cwd' | 'tempFolders'> & { env: Environment };

/** The current terms of the task that wants to do something. */
export type Scope = SeatTerms & {
  machine: Machine;
  /**
   * The CLI guarantees that a `read` task cannot write, so not even the person may allow a command that could write.
   */
  isReadOnlyEnforced?: boolean;
  /** The patterns that the person has allowed for the rest of the task. */
  taskRules?: string[];
};

/** A worktree's set-up command comes from the settings, so its author is the person. */
export type Use = { by: 'seat'; ask: Ask } | { by: 'check' | 'setup'; command: string; author: Author };

/** The lasting approvals that a prompt offers the person, and the project whose settings would store them. */
export interface Offer {
  project: { path: string; root: string };
  /** What "always" adds: an exact command or a host. */
  always: { list: 'allow' | 'sandbox.hosts'; entry: string };
  /** With these allow rules, the command would pass. */
  patterns?: string[];
}

export type Part = RulePart & { pattern?: string };

/** Without `answer`, somebody has to be asked. `rule` names what gave the answer. */
export interface Verdict {
  answer?: Answer;
  rule?: string;
  /** The `reason` to store with an approval. Released clients expect the name of the project's `allow` list here. */
  reason?: string;
  offer?: Offer;
  /** The decision on each part of a command, if the verdict came from its parts. */
  parts?: Part[];
}

/** Maps a folder in a worktree to the same folder in the original checkout. Any other folder maps to itself. */
export type OriginOf = (folder: string, machine: Machine) => Promise<string>;
