// A line of shell, reduced to what the rules judge: the commands that it starts, and the files that it redirects.

export interface Word {
  /** The word as written, with its quotes. */
  source: string;
  /** The argument that the program receives. Undefined if the shell computes it at run time. */
  value?: string;
  /** Set in place of `value` if the word's only expansions are the wildcards `*` and `?`. */
  glob?: string;
}

/** The targets of the `cd` commands that lead to a folder, from where the script starts. */
export type Route = string[];

interface Placed {
  /** The source text. */
  text: string;
  /** Each folder that the shell may be in when it gets here. */
  routes: Route[];
}

export interface SimpleCommand extends Placed {
  words: Word[];
  /** The text of its here-document or here-string. */
  input?: string;
}

export interface Redirect extends Placed {
  access: 'read' | 'write';
  path: string;
}

export interface Script {
  /** Includes the commands in loops, functions and substitutions. */
  commands: SimpleCommand[];
  redirects: Redirect[];
  /** Why no pattern can allow the script, although all its commands were found. */
  doubt?: string;
  /** Why the script may run commands that were not found. */
  unreadable?: string;
}

/** Thrown to abort parsing a script. The message completes "It cannot be read, because…". */
export class Unreadable extends Error {}

export function literal(value: string): Word {
  return { source: value, value };
}
