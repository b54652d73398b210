import { execFile } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Environment } from './machine.ts';

export interface ProcessRow {
  pid: number;
  parent: number;
  /** Its session id on Linux. macOS does not report sessions, so there it is the process group. */
  leader: number;
  /** The start time. Together with `pid` it identifies one process, whereas a pid alone can be reused. */
  started: string;
  /** Stopped by a signal such as SIGSTOP, or by a debugger. */
  isSuspended: boolean;
  /** Its command line, joined by spaces. */
  command(): string;
}

interface ProcessTable {
  /** Every process that still runs. Kernel threads may be left out. */
  all(): Promise<ProcessRow[]>;
  one(pid: number): Promise<ProcessRow | undefined>;
  /** By pid, the readable environments among `rows` that have a `NAME=value` beginning with `prefix`. */
  environments(rows: ProcessRow[], prefix: string): Promise<Map<number, Environment>>;
}

function environmentOf(variables: string[]): Environment {
  const named = variables.filter((variable) => variable.includes('='));
  return Object.fromEntries(named.map((variable) => variable.split(/=(.*)/s, 2) as [string, string]));
}

function readCommand(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
  } catch {
    return '';
  }
}

const statBuffer = Buffer.allocUnsafe(4096);

/**
 * Reuses one buffer, because a scan reads this file for every process. For a file that reports size 0, `readFileSync`
 * allocates a new buffer and makes twice the system calls.
 */
function statLine(pid: number): string {
  const file = openSync(`/proc/${pid}/stat`, 'r');
  try {
    return statBuffer.toString('latin1', 0, readSync(file, statBuffer));
  } finally {
    closeSync(file);
  }
}

/** The fields after the name in brackets, which may hold spaces and brackets of its own. */
const fieldsOf = (stat: string): string[] => stat.slice(stat.lastIndexOf(')') + 2).split(' ');

function readStat(pid: number): ProcessRow | undefined {
  try {
    const fields = fieldsOf(statLine(pid));
    if (fields[0] === 'Z') return undefined;
    const isSuspended = fields[0]?.toUpperCase() === 'T';
    const command = (): string => readCommand(pid);
    return {
      pid,
      parent: Number(fields[1]),
      leader: Number(fields[3]),
      started: fields[19] ?? '',
      isSuspended,
      command,
    };
  } catch {
    return undefined;
  }
}

/**
 * The pids of the kernel threads, which are most of the table and are all children of process 2. In a container,
 * process 2 is an ordinary process, so check its flag first.
 */
function kernelThreads(): Set<string> {
  const kernelThreadFlag = 0x200000;
  try {
    const isKernels = Number(fieldsOf(statLine(2))[6]) & kernelThreadFlag;
    return new Set(isKernels ? readFileSync('/proc/2/task/2/children', 'latin1').split(' ') : []);
  } catch {
    return new Set();
  }
}

const procTable: ProcessTable = {
  all() {
    const skipped = kernelThreads();
    const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && !skipped.has(name));
    return Promise.resolve(pids.flatMap((pid) => readStat(Number(pid)) ?? []));
  },
  one: (pid) => Promise.resolve(readStat(pid)),
  async environments(rows, prefix) {
    // Skip any kernel threads that `all` could not leave out. They have no session, and no environment to read.
    const pids = rows.filter((row) => row.leader > 0).map((row) => row.pid);
    const texts = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '')));
    return new Map(
      texts.flatMap((text, index) =>
        `\0${text}`.includes(`\0${prefix}`) ? [[pids[index]!, environmentOf(text.split('\0'))]] : [],
      ),
    );
  },
};

function ps(selection: string[], columns: string[]): Promise<string[]> {
  const args = [...selection, ...columns.flatMap((column) => ['-o', `${column}=`])];
  return new Promise((resolve, reject) =>
    execFile('/bin/ps', args, { maxBuffer: Infinity, env: { LC_ALL: 'C' } }, (error, stdout) => {
      // `ps -p` exits with 1 when the process has gone.
      if (error && !(error.code === 1 && selection.includes('-p'))) reject(new Error(error.message));
      else resolve(stdout.split('\n'));
    }),
  );
}

async function psRows(...selection: string[]): Promise<ProcessRow[]> {
  const lines = await ps(['-ww', ...selection], ['pid', 'ppid', 'pgid', 'stat', 'lstart', 'command']);
  return lines.flatMap((line) => {
    // The start time is five words, such as `Tue Mar  3 09:15:00 2026`.
    const [, pid, parent, leader, state, started = '', command = ''] =
      /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\S+(?: +\S+){4}) *(.*)/.exec(line) ?? [];
    if (!state || state.startsWith('Z')) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      leader: Number(leader),
      started: started.replace(/ +/g, '-'),
      isSuspended: /^T/i.test(state),
      command: () => command,
    };
  });
}

export const psTable: ProcessTable = {
  all: () => psRows('-A'),
  one: async (pid) => (pid > 0 ? (await psRows('-p', `${pid}`))[0] : undefined),
  async environments(rows, prefix) {
    const commands = new Map(rows.map((row) => [row.pid, row.command()]));
    const found = new Map<number, Environment>();
    for (const line of await ps(['axeww'], ['pid', 'command'])) {
      const [, pid, text = ''] = /^ *(\d+) +(.*)/.exec(line) ?? [];
      const command = commands.get(Number(pid));
      // `ps` prints the environment after the arguments. A marker in the arguments, as in a `grep` for it, does not
      // count.
      const variables = command !== undefined && text.startsWith(command) ? text.slice(command.length) : '';
      if (variables.includes(` ${prefix}`)) found.set(Number(pid), environmentOf(variables.split(/ (?=[^\s=]+=)/)));
    }
    return found;
  },
};

export const processTable = existsSync('/proc/self/stat') ? procTable : psTable;

/** An id that, unlike a pid, is never reused. */
export const idOf = ({ pid, started }: ProcessRow): string => `${pid}@${started}`;

/** The process itself, then its parent, and so on up. */
export async function lineageOf(pid: number): Promise<ProcessRow[]> {
  const lineage: ProcessRow[] = [];
  for (let row = await processTable.one(pid); row; row = await processTable.one(row.parent)) {
    lineage.push(row);
    if (row.parent <= 1) break;
  }
  return lineage;
}
