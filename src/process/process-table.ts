import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

export interface ProcessRow {
  pid: number;
  parent: number;
  /** Its session on Linux. macOS does not tell sessions, so there it is the process group. */
  leader: number;
  /** With `pid`, names one process for good: a pid alone is reused. */
  started: string;
  /** By a signal such as SIGSTOP, or by a debugger. */
  isSuspended: boolean;
}

interface ProcessTable {
  /** Every process that still runs. */
  all(): Promise<ProcessRow[]>;
  one(pid: number): Promise<ProcessRow | undefined>;
  /** The pids among `rows` with a variable whose `NAME=value` begins with `prefix`. */
  marked(rows: ProcessRow[], prefix: string): Promise<number[]>;
}

function readStat(pid: number): ProcessRow | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The name in brackets may hold spaces and brackets of its own.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return undefined;
    const isSuspended = fields[0]?.toUpperCase() === 'T';
    return { pid, parent: Number(fields[1]), leader: Number(fields[3]), started: fields[19] ?? '', isSuspended };
  } catch {
    return undefined;
  }
}

const procTable: ProcessTable = {
  all: () =>
    Promise.resolve(readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && readStat(Number(name))) || [])),
  one: (pid) => Promise.resolve(readStat(pid)),
  async marked(rows, prefix) {
    // Kernel threads have no session, and no environment to read.
    const pids = rows.filter((row) => row.leader > 0).map((row) => row.pid);
    const environments = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '')));
    return pids.filter((_, index) => `\0${environments[index]}`.includes(`\0${prefix}`));
  },
};

async function ps(...args: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', args, { maxBuffer: Infinity, env: { LC_ALL: 'C' } });
  return stdout.split('\n');
}

export const psTable: ProcessTable = {
  async all() {
    const lines = await ps('-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=', '-o', 'stat=', '-o', 'lstart=');
    return lines.flatMap((line) => {
      const [pid, parent, leader, state, ...started] = line.trim().split(/\s+/);
      if (!state || state.startsWith('Z')) return [];
      const isSuspended = /^T/i.test(state);
      return {
        pid: Number(pid),
        parent: Number(parent),
        leader: Number(leader),
        started: started.join('-'),
        isSuspended,
      };
    });
  },
  one: async (pid) => (await psTable.all()).find((row) => row.pid === pid),
  async marked(_, prefix) {
    // The environment is printed after the arguments. A marker among the arguments, as grep's, proves nothing.
    const listed = async (flags: string): Promise<number[]> =>
      (await ps(flags, '-o', 'pid=', '-o', 'command='))
        .filter((line) => line.includes(` ${prefix}`))
        .map((line) => parseInt(line));
    const [anywhere, inArguments] = await Promise.all([listed('axeww'), listed('axww')]);
    return anywhere.filter((pid) => !inArguments.includes(pid));
  },
};

export const processTable = process.platform === 'linux' ? procTable : psTable;

/** The process itself, then its parent, and so on up. */
export async function lineageOf(pid: number): Promise<ProcessRow[]> {
  const lineage: ProcessRow[] = [];
  for (let row = await processTable.one(pid); row; row = await processTable.one(row.parent)) {
    lineage.push(row);
    if (row.parent <= 1) break;
  }
  return lineage;
}
