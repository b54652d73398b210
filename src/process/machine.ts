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
  /** Variables that it must not get from another machine's own environment either. */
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
  /** Knows of an exit before `exited` does. */
  isAlive(): boolean;
  /** Ends the whole tree: SIGTERM, then SIGKILL. Safe to repeat. */
  end(): Promise<void>;
  /** Writes to its PTY, as a keyboard would. Like `resize`, it does nothing once the process is gone. */
  type(text: string): void;
  resize(columns: number, rows: number): void;
}

export type Keyboard = Pick<TerminalChild, 'type' | 'isAlive'>;

/** Somebody who can see and answer what a link asks while it opens. */
export interface Attendant {
  onTerminal: (text: string) => void;
  onKeyboard: (keyboard: Keyboard) => void;
  /** They no longer wait for it. */
  signal: AbortSignal;
}

/** A seat's process: the protocol runs over pipes, and all else that it writes lands on its PTY. */
export interface Child extends TerminalChild {
  /** Never raises an error: writes to a process that is gone are dropped. `end` closes it before any signal. */
  readonly input: Writable;
  readonly output: Readable;
  /** The pids of its tree, on its machine. Its own may be among them. */
  tree(): Promise<number[]>;
}

export interface RunResult {
  code: number | undefined;
  stdout: string;
  stderr: string;
}

/** Decides for the commands of a sandbox shell, as each one starts or connects. */
export interface Guard {
  /** `outside` if the script was allowed to leave the sandbox. A rejection keeps the script from running. */
  boundsFor(script: string): Promise<Bounds | 'outside'>;
  mayConnect(host: string, port: number | undefined): Promise<Answer>;
}

export interface SandboxShell {
  /** Takes the arguments of bash. */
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
 * Where seats run. Providers, git and the rules touch processes and folders only through this.
 * Without a link, another machine refuses: it never says that something is missing when it could not look.
 */
export interface Machine {
  /** As the settings name it. This machine has no name. */
  readonly name?: string;
  readonly isConnected: boolean;
  readonly sandbox: Sandbox;
  /** Opens its link, whose command gets `env`. With no attendant it stops at a question, and gives that. */
  connect(env: Environment, attendant?: Attendant): Promise<string | undefined>;
  /** The environment that a process there is given, when a caller with `env` asks for it. */
  inherited(env: Environment): Environment;
  /** What stands there for the seatmux home. */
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
  /** The same for a host, which is no seat: what descends from it may dispatch. */
  spawnBoss: Machine['spawnInTerminal'];
  /**
   * Runs a short command to its end. Its failure is no rejection. An abort ends its whole tree, and then rejects.
   * On this machine a command with a signal also ends with the supervisor, and a command without one outlives it.
   */
  run(command: Command, signal?: AbortSignal): Promise<RunResult>;
  /** The executable that `name` means on the PATH of `env`. */
  locate(name: string, env: Environment): Promise<string | undefined>;
  isFolder(path: string): Promise<boolean>;
  /** Tells a folder from one that was later made in its place. Undefined when there is none. */
  folderId(path: string): Promise<string | undefined>;
  /** False only if neither a folder nor one above it holds `name`. It spares starting a program that would look. */
  mayFindAbove(folder: string, name: string): Promise<boolean>;
  /** Where a path leads through links, whether or not its last parts exist yet. Undefined when that cannot be told. */
  realPath(path: string): Promise<string | undefined>;
  /** The system's temp folder, as a process with `env` sees it. */
  tempFolder(env: Environment): string;
  /** A new private folder, which does not outlive the supervisor for long. */
  makeScratch(): Promise<string>;
  /** Makes the folders above it too. A text that begins with `#!` becomes an executable. */
  writeFile(path: string, text: string): Promise<void>;
  removeScratch(folder: string): Promise<void>;
}
