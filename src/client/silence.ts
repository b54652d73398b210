// Detects a frozen or stuck supervisor. Such a supervisor still accepts connections, but never answers.
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { ProcessRow } from '../process/process-table.ts';
import { tryConnect } from '../process/socket-path.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Home } from '../settings/home.ts';

/** After this much silence, a request to a suspended supervisor fails, and a running supervisor is reported. */
const noticeSeconds = 4;

/**
 * The timeout in seconds for a supervisor that is running but silent. `look` is for quick queries. `work` is much
 * longer, because the supervisor may only be busy.
 */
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
  /** Called every second once the silence has lasted `noticeSeconds`. */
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
    // A stuck supervisor may still exist: the OS refuses connections once the socket's backlog is full.
    const supervisor = await supervisorProcess(home);
    if (!supervisor || !(hasSocket || supervisor.isSuspended)) return undefined;
    if (tenths % 10 === 0) await checkSilence(tenths / 10, watch);
    await delay(100);
  }
}

/** Settles as `reply` does, or rejects with `Silence`. For a slow request, pass `ping` to get signs of life. */
export function unlessSilent<Reply>(
  reply: Promise<Reply>,
  socket: Socket,
  watch: Watch,
  ping?: () => void,
): Promise<Reply> {
  let timer: NodeJS.Timeout;
  const silence = new Promise<never>((_, reject) => {
    // Count ticks instead of clock time, to leave out any time that this process was itself suspended or starved.
    let [seconds, heard] = [0, socket.bytesRead];
    timer = setInterval(() => {
      seconds = socket.bytesRead === heard ? seconds + 1 : 0;
      heard = socket.bytesRead;
      if (seconds === 1) ping?.();
      checkSilence(seconds, watch).catch(reject);
    }, 1000).unref();
  });
  return Promise.race([reply, silence]).finally(() => clearInterval(timer));
}

async function checkSilence(seconds: number, { home, patienceSeconds, onSilence }: Watch): Promise<void> {
  if (seconds < noticeSeconds) return;
  const supervisor = await supervisorProcess(home);
  const silence = new Silence(supervisor, seconds);
  if (supervisor?.isSuspended || seconds >= patienceSeconds) throw silence;
  onSilence?.(silence);
}
