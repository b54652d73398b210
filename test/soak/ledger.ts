/** What the bosses and the person asked for and were told. The audit compares the database with this. */
export interface Ledger {
  /** The boss of each task and round whose id was returned. */
  accepted: Map<string, string>;
  /** Every delivery of a task's or a round's end. */
  ends: { boss: string; id: string; status: string; output?: string }[];
  /** The member turns whose answer reached a boss. */
  memberAnswers: Set<string>;
  /** Every answer to a prompt that seatmux accepted. `mayAnswer` is false if it should have been refused. */
  answers: { promptId: string; by: string; decision: string; mayAnswer: boolean }[];
  /** Each pipeline's request, by its token. It is noted before the call, because a kill may lose the reply. */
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
