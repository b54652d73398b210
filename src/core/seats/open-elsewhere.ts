// Tells whether a process outside seatmux has a thread open. No CLI but Codex keeps a second writer out by itself.
import { basename } from 'node:path';
import type { LocalMachine } from '../../process/local-machine.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { seatVariable } from '../../process/marker.ts';
import { filesOf } from '../../process/process-files.ts';
import { processTable, type ProcessRow } from '../../process/process-table.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { Provider } from '../../providers/provider.ts';
import type { Place } from '../../providers/sessions/sessions.ts';

/** Programs that run a CLI's script, whose name then comes later in the command line. */
const runner = /^(node|bun|bunx|deno|npx|python[\d.]*|uvx?)$/;

export interface Opening {
  /** Without an exact sign, a thread counts as open whenever it may be. */
  isCertain: boolean;
  /** A sentence that says so, and why. */
  fact: string;
}

/** A process of a CLI that is no seat. */
interface Outsider {
  pid: number;
  parent: number;
  words: string[];
  /** The threads that the CLI's registry names for it. */
  threads: string[];
  cwd?: string;
  paths: string[];
  /** Why its folder and files are not known. */
  fault?: string;
}

/** One look at a CLI's processes, which answers for any number of a folder's threads. */
export class Outsiders {
  private constructor(
    private readonly provider: Provider,
    private readonly place: Place,
    private readonly processes: Outsider[],
    private readonly fault?: string,
  ) {}

  static async of(provider: Provider, place: Place, machine: LocalMachine): Promise<Outsiders> {
    try {
      return new Outsiders(provider, place, await findOutsiders(provider, place.env, machine));
    } catch (error) {
      return new Outsiders(provider, place, [], messageOf(error));
    }
  }

  /**
   * A thread that is new to seatmux counts as open on any doubt. A seat's own thread needs a sign that names it, or a
   * use since its last task: the person may well run the same CLI in the same folder.
   */
  opening(sessionId: string, { isNew, wasUsed }: { isNew: boolean; wasUsed: boolean }): Opening | undefined {
    const { provider, place, processes } = this;
    const { id, sessions = {} } = provider;
    const launchers = launchersAmong(processes);
    // The arguments go stale when a process moves to another thread, so any better sign outranks them.
    const unregistered = processes.filter(({ pid, threads }) => threads.length === 0 && !launchers.has(pid));
    const unexplained = sessions.holdsFiles ? [] : unregistered;
    // A screen shows its thread a moment before it registers. Only a lock closes that gap by itself.
    const named = sessions.locks ? [] : unregistered;
    const holder =
      processes.find(({ threads }) => threads.includes(sessionId)) ??
      processes.find(({ paths }) => sessions.holdsFiles && paths.some((path) => path.includes(sessionId))) ??
      named.find(({ words }) => words.some((word) => word === sessionId || word.endsWith(`=${sessionId}`)));
    if (holder)
      return {
        isCertain: true,
        fact: `The thread ${sessionId} is open outside seatmux: ${id} has it open in process ${holder.pid}.`,
      };

    const neighbour = unexplained.find(
      ({ cwd, words }) => cwd === place.realCwd && !words.some((word) => word === sessions.daemonFlag),
    );
    if (neighbour && (isNew || wasUsed))
      return maybe(
        `The thread ${sessionId} may be open outside seatmux: ${id} runs in its folder as process ${neighbour.pid}.`,
      );
    const fault = this.fault ?? processes.find(({ threads, fault }) => fault && threads.length === 0)?.fault;
    return fault !== undefined && isNew ? unchecked(sessionId, fault) : undefined;
  }
}

/** Whether the thread was taken up after seatmux left it, as far as its CLI shows. */
export async function wasUsedSince(
  leftAt: number | undefined,
  { sessions }: Provider,
  sessionId: string,
  place: Place,
): Promise<boolean> {
  if (leftAt === undefined) return false;
  return (await sessions?.wasUsedSince?.(leftAt, sessionId, place).catch(() => false)) ?? false;
}

/** Only the names of its processes can be seen on another machine, so only a thread that is new to seatmux is checked. */
export async function openingOn(
  machine: Machine,
  provider: Provider,
  sessionId: string,
  env: Environment,
): Promise<Opening | undefined> {
  const script = 'ps -ww -u "$(id -u)" -o args=';
  const { code, stdout, stderr } = await machine.run({ argv: ['/bin/sh', '-c', script], cwd: '/', env });
  if (code !== 0) return unchecked(sessionId, stderr.trim().slice(0, 200));
  const isRunning = stdout.split('\n').some((line) => isProgramOf(provider, line));
  if (!isRunning) return undefined;
  return maybe(`The thread ${sessionId} may be open outside seatmux: ${provider.id} runs on ${machine.name}.`);
}

const maybe = (fact: string): Opening => ({ isCertain: false, fact });

function unchecked(sessionId: string, fault: string): Opening {
  return maybe(`The thread ${sessionId} may be open outside seatmux: the check failed (${fault}).`);
}

async function findOutsiders(provider: Provider, env: Environment, machine: LocalMachine): Promise<Outsider[]> {
  const { sessions = {} } = provider;
  const registry = (await sessions.registry?.(env)) ?? [];
  const found = (await processTable.all()).map(async (row): Promise<Outsider[]> => {
    // Kernel threads have no session.
    if (row.leader === 0 || machine.isInSeatSession(row)) return [];
    const isIt = ({ pid, started = '' }: (typeof registry)[number]): boolean =>
      pid === row.pid && (started === row.started || !/^\d+ \d+$/.test(`${started} ${row.started}`));
    const threads = registry.filter(isIt).map(({ sessionId }) => sessionId);
    const command = row.command();
    if ((threads.length === 0 && !isProgramOf(provider, command)) || (await isOfSeat(row, machine))) return [];
    const files = await filesOf(row.pid).catch((error: unknown) => ({ paths: [], fault: messageOf(error) }));
    return [{ pid: row.pid, parent: row.parent, words: command.split(' '), threads, ...files }];
  });
  return (await Promise.all(found)).flat();
}

/** A CLI may start itself again, and then only the last of its processes registers. */
function launchersAmong(processes: Outsider[]): Set<number> {
  const pids = new Set(processes.filter(({ threads }) => threads.length > 0).map(({ parent }) => parent));
  for (const pid of pids) for (const each of processes) if (each.pid === pid) pids.add(each.parent);
  return pids;
}

async function isOfSeat(row: ProcessRow, machine: LocalMachine): Promise<boolean> {
  const env = (await processTable.environments([row], `${seatVariable}=`)).get(row.pid);
  return machine.isInsideSeat(row.pid, env ?? {});
}

function isProgramOf({ id, command }: Provider, commandLine: string): boolean {
  const program = programOf(commandLine.trim().split(' '));
  return program !== undefined && [id, programOf(command)].includes(program);
}

/** `opencode` for `/usr/lib/.opencode`, and `gemini` for `node --no-warnings /usr/lib/gemini.js`. */
function programOf([first = '', ...rest]: string[]): string | undefined {
  const word = runner.test(basename(first)) ? rest.find((each) => !each.startsWith('-')) : first;
  return word && basename(word).replace(/^\.|\.(exe|py|[cm]?js)$/g, '');
}
