import type { Assignment, NodeRecord } from '../../store/teams.ts';
import type { Change } from './change.ts';
import type { Checkout } from './checkout.ts';
import { itemsIn } from './files/report.ts';
import { reportOf } from './hand-in.ts';

/**
 * Adds to a node the files that a department changed in manual mode, in one of the person's own windows. Those windows
 * do not take turns. If another node was active meanwhile, git cannot tell the authors apart, so only the changed files
 * that the report lists under Outputs count.
 */
export async function noteManualWork(
  change: Change,
  node: NodeRecord,
  turn: Assignment,
  checkout: Checkout | undefined,
): Promise<void> {
  if (turn.status !== 'manual' || !turn.baseline || !checkout || !['work', 'design'].includes(turn.purpose)) return;
  const { folder } = await change.files();
  const { collaboration, progress } = folder.paths;
  const changed = await checkout.changedSince(turn.baseline);
  const isAlone = change.nodes.every((other) => other === node || (!other.turn && other.updated_at < turn.asked_at));
  const report = await reportOf(change, node, turn);
  const outputs = report ? itemsIn(report, 'outputs') : [];
  const folders = await Promise.all(outputs.map((item) => folder.existing(item)));
  const isNamed = (path: string): boolean =>
    outputs.some((item) => item.includes(path)) || folders.some((each) => each && `${path}/`.startsWith(`${each}/`));
  const own = changed.filter(
    (path) => path !== progress && !path.startsWith(`${collaboration}/`) && (isAlone || isNamed(path)),
  );
  node.files = [...new Set([...node.files, ...own])];
}
