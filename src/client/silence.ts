// A supervisor that is frozen or stuck still accepts connections, so only its silence gives it away.
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { ProcessRow } from '../process/process-table.ts';
import { tryConnect } from '../process/socket-path.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Home } from '../settings/home.ts';

/** After this much silence a suspended supervisor is given up on, and one that runs is reported. */
const noticeSeconds = 4;

/** How long a supervisor that runs may be silent. Work waits far longer than a look at it, since it may only be busy. */
export const patience = { look: 10, work: 40 } as const;

export class Silence extends Refusal {
  /** Unknown for a supervisor of an earlier release. */
  readonly pid?: number;

  constructor(supervisor: ProcessRow | undefined, seconds: number) {
    const { pid, isSuspended } = supervisor ?? {};
    const state = isSuspended ? 'is frozen: a signal has suspended it' : `has not answered for ${seconds} seconds`;
    const resume = isSuspended ? `Resume it with \`kill -CONT ${pid}\`` : 'Try again if the machine is busy';
    super('supervisor_unavailable', `The supervisor ${pid ? `(pid ${pid}) ` : ''}${state}.`, {
      next: pid
        ? `${resume}, or end it and interrupt its tasks with \`seatmux stop --force\`.`
        : `${resume}, or resume or end the process \`seatmux.js supervise\`.`,
    });
    this.pid = pid;
  }
}

export interface Watch {
  home: Home;
  patienceSeconds: number;
  /** Called each second while a silence lasts that is long enough to report. */
  onSilence?: (silence: Silence) => void;
}

export async function supervisorProcess({ pid }: Home): Promise<ProcessRow | undefined> {
  return existsSync(pid) ? (await import('../process/pid-file.ts')).processOfPidFile(pid) : undefined;
}

/** Undefined when this home has no supervisor that takes connections. */
export async function reachSupervisor(watch: Watch): Promise<Socket | undefined> {
  const { home } = watch;
  for (let tenths = 0; ; tenths++) {
    const hasSocket = existsSync(home.socket);
    const socket = hasSocket ? await tryConnect(home.socket) : undefined;
    if (socket) return socket;
    // The system turns clients away once too many wait for a supervisor that accepts none.
    const supervisor = await supervisorProcess(home);
    if (!supervisor || !(hasSocket || supervisor.isSuspended)) return undefined;
    if (tenths % 10 === 0) await judge(tenths / 10, watch);
    await delay(100);
  }
}

/** Settles as `reply` does, or rejects with `Silence`. A reply that may take long needs `ping` to draw signs of life. */
export function unlessSilent<Reply>(
  reply: Promise<Reply>,
  socket: Socket,
  watch: Watch,
  ping?: () => void,
): Promise<Reply> {
  let timer: NodeJS.Timeout;
  const silence = new Promise<never>((_, reject) => {
    // Ticks are counted, not time, so the time that this process itself was suspended or starved does not count.
    let [seconds, heard] = [0, socket.bytesRead];
    timer = setInterval(() => {
      seconds = socket.bytesRead === heard ? seconds + 1 : 0;
      heard = socket.bytesRead;
      if (seconds === 1) ping?.();
      judge(seconds, watch).catch(reject);
    }, 1000).unref();
  });
  return Promise.race([reply, silence]).finally(() => clearInterval(timer));
}

async function judge(seconds: number, { home, patienceSeconds, onSilence }: Watch): Promise<void> {
  if (seconds < noticeSeconds) return;
  const supervisor = await supervisorProcess(home);
  const silence = new Silence(supervisor, seconds);
  if (supervisor?.isSuspended || seconds >= patienceSeconds) throw silence;
  onSilence?.(silence);
}
