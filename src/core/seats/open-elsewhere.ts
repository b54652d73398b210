// Detects whether a process outside seatmux has a thread open. Only Codex locks a thread against a second writer.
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
  /** False if the evidence is indirect. The thread is still treated as open. */
  isCertain: boolean;
  /** A sentence that says that the thread is open, and gives the evidence. */
  fact: string;
}

/** A CLI process that is not a seat. */
interface Outsider {
  pid: number;
  parent: number;
  words: string[];
  /** The threads that the CLI's registry lists for this process. */
  threads: string[];
  cwd?: string;
  paths: string[];
  /** Why the process's folder and open files could not be read. */
  fault?: string;
}

/** A snapshot of a CLI's processes, against which any number of a folder's threads can be checked. */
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
   * A thread that is new to seatmux counts as open if there is any doubt. A seat's own thread needs more evidence,
   * because the person may well run the same CLI in the same folder: a process must name the thread, or the thread must
   * have been used since its last task.
   */
  opening(sessionId: string, { isNew, wasUsed }: { isNew: boolean; wasUsed: boolean }): Opening | undefined {
    const { provider, place, processes } = this;
    const { id, sessions = {} } = provider;
    const launchers = launchersAmong(processes);
    // A process's arguments go stale when it switches threads, so use them only if there is no better evidence.
    const unregistered = processes.filter(({ pid, threads }) => threads.length === 0 && !launchers.has(pid));
    const unexplained = sessions.holdsFiles ? [] : unregistered;
    // A CLI shows its thread a moment before it registers it. The arguments cover that gap, unless the CLI has locks.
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

/** Whether something else has used the thread since seatmux left it, as far as its CLI shows. */
export async function wasUsedSince(
  leftAt: number | undefined,
  { sessions }: Provider,
  sessionId: string,
  place: Place,
): Promise<boolean> {
  if (leftAt === undefined) return false;
  return (await sessions?.wasUsedSince?.(leftAt, sessionId, place).catch(() => false)) ?? false;
}

/**
 * Checks a thread on another machine. Only process names are visible there, so call this only for a thread that is new
 * to seatmux.
 */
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

/** The pids that only launched a registered process. A CLI may relaunch itself, and only its last process registers. */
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
