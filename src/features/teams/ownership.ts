// Works out who owns each uncommitted change in a team's checkout.
import { posix } from 'node:path';
import type { Card } from '../../protocol/team.ts';
import type { NodeRecord } from '../../store/teams.ts';
import type { Change } from './change.ts';
import type { Checkout } from './checkout.ts';
import { ownWrites } from './files/own-writes.ts';

const filesShown = 100;

/** The uncommitted changes, as one node sees them. */
export interface Ownership {
  own: string[];
  /** The paths in `own` that another node has changed too. */
  shared: { other: NodeRecord; paths: string[] }[];
  /** Changes to the team's folder and the progress file, except another node's writes there outside its limits. */
  teams: string[];
  /** The pages outside the team's folder that seatmux wrote at set-up. */
  setUp: string[];
  stray: string[];
  /** Every path changed by a node that has no release commit yet, even if a seat has committed the path. */
  byNodes: string[];
}

/** Returns a test for being one of `paths` or inside one, because a report may name a folder as its output. */
export function within(paths: string[]): (path: string) => boolean {
  const named = new Set(paths);
  return (path) => path.split('/').some((_, index, parts) => named.has(parts.slice(0, index + 1).join('/')));
}

const breachesOf = ({ breach = [], accepted = [] }: NodeRecord): string[] => [
  ...breach,
  ...accepted.flatMap(({ paths }) => paths),
];

/** The node's files, including those that it wrote outside its limits, even inside the team's folder. */
export const filesOf = (node: NodeRecord): string[] => [...new Set([...node.files, ...breachesOf(node)])];

export const fileList = (paths: string[]): Pick<Card, 'files' | 'files_total'> =>
  paths.length > 0 ? { files: paths.slice(0, filesShown), files_total: paths.length } : {};

export async function ownershipOf(change: Change, node: NodeRecord, checkout: Checkout): Promise<Ownership> {
  const { files, paths } = (await change.files()).folder;
  const uncommitted = await checkout.uncommitted();
  forgetSettled(change, uncommitted);
  const others = await Promise.all(
    change.nodes
      .filter((other) => other.node !== node.node && !other.commit)
      .map(async (other) => {
        const { status, baseline } = other.turn ?? {};
        const running = status === 'working' && baseline ? await checkout.changedSince(baseline) : [];
        return { other, changed: [...filesOf(other), ...running] };
      }),
  );
  const isOwn = within(filesOf(node));
  const isOthers = within(others.flatMap(({ changed }) => changed));
  const isBreach = within(others.flatMap(({ other }) => breachesOf(other)));
  const isInFolder = within([paths.collaboration, paths.progress]);
  const isTeams = (path: string): boolean =>
    isInFolder(path) && !isBreach(path) && posix.basename(path) !== '.DS_Store';
  const written = await ownWrites(files, (path) => checkout.committedText(path));

  const own = uncommitted.filter((path) => isOwn(path) && (!isTeams(path) || breachesOf(node).includes(path)));
  const rest = uncommitted.filter((path) => !isOwn(path) && !isTeams(path) && !isOthers(path));
  return {
    own,
    shared: others
      .map(({ other, changed }) => ({ other, paths: own.filter(within(changed)) }))
      .filter(({ paths }) => paths.length > 0),
    teams: uncommitted.filter(isTeams),
    setUp: rest.filter((path) => written.includes(path)),
    stray: rest.filter((path) => !written.includes(path)),
    byNodes: [...filesOf(node), ...others.flatMap(({ changed }) => changed)],
  };
}

/**
 * Removes from each dropped node the files that have since been committed or restored.
 * A later change to such a file is somebody else's.
 */
export function forgetSettled(change: Change, uncommitted: string[]): void {
  for (const dropped of change.nodes.filter(({ state }) => state === 'dropped')) {
    const claimed = filesOf(dropped);
    const left = uncommitted.filter(within(claimed));
    if (left.length === claimed.length) continue;
    const node = change.node(dropped.node);
    node.files = left;
    node.breach = node.breach?.filter((path) => left.includes(path));
    for (const each of node.accepted ?? []) each.paths = each.paths.filter((path) => left.includes(path));
    if (node.card) node.card = { ...node.card, files: undefined, files_total: undefined, ...fileList(left) };
  }
}
