export type RuleDecision = 'allow' | 'deny' | 'ask';

/** One simple command or redirect of a command line. `rule` decided it, or `why` says why none did. */
export interface RulePart {
  text: string;
  decision: RuleDecision;
  rule?: string;
  why?: string;
}
