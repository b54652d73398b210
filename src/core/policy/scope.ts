// What the policy is asked, and what it answers.
import type { Environment, Machine } from '../../process/machine.ts';
import type { Answer, Ask } from '../../protocol/prompt.ts';
import type { RulePart } from '../../protocol/rules.ts';
import type { Author } from '../../protocol/task.ts';
import type { SeatRequest } from '../../providers/provider.ts';

export type SeatTerms = Pick<SeatRequest, 'tier' | 'access' | 'cwd' | 'tempFolders'> & { env: Environment };

/** The terms of the task that wants to do something, as they stand now. */
export type Scope = SeatTerms & {
  machine: Machine;
  /** The CLI promises that a `read` task cannot write, so nobody may allow it a command that could. */
  isReadOnlyEnforced?: boolean;
  /** The patterns that the person has allowed for the rest of the task. */
  taskRules?: string[];
};

/** A worktree's set-up command comes from the settings, so its author is the person. */
export type Use = { by: 'seat'; ask: Ask } | { by: 'check' | 'setup'; command: string; author: Author };

/** What the person can allow beyond this once, and the project whose settings would keep it. */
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
  /** The `reason` to store with a yes. Released clients read the name of a project's exact list there. */
  reason?: string;
  offer?: Offer;
  /** How each part of a command fared, where the parts decided. */
  parts?: Part[];
}

/** Gives the same folder in the checkout that a worktree was made from. Any other folder is its own origin. */
export type OriginOf = (folder: string, machine: Machine) => Promise<string>;
