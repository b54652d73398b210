// seatmux sometimes writes while a department is at work. Those writes must not count as that department's.
import type { Change } from './change.ts';
import { hashesOf, type Baseline } from './checkout.ts';

export function runningBaseline(change: Change): Baseline | undefined {
  const busy = change.nodes.find(({ turn }) => turn?.status === 'working');
  return busy && change.node(busy.node).turn?.baseline;
}

/** Takes the files, as they are now, into the baseline of the assignment that is running. */
export async function noteOwnWrites(change: Change, paths: string[]): Promise<void> {
  const baseline = runningBaseline(change);
  if (baseline) baseline.files = [...new Map([...baseline.files, ...(await hashesOf(change.record.root, paths))])];
}
