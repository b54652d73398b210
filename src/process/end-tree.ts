import { setTimeout as delay } from 'node:timers/promises';
import { processTable, type ProcessRow } from './process-table.ts';

const politeMs = 500;
const terminateMs = 2000;
const killMs = 5000;
const pollMs = 15;

/** What proves a process ours. So is every descendant of one that is. */
export interface Proof {
  /** The start of a `NAME=value` in its environment. This finds `setsid` children and orphans. */
  marker: string;
  /** Seats whose session it is in. This finds children whose environment was stripped. */
  leaders: number[];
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
async function findMembers({ marker, leaders }: Proof, known: ProcessRow[]): Promise<ProcessRow[]> {
  const rows = (await processTable.all()).filter((row) => row.pid !== process.pid);
  const marked = new Set(await processTable.marked(rows, marker));
  const starts = new Map(known.map((row) => [row.pid, row.started]));
  const members = new Set(
    rows.filter((row) => marked.has(row.pid) || leaders.includes(row.leader) || starts.get(row.pid) === row.started),
  );
  for (const member of members) for (const row of rows) if (row.parent === member.pid) members.add(row);
  return [...members];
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
