import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { spawn, type IPty } from 'node-pty';
import { processTable } from '../../src/process/process-table.ts';
import { command } from '../support/command.ts';
import type { Dice } from './dice.ts';
import type { McpServer } from './mcp-server.ts';
import { count, type Ledger } from './ledger.ts';

/** Lists the soak's own processes. Only they have the soak's scratch folder as their `HOME`. */
export async function processesOf(home: string): Promise<{ pid: number; args: string }[]> {
  const pids = [...(await processTable.environments(await processTable.all(), `HOME=${home}`)).keys()];
  if (pids.length === 0) return [];
  const { stdout } = await execa('ps', ['-ww', '-o', 'pid=,args=', '-p', pids.join()], { reject: false, lines: true });
  return stdout.map((line) => ({ pid: parseInt(line), args: line.trim() }));
}

/** A control room on a PTY, opened again whenever it dies. */
export function keepRoomOpen(env: Record<string, string>, cwd: string, ledger: Ledger) {
  let pty: IPty;
  let onClosed: (() => void) | undefined;
  const open = () => {
    let lastWords = '';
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
    close: () =>
      new Promise<void>((resolve) => {
        onClosed = resolve;
        pty.kill('SIGKILL');
      }),
  };
}

interface Parts {
  home: string;
  servers: McpServer[];
  room: { pid(): number };
  dice: Dice;
  ledger: Ledger;
  /** The mean time between two kills. */
  killMs: number;
  signal: AbortSignal;
}

/** Takes the kinds of process from a shuffled deck, so that even a short run kills every kind. */
export async function killAtRandom({ home, servers, room, dice, ledger, killMs, signal }: Parts) {
  const matching = async (pattern: RegExp) =>
    (await processesOf(home)).flatMap(({ pid, args }) => (pattern.test(args) ? pid : []));
  const victims = {
    supervisors: () => matching(/ supervise$/),
    seats: () => matching(/seat\.mjs$/),
    'MCP servers': () => servers.flatMap(({ pid }) => pid ?? []),
    'control rooms': () => [room.pid()],
  };
  for (;;) {
    for (const kind of dice.shuffled([...Object.keys(victims), 'seats', 'seats', 'MCP servers'])) {
      await delay(dice.below(2 * killMs), undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      const pid = dice.pick<number>(await victims[kind]());
      if (pid && kill(pid)) count(ledger, `${kind} killed`);
    }
  }
}

export function kill(pid: number): boolean {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}
