// A line of shell, reduced to what the rules judge: the commands that it starts, and the files that it redirects.

export interface Word {
  /** As it is written, with its quotes. */
  source: string;
  /** What the program is given. Undefined if the shell works that out as it runs. */
  value?: string;
  /** Set in place of `value` if its only expansions are the wildcards `*` and `?`. */
  glob?: string;
}

/** The targets of the `cd` commands that lead to a folder, from where the script starts. */
export type Route = string[];

interface Placed {
  /** As it is written. */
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
  /** Also those in loops, functions and substitutions. */
  commands: SimpleCommand[];
  redirects: Redirect[];
  /** Why no pattern can allow it, though every command in it was found. */
  doubt?: string;
  /** Why it may run commands that were not found. */
  unreadable?: string;
}

/** Ends the reading of a script. The message completes "It cannot be read, because…". */
export class Unreadable extends Error {}

export function literal(value: string): Word {
  return { source: value, value };
}
