import type { Tier } from './task.ts';

export type RuleDecision = 'allow' | 'deny' | 'ask';

/** One simple command or redirect of a command line. `rule` decided it, or `why` says why none did. */
export interface RulePart {
  text: string;
  decision: RuleDecision;
  rule?: string;
  why?: string;
}

/** What would happen to a command. `parts` is empty where one rule decides for all of it. */
export interface RuleTrial {
  command: string;
  tier: Tier;
  decision: RuleDecision;
  rule?: string;
  parts: RulePart[];
  /** The allow rules that a prompt would offer. */
  patterns?: string[];
}
