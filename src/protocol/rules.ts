import type { Tier } from './task.ts';

export type RuleDecision = 'allow' | 'deny' | 'ask';

/** One simple command or redirect in a command line. `rule` is the rule that decided it. Otherwise `why` explains. */
export interface RulePart {
  text: string;
  decision: RuleDecision;
  rule?: string;
  why?: string;
}

/** What would happen to a command. `parts` is empty if one rule decides the whole command. */
export interface RuleTrial {
  command: string;
  tier: Tier;
  decision: RuleDecision;
  rule?: string;
  parts: RulePart[];
  /** The allow rules that a prompt would offer. */
  patterns?: string[];
}
