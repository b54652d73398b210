// The messages between the supervisor and the runner of one command. Each is a line of JSON.
import type { Answer } from '../../protocol/prompt.ts';
import type { Bounds } from './bounds.ts';

/** The runner's first argument. */
export interface Setup {
  socket: string;
  /** The executable that started the runner. */
  shell: string;
  /** The folder for the proxy's sockets. A command can read it, but not write to it. */
  proxyFolder: string;
  tools: Tools;
}

/** Absolute paths of programs. Only Linux needs more than bash. */
export interface Tools {
  bash: string;
  bwrap?: string;
  socat?: string;
  rg?: string;
}

export type FromRunner = { script: string } | { id: number; host: string; port?: number };

export type ToRunner =
  /** Without bounds, the script was allowed to run outside the sandbox. */
  | { type: 'run'; bounds?: Bounds }
  | { type: 'refused'; message: string }
  | { type: 'connection'; id: number; answer: Answer };
