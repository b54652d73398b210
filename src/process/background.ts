// Finds the commands that a CLI has left running. Every CLI starts a command in a new session, and a command that was
// started with `&` loses its parent. An MCP server may have its own session too, but its stdin and stdout are pipes,
// which tells it apart.
import type { Machine } from './machine.ts';

export interface BackgroundCommand {
  /** The pid of the command's first process. */
  pid: number;
  /** The processor time that each of its processes has used, in ms, by pid. */
  cpuMs: Map<number, number>;
  /** The command lines of its outermost processes, without the CLI's wrappers. */
  lines: string[];
  /** Bubblewrap leaves an empty file at each path that it hides, for as long as the command runs. */
  isMountPoint: (realPath: string) => boolean;
  /** It listens on a TCP port. */
  isServer: boolean;
}

/** Each script takes pids, and skips processes that have exited. */
export interface Scripts {
  /**
   * A line for each process: its pid, its parent, 1 if it is the first process of a command, and its processor time.
   */
  rows: string;
  /** Two fields for each process, each ended by a NUL: its pid if it listens, and its command line. */
  details: string;
}

const procScripts: Scripts = {
  rows: `piped() { [ -p /proc/$pid/fd/$1 ] || [ -S /proc/$pid/fd/$1 ]; }
for pid; do
  read -r own </proc/$pid/stat || continue
  set -- \${own##*) }; parent=$2 session=$4 ticks=$((\${12} + \${13} + \${14} + \${15}))
  [ "$1" != Z ] || continue
  read -r above </proc/$parent/stat; set -- \${above##*) }
  [ "$4" = "$session" ] && apart=0 || apart=1
  if [ $session = $pid ] && piped 0 && piped 1; then apart=0; fi
  echo $pid $parent $apart $((ticks * 10))
done`,
  // Reading a table of ports takes some milliseconds, so skip processes that have no socket.
  details: `has_socket() { for file in /proc/$pid/fd/*; do [ ! -S "$file" ] || return 0; done; return 1; }
for pid; do
  has_socket && { cat /proc/$pid/net/tcp /proc/$pid/net/tcp6; ls -l /proc/$pid/fd; } |
    awk -v pid=$pid '$4 == "0A" { listens["socket:[" $10 "]"] } $NF in listens { print pid; exit }'
  printf '\\0'; tr '\\0' ' ' </proc/$pid/cmdline; printf '\\0'
done`,
};

export const psScripts: Scripts = {
  rows: `for pid; do
  set -- $(ps -o ppid= -o stat= -o time= -p $pid)
  case $2 in
    '' | Z*) continue;;
    *s*) [ $(lsof -a -p $pid -d 0,1 -F t | grep -Ec '^t(PIPE|FIFO|unix|sock)') = 2 ] && apart=0 || apart=1;;
    *) [ $1 = 1 ] && apart=1 || apart=0;;
  esac
  echo $pid $1 $apart $(echo $3 | awk -F: '{ for (at = 1; at <= NF; at++) s = s * 60 + $at; print int(s * 1000) }')
done`,
  details: `for pid; do
  lsof -n -P -t -a -p $pid -iTCP -sTCP:LISTEN; printf '\\0'; ps -ww -o command= -p $pid; printf '\\0'
done`,
};

/** The helper processes that the sandbox starts beside every command. */
const sandboxProxy = /^seatmux-sandbox$|^\S*socat (TCP6?-LISTEN:\S+ UNIX-CONNECT:|UNIX-LISTEN:\S+ TCP:localhost:)/;
/** Copilot CLI's wrapper forks a copy of itself, which sleeps in a loop beside the command. */
const watchedWrapper = /__copilot_watchdog/;
/** A longer command line is taken to be a CLI's wrapper, which sets up a shell or a sandbox before the command. */
const longestPlainLine = 200;

/** The background commands among `pids`, which are a CLI's descendants. Throws if the processes cannot be read. */
export async function backgroundAmong(pids: number[], machine: Machine, only?: Scripts): Promise<BackgroundCommand[]> {
  const ask = async (part: keyof Scripts, of: number[]): Promise<string> => {
    if (of.length === 0) return '';
    const script = only?.[part] ?? `if [ -e /proc/self/stat ]; then ${procScripts[part]}; else ${psScripts[part]}; fi`;
    const argv = ['/bin/sh', '-c', script, 'sh', ...of.map(String)];
    const env = { PATH: '/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin', LC_ALL: 'C' };
    const { code, stdout, stderr } = await machine.run({ argv, cwd: '/', env });
    if (code !== 0) throw new Error(stderr.trim());
    return stdout;
  };
  const rows = [...(await ask('rows', pids)).matchAll(/^(\d+) (\d+) ([01]) (\d+)$/gm)].map((fields) => {
    const [, pid = 0, parent = 0, isApart, cpuMs = 0] = fields.map(Number);
    return { pid, parent, isApart, cpuMs };
  });
  const childrenOf = (parent: number): typeof rows => rows.filter((row) => row.parent === parent);
  const treeOf = (row: (typeof rows)[number]): typeof rows => [row, ...childrenOf(row.pid).flatMap(treeOf)];
  const nested = rows.filter(({ isApart }) => isApart).map(treeOf);
  const trees = nested.filter(([first]) => !nested.some((other) => other.indexOf(first!) > 0));

  const all = trees.flat().map(({ pid }) => pid);
  const details = (await ask('details', all)).split('\0');
  const detail = (pid: number, field: 0 | 1): string => details[2 * all.indexOf(pid) + field]?.trim() ?? '';
  const linesOf = ({ pid }: (typeof rows)[number]): string[] => {
    const line = detail(pid, 1);
    const isPlain = line !== '' && line.length <= longestPlainLine && !sandboxProxy.test(line);
    if (isPlain) return [line];
    return childrenOf(pid)
      .filter((child) => !watchedWrapper.test(line) || detail(child.pid, 1) !== line)
      .flatMap(linesOf);
  };
  return trees.map((tree) => {
    const first = tree[0]!;
    const lines = linesOf(first);
    // A process has no command line while it exits, or during an exec.
    const named = tree.filter(({ pid }) => detail(pid, 1) !== '');
    const last = named.at(-1);
    return {
      pid: first.pid,
      cpuMs: new Map(tree.map(({ pid, cpuMs }) => [pid, cpuMs])),
      lines: lines.length > 0 ? lines : [last ? detail(last.pid, 1) : `process ${first.pid}`],
      isMountPoint: (path) => tree.some(({ pid }) => detail(pid, 1).includes(` --ro-bind /dev/null ${path} `)),
      isServer: named.some(({ pid }) => detail(pid, 0) !== '' && !sandboxProxy.test(detail(pid, 1))),
    };
  });
}
