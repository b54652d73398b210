import { setTimeout as delay } from 'node:timers/promises';
import { idOf, processTable, type ProcessRow } from './process-table.ts';
import { isSharedServer, isTmux, withOwnMarkers } from './shared-servers.ts';

const politeMs = 500;
const terminateMs = 2000;
const killMs = 5000;
const pollMs = 15;

/** What proves a process ours. So is every descendant of one that is, short of a shared server. */
export interface Proof {
  /** The start of a `NAME=value` in its environment. This finds `setsid` children and orphans. */
  marker: string;
  /** Seats whose session it is in. This finds children whose environment was stripped. */
  leaders: number[];
  /** The ids of processes that were seen in the tree. This finds orphans whose environment is hidden. */
  seen?: string[];
}

/** Ends every process that `proof` covers. Where `askPolitely` is given, they first get a moment to leave by themselves. */
export async function endTree(proof: Proof, askPolitely?: () => void): Promise<void> {
  let members = await findMembers(proof, []);
  if (askPolitely) {
    askPolitely();
    await untilGone(members, politeMs, proof.leaders);
    members = await findMembers(proof, members);
  }
  if (members.length === 0) return;
  signal(members, 'SIGTERM');
  await untilGone(members, terminateMs);
  // A dying process may fork once more, so look again until nothing is found.
  const deadline = performance.now() + killMs;
  while ((members = await findMembers(proof, members)).length > 0 && performance.now() < deadline) {
    signal(members, 'SIGKILL');
    await delay(pollMs);
  }
}

export async function treeOf(proof: Proof): Promise<number[]> {
  return (await findMembers(proof, [])).map(({ pid }) => pid);
}

/** `known` keeps hold of members whose link to the tree has died since they were found. */
async function findMembers({ marker, leaders, seen = [] }: Proof, known: ProcessRow[]): Promise<ProcessRow[]> {
  const rows = (await processTable.all()).filter((row) => row.pid !== process.pid);
  const marked = await markedAmong(rows, marker);
  return membersAmong(rows, { leaders, seen: [...seen, ...known.map(idOf)] }, marked);
}

async function markedAmong(rows: ProcessRow[], marker: string): Promise<Set<number>> {
  const mark = marker.slice(marker.indexOf('=') + 1);
  const marked = new Set<number>();
  for (const [pid, env] of await processTable.environments(rows, 'SEATMUX_')) {
    // This spares asking tmux about the processes of other trees.
    if (!Object.values(env).some((value) => value.includes(mark))) continue;
    const variables = Object.entries(await withOwnMarkers(env));
    if (variables.some(([name, value]) => `${name}=${value}`.startsWith(marker))) marked.add(pid);
  }
  return marked;
}

/** With nothing `marked`, it goes by sessions, sightings and descent alone. */
export function membersAmong(
  rows: ProcessRow[],
  { leaders, seen = [] }: Omit<Proof, 'marker'>,
  marked = new Set<number>(),
): ProcessRow[] {
  const childrenOf = ({ pid }: ProcessRow): ProcessRow[] => rows.filter(({ parent }) => parent === pid);
  const members = new Set(
    rows.filter((row) => marked.has(row.pid) || leaders.includes(row.leader) || seen.includes(idOf(row))),
  );
  for (const member of members) if (!isTmux(member)) for (const child of childrenOf(member)) members.add(child);

  const isApart = (row: ProcessRow): boolean => !leaders.includes(row.leader);
  const shared = new Set([...members].filter((row) => isApart(row) && isSharedServer(row)));
  for (const row of shared) for (const child of childrenOf(row)) shared.add(child);
  const servesOthers = (row: ProcessRow): boolean => childrenOf(row).some((child) => !members.has(child));
  return [...members].filter((row) => !shared.has(row) && !(isApart(row) && servesOthers(row)));
}

async function untilGone(members: ProcessRow[], ms: number, only?: number[]): Promise<void> {
  const deadline = performance.now() + ms;
  for (const { pid, started } of members.filter((member) => only?.includes(member.pid) ?? true)) {
    while ((await processTable.one(pid))?.started === started && performance.now() < deadline) await delay(pollMs);
  }
}

function signal(members: ProcessRow[], name: NodeJS.Signals): void {
  for (const { pid } of members) {
    try {
      process.kill(pid, name);
    } catch {
      // It has gone since it was found.
    }
  }
}
