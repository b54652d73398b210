// How seatmux finds the threads that a CLI keeps, and tells whether one is open.
import type { Child, Environment } from '../../process/machine.ts';

/** A folder of this machine, with the environment that the CLI would have there. */
export interface Place {
  cwd: string;
  /** `cwd` with its links resolved. Most CLIs store this spelling. */
  realCwd: string;
  env: Environment;
}

export interface Lookup extends Place {
  /** Starts the CLI in an empty folder with no thread, and ends it when `talk` settles. It rejects if the CLI exits. */
  converse: <Answer>(talk: (pipes: Pick<Child, 'input' | 'output'>) => Promise<Answer>) => Promise<Answer>;
}

export interface NativeThread {
  id: string;
  /** In ms since the epoch. */
  updatedAt?: number;
  /**
   * What the person first wrote, or else the thread's title. It is empty if neither can be read.
   * Undefined leaves the thread out: nobody has used it, or it belongs to another folder.
   */
  firstWords(): Promise<string | undefined>;
}

/** A process that its CLI has noted as working on a thread. The note outlives a process that was killed. */
export interface Registration {
  pid: number;
  sessionId: string;
  /** The start time in `/proc/PID/stat`, which tells the process from a later one with its pid. */
  started?: string;
}

export interface Sessions {
  /** The folder's threads, in any order. Undefined if this CLI turns out to offer no list. */
  list?: (lookup: Lookup) => Promise<NativeThread[] | undefined>;
  /** For a CLI that takes two spellings of a path for two folders: whether it keeps the thread under this one. */
  isKeptUnder?(cwd: string, sessionId: string, env: Environment): Promise<boolean>;
  /** The CLI's own record of its running processes. */
  registry?(env: Environment): Promise<Registration[]>;
  /** Each process keeps a file open whose path has the id of its thread. */
  holdsFiles?: boolean;
  /** While one process has a thread, the CLI lets no other open it. */
  locks?: boolean;
  /** A process with this argument serves others, and its folder says nothing of a thread. */
  daemonFlag?: string;
  /** Whether a process has taken the thread up after `time`. What an idle seat still writes must not count. */
  wasUsedSince?(time: number, sessionId: string, place: Place): Promise<boolean>;
}
