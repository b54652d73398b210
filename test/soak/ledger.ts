/** What the bosses and the person were told, as they were told it. The audit holds history against this. */
export interface Ledger {
  /** The boss of each task and round that got a receipt. */
  accepted: Map<string, string>;
  /** Every delivery of a task's or a round's end. */
  ends: { boss: string; id: string; status: string; output?: string }[];
  /** The member turns whose answer reached a boss. */
  memberAnswers: Set<string>;
  /** Every answer to a prompt that was taken. `mayAnswer` is false for a party that had no right to. */
  answers: { promptId: string; by: string; decision: string; mayAnswer: boolean }[];
  /** What each pipeline was asked for, by its token. It is noted before the call, whose receipt may be lost. */
  pipelines: Map<string, { expected: string; after?: string; keepsGoing: boolean; isCancelled: boolean }>;
  /** Refusals that no kill explains. */
  surprises: string[];
  counts: Record<string, number>;
}

export function newLedger(): Ledger {
  return {
    accepted: new Map(),
    ends: [],
    memberAnswers: new Set(),
    answers: [],
    pipelines: new Map(),
    surprises: [],
    counts: {},
  };
}

export function count({ counts }: Ledger, what: string): void {
  counts[what] = (counts[what] ?? 0) + 1;
}
