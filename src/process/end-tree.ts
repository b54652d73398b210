import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Environment } from './machine.ts';
import { idOf, processTable, type ProcessRow } from './process-table.ts';
import { isSharedServer, isTmux, withOwnMarkers } from './shared-servers.ts';

const politeMs = 500;
const terminateMs = 2000;
const killMs = 5000;
const pollMs = 15;

/** The ways to identify a process as ours. Its descendants are ours too, except for shared servers. */
export interface Proof {
  /** The start of a `NAME=value` in its environment. This finds `setsid` children and orphans. */
  marker: string;
  /** The pids of session leaders: their sessions are ours. This finds children whose environment was stripped. */
  leaders: number[];
  /** The ids of processes that were seen in the tree. This finds orphans whose environment is hidden. */
  seen?: string[];
}

/** Ends every process that `proof` covers. With `askPolitely`, they first get a moment to exit without a signal. */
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

interface Scan {
  rows: ProcessRow[];
  /** Of the processes that have one of seatmux's variables. */
  environments: Map<number, Environment>;
}

const oneAtATime = pLimit(1);
let nextScan: Promise<Scan> | undefined;

/**
 * Everybody who asks during a scan shares the next one, which still begins after they asked. With a scan for each
 * caller, the time to end many seats would grow with the square of their number.
 */
function scan(): Promise<Scan> {
  nextScan ??= oneAtATime(async () => {
    nextScan = undefined;
    const rows = (await processTable.all()).filter((row) => row.pid !== process.pid);
    return { rows, environments: await processTable.environments(rows, 'SEATMUX_') };
  });
  return nextScan;
}

/** `known` are members from an earlier scan. They stay members even if their parent has died since. */
async function findMembers({ marker, leaders, seen = [] }: Proof, known: ProcessRow[]): Promise<ProcessRow[]> {
  const { rows, environments } = await scan();
  const marked = await markedAmong(environments, marker);
  return membersAmong(rows, { leaders, seen: [...seen, ...known.map(idOf)] }, marked);
}

async function markedAmong(environments: Scan['environments'], marker: string): Promise<Set<number>> {
  const mark = marker.slice(marker.indexOf('=') + 1);
  const marked = new Set<number>();
  for (const [pid, env] of environments) {
    // A cheap first filter, which avoids asking tmux about the processes of other trees.
    if (!Object.values(env).some((value) => value.includes(mark))) continue;
    const variables = Object.entries(await withOwnMarkers(env));
    if (variables.some(([name, value]) => `${name}=${value}`.startsWith(marker))) marked.add(pid);
  }
  return marked;
}

/** The rows that belong to a tree. Without `marked`, it uses only sessions, `seen` ids and descent. */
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
      // The process has exited since the scan.
    }
  }
}
