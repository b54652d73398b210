import type { Usage } from '../../src/protocol/task.ts';

/** A kill, a cancel or a steer. Each can cut a turn short. */
export interface Disruption {
  kind: 'supervisors' | 'seats' | 'MCP servers' | 'control rooms' | 'cancel' | 'steer';
  /** The id of the killed seat, or of the task that was cancelled or steered. */
  target?: string;
  /** The times just before and just after the signal was sent. A request has only the first. */
  from: number;
  to?: number;
  /** A seat's reply from before this time had to be stored by then. See `Heartbeat`. */
  storedUntil: number;
}

/** What the bosses and the person asked for and were told. The audit compares the database with this. */
export interface Ledger {
  /** The boss of each task and round whose id was returned. */
  accepted: Map<string, string>;
  /** Every delivery of a task's or a round's end. */
  ends: { boss: string; id: string; status: string; output?: string; usage?: Usage; landed?: string }[];
  /** The answer of each member's turn that reached a boss, by the turn's task. */
  memberAnswers: Map<string, string>;
  /** Every answer to a prompt that seatmux accepted. `mayAnswer` is false if it should have been refused. */
  answers: { promptId: string; by: string; decision: string; mayAnswer: boolean }[];
  /** Each pipeline's request, by its token. It is noted before the call, because a kill may lose the reply. */
  pipelines: Map<string, { expected: string; after?: string; keepsGoing: boolean; isCancelled: boolean }>;
  /** The commits that were on a branch when a pipeline's result arrived, before its boss discarded the worktree. */
  keptCommits: Set<string>;
  /** The rows of the supervisor's usage report, at the end of the run. */
  usageTotals: Usage[];
  disruptions: Disruption[];
  /** Set when the install is replaced. `oldSupervisor` is set once the new supervisor runs. */
  upgrade?: { installedAt: number; oldSupervisor?: 'exited' | 'was killed' | 'stayed' };
  /** Refusals that no kill explains. */
  surprises: string[];
  counts: Record<string, number>;
}

export function newLedger(): Ledger {
  return {
    accepted: new Map(),
    ends: [],
    memberAnswers: new Map(),
    answers: [],
    pipelines: new Map(),
    keptCommits: new Set(),
    usageTotals: [],
    disruptions: [],
    surprises: [],
    counts: {},
  };
}

export function count({ counts }: Ledger, what: string): void {
  counts[what] = (counts[what] ?? 0) + 1;
}
