import { once } from 'node:events';
import { watch } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { spawn, type IPty } from 'node-pty';
import pLimit from 'p-limit';
import { seatVariable } from '../../src/process/marker.ts';
import { processTable } from '../../src/process/process-table.ts';
import type { Dice } from './dice.ts';
import type { Heartbeat } from './heartbeat.ts';
import { count, type Ledger } from './ledger.ts';
import type { McpServer } from './mcp-server.ts';

/** Lists the soak's own processes. Only they have the soak's scratch folder as their `HOME`. */
export async function processesOf(home: string): Promise<{ pid: number; args: string; seat?: string }[]> {
  const environments = await processTable.environments(await processTable.all(), `HOME=${home}`);
  const pids = [...environments.keys()];
  if (pids.length === 0) return [];
  const { stdout } = await execa('ps', ['-ww', '-o', 'pid=,args=', '-p', pids.join()], { reject: false, lines: true });
  return stdout.map((line) => {
    const pid = parseInt(line);
    return { pid, args: line.trim(), seat: environments.get(pid)[seatVariable]?.split(':')[1] };
  });
}

/** A control room on a PTY, opened again whenever it dies. */
export function keepRoomOpen(command: string[], env: Record<string, string>, cwd: string, ledger: Ledger) {
  let pty: IPty;
  let onClosed: (() => void) | undefined;
  let lastWords: string;
  const open = () => {
    lastWords = '';
    pty = spawn(command[0], command.slice(1), { env, cwd, cols: 100, rows: 30, name: 'xterm-256color' });
    pty.onData((text) => (lastWords = (lastWords + text).slice(-1000)));
    pty.onExit(({ signal }) => {
      if (onClosed) return onClosed();
      if (!signal && !lastWords.includes('The supervisor')) ledger.surprises.push(`A control room left: ${lastWords}`);
      open();
    });
  };
  open();
  return {
    pid: () => pty.pid,
    hasDrawn: () => lastWords !== '',
    close: () =>
      new Promise<void>((resolve) => {
        onClosed = resolve;
        pty.kill('SIGKILL');
      }),
  };
}

const deck = ['supervisors', 'control rooms', 'MCP servers', 'MCP servers', 'seats', 'seats', 'seats'] as const;
type Kind = (typeof deck)[number];
type Victim = { pid: number; seat?: string };

interface Parts {
  home: string;
  servers: McpServer[];
  room: { pid(): number };
  /** A file that changes whenever a check ends. */
  checkSignal: string;
  heartbeat: Heartbeat;
  dice: Dice;
  ledger: Ledger;
  /** The mean time between two kills. */
  killMs: number;
  isOnRelease(): boolean;
}

/** Sends SIGKILL to the soak's processes, and notes each kill in the ledger. */
export class Killer {
  /** Set during the upgrade, so that the audit can tell whether the old supervisor exits by itself. */
  sparesSupervisor = false;
  /** Runs a function while no process is being killed. */
  readonly betweenKills = pLimit(1);

  constructor(private readonly parts: Parts) {}

  /** Takes the kinds of process from a shuffled deck, so that even a short run kills every kind. */
  async run(signal: AbortSignal) {
    const { dice, killMs } = this.parts;
    for (;;) {
      for (const kind of dice.shuffled([...deck])) {
        await delay(dice.below(2 * killMs), undefined, { signal }).catch(() => {});
        if (signal.aborted) return;
        const isAimed = kind === 'supervisors' && dice.chance(0.5);
        await this.betweenKills(() => (kind === 'supervisors' && this.sparesSupervisor) || this.kill(kind, isAimed));
      }
    }
  }

  /** With `isAimed`, waits for a check first. Random kills seldom hit a task whose turn has finished. */
  async kill(kind: Kind, isAimed = false) {
    const { dice, isOnRelease } = this.parts;
    const victim = dice.pick(await this.processes(kind));
    if (!victim) return;
    if (isAimed && !isOnRelease()) await this.nextCheck();
    this.killProcess(kind, victim);
  }

  killProcess(kind: Kind, victim: Victim) {
    const { ledger, heartbeat, isOnRelease } = this.parts;
    // The release stores an answer only when its task ends, so a crash may lose the answer of any unfinished task.
    const storedUntil = kind === 'supervisors' && isOnRelease() ? 0 : heartbeat.storedUntil;
    const from = Date.now();
    if (!kill(victim.pid)) return;
    ledger.disruptions.push({ kind, target: victim.seat, from, to: Date.now(), storedUntil });
    count(ledger, `${kind} killed`);
  }

  private async processes(kind: Kind): Promise<Victim[]> {
    const { home, servers, room } = this.parts;
    if (kind === 'control rooms') return [{ pid: room.pid() }];
    if (kind === 'MCP servers') return servers.flatMap(({ pid }) => (pid ? { pid } : []));
    return (await processesOf(home)).filter(({ args }) => (kind === 'seats' ? /seat\.mjs$/ : / supervise$/).test(args));
  }

  private async nextCheck() {
    const { checkSignal, killMs } = this.parts;
    const watcher = watch(checkSignal);
    await once(watcher, 'change', { signal: AbortSignal.timeout(killMs) }).catch(() => {});
    watcher.close();
  }
}

export function kill(pid: number): boolean {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}
