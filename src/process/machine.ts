import type { Readable, Writable } from 'node:stream';
import type { Answer } from '../protocol/prompt.ts';
import type { Refusal } from '../protocol/refusal.ts';
import type { Bounds } from './sandbox/bounds.ts';

export type Environment = Record<string, string>;

export interface Command {
  /** The executable, then its arguments. No shell reads them. */
  argv: string[];
  cwd: string;
  env: Environment;
  /** Variables to unset, which the command would otherwise inherit from a remote machine's own environment. */
  without?: string[];
}

export interface Exit {
  code: number;
  signal?: number;
  /** The link to its machine broke, so how it ended is not known. */
  lost?: Refusal;
}

export interface Size {
  columns: number;
  rows: number;
}

/** The size of a PTY until a viewer gives it another. */
export const defaultSize: Size = { columns: 120, rows: 40 };

/** A process with a PTY of its own as its controlling terminal. */
export interface TerminalChild {
  /** Settles when the process has exited, its tree is gone, and all that it wrote is drained. */
  readonly exited: Promise<Exit>;
  /** Turns false as soon as the process exits, which is before `exited` settles. */
  isAlive(): boolean;
  /** Ends the whole tree: SIGTERM, then SIGKILL. Safe to repeat. */
  end(): Promise<void>;
  /** Writes to its PTY, as a keyboard would. Like `resize`, it does nothing once the process is gone. */
  type(text: string): void;
  resize(columns: number, rows: number): void;
}

export type Keyboard = Pick<TerminalChild, 'type' | 'isAlive'>;

/** A client that can show and answer what a link asks while it opens, such as a passphrase. */
export interface Attendant {
  onTerminal: (text: string) => void;
  onKeyboard: (keyboard: Keyboard) => void;
  /** Aborts when the client stops waiting for the link. */
  signal: AbortSignal;
}

/** A seat's process: the protocol runs over pipes, and all else that it writes lands on its PTY. */
export interface Child extends TerminalChild {
  /**
   * Never emits an error: writes to a process that has exited are dropped. `end` closes this before it sends a signal.
   */
  readonly input: Writable;
  readonly output: Readable;
  /** Leaves its output with the system until then, so that new output does not wake this process. */
  pauseUntil(resumed: Promise<void>): void;
  /** The pids of its process tree, on its machine. They may include its own pid. */
  tree(): Promise<number[]>;
}

export interface RunResult {
  code: number | undefined;
  stdout: string;
  stderr: string;
}

/** The policy for a sandbox shell. It is asked each time a command starts or opens a connection. */
export interface Guard {
  /** `outside` if the script was allowed to leave the sandbox. A rejection keeps the script from running. */
  boundsFor(script: string): Promise<Bounds | 'outside'>;
  mayConnect(host: string, port: number | undefined): Promise<Answer>;
}

export interface SandboxShell {
  /** An executable that takes the same arguments as bash. */
  path: string;
  /** Ends the commands that still run. Safe to repeat. */
  close(): Promise<void>;
}

export interface Sandbox {
  /** Runs a command that does nothing, and refuses with what to install if that fails. */
  check(env: Environment): Promise<void>;
  /** `writable` is where its commands will be able to write. */
  open(env: Environment, writable: string[], guard: Guard): Promise<SandboxShell>;
}

/**
 * Where seats run. Providers, git and the rules touch processes and folders only through this. A remote machine with no
 * open link throws a refusal, and never reports a file as missing when it could not check.
 */
export interface Machine {
  /** The machine's name in the settings. Undefined for the local machine. */
  readonly name?: string;
  readonly isConnected: boolean;
  readonly sandbox: Sandbox;
  /**
   * Opens the link, whose command gets `env`. If that command asks a question and there is no attendant, returns the
   * question.
   */
  connect(env: Environment, attendant?: Attendant): Promise<string | undefined>;
  /** The environment that a process there is given, when a caller with `env` asks for it. */
  inherited(env: Environment): Environment;
  /** The folder on this machine that serves as the seatmux home. `home` is the local one. */
  homeBeside(home: string): string;
  /** Makes sure that no process of a seat has outlived a broken link. */
  endLeftovers(seatId: string): Promise<void>;
  spawn(command: Command, seatId: string, onTerminal: (text: string) => void): Promise<Child>;
  /** Starts a command with the PTY for everything: stdin, stdout and stderr. */
  spawnInTerminal(
    command: Command,
    seatId: string,
    size: Size,
    onTerminal: (text: string) => void,
  ): Promise<TerminalChild>;
  /** Like `spawnInTerminal`, for a host. A host is not a seat, so its descendants may dispatch tasks. */
  spawnBoss: Machine['spawnInTerminal'];
  /**
   * Runs a short command to its end. A failed command does not reject. An abort ends its whole tree, and then rejects.
   * On the local machine, a command with a `signal` also ends with the supervisor, and a command without one outlives
   * it.
   */
  run(command: Command, signal?: AbortSignal): Promise<RunResult>;
  /** The executable that `name` means on the PATH of `env`. */
  locate(name: string, env: Environment): Promise<string | undefined>;
  isFolder(path: string): Promise<boolean>;
  /** An id that distinguishes a folder from a later one at the same path. Undefined if there is no folder. */
  folderId(path: string): Promise<string | undefined>;
  /**
   * False only if neither `folder` nor an ancestor contains `name`. A cheap test, to avoid starting a program such as
   * git.
   */
  mayFindAbove(folder: string, name: string): Promise<boolean>;
  /** Resolves symlinks, even if the last parts of the path do not exist yet. Undefined if it cannot be resolved. */
  realPath(path: string): Promise<string | undefined>;
  /** The system's temp folder, as a process with `env` sees it. */
  tempFolder(env: Environment): string;
  /**
   * Creates a private temporary folder. If it is not removed, it is cleaned up some time after the supervisor exits.
   */
  makeScratch(): Promise<string>;
  /** Also creates the parent folders. A text that begins with `#!` is made executable. */
  writeFile(path: string, text: string): Promise<void>;
  removeScratch(folder: string): Promise<void>;
}
