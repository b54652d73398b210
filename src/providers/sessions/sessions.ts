// How seatmux finds the threads that a CLI stores, and detects whether a thread is open.
import type { Child, Environment } from '../../process/machine.ts';

/** A folder of this machine, with the environment that the CLI would have there. */
export interface Place {
  cwd: string;
  /** `cwd` with its links resolved. Most CLIs store this spelling. */
  realCwd: string;
  env: Environment;
}

export interface Lookup extends Place {
  /** Starts the CLI in an empty folder with no thread, and ends it when `talk` settles. Rejects if the CLI exits. */
  converse: <Answer>(talk: (pipes: Pick<Child, 'input' | 'output'>) => Promise<Answer>) => Promise<Answer>;
}

export interface NativeThread {
  id: string;
  /** In ms since the epoch. */
  updatedAt?: number;
  /**
   * The person's first message, or else the thread's title. Empty if neither can be read.
   * Undefined omits the thread from the list: nobody has used it, or it belongs to another folder.
   */
  firstWords(): Promise<string | undefined>;
}

/** A CLI's record that a process is working on a thread. The record stays behind if the process is killed. */
export interface Registration {
  pid: number;
  sessionId: string;
  /** The start time in `/proc/PID/stat`, which distinguishes the process from a later one that reuses its pid. */
  started?: string;
}

export interface Sessions {
  /** The folder's threads, in any order. Undefined if this CLI turns out to offer no list. */
  list?: (lookup: Lookup) => Promise<NativeThread[] | undefined>;
  /** For a CLI that treats two spellings of a path as different folders: whether it stores the thread under `cwd`. */
  isKeptUnder?(cwd: string, sessionId: string, env: Environment): Promise<boolean>;
  /** The CLI's own record of its running processes. */
  registry?(env: Environment): Promise<Registration[]>;
  /** Each process keeps a file open whose path has the id of its thread. */
  holdsFiles?: boolean;
  /** While one process has a thread, the CLI lets no other open it. */
  locks?: boolean;
  /** A process with this argument is a shared daemon, so its working directory does not indicate an open thread. */
  daemonFlag?: string;
  /** Whether any process has used the thread after `time`. Writes by an idle seat must not count. */
  wasUsedSince?(time: number, sessionId: string, place: Place): Promise<boolean>;
}
