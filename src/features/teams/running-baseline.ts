// seatmux sometimes writes while a department is at work. Those writes must not count as that department's.
import type { Change } from './change.ts';
import { hashesOf, type Baseline } from './checkout.ts';

export function runningBaseline(change: Change): Baseline | undefined {
  const busy = change.workingNode;
  return busy && change.node(busy.node).turn?.baseline;
}

/** Records the files' current hashes in the baseline of the running assignment, if there is one. */
export async function noteOwnWrites(change: Change, paths: string[]): Promise<void> {
  const baseline = runningBaseline(change);
  if (baseline) baseline.files = [...new Map([...baseline.files, ...(await hashesOf(change.record.root, paths))])];
}
