// What the policy is asked, and what it answers.
import type { Machine } from '../../process/machine.ts';
import type { Answer, Ask } from '../../protocol/prompt.ts';
import type { Author } from '../../protocol/task.ts';
import type { SeatTerms } from './tier-answer.ts';

/** The terms of the task that wants to do something, as they stand now. */
export type Scope = SeatTerms & { machine: Machine };

export type Use = { by: 'seat'; ask: Ask } | { by: 'check'; command: string; author: Author };

/** A command that a project's list could allow, and the project whose list it would be added to. */
export interface Listable {
  command: string;
  folder: string;
  scope: Scope;
  project: { path: string; root: string };
}

/** Without `answer`, somebody has to be asked. `rule` names the setting that gave the answer. */
export interface Verdict {
  answer?: Answer;
  rule?: string;
  listable?: Listable;
}

/** Gives the same folder in the checkout that a worktree was made from. Any other folder is its own origin. */
export type OriginOf = (folder: string, machine: Machine) => Promise<string>;
