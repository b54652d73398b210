import { limits } from '../protocol/limits.ts';
import type { Home } from '../settings/home.ts';
import type { Format } from './files/format.ts';

/** How a host is to start seatmux's MCP server. */
export interface ServerEntry {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** The variables that seats may need, for a host that passes on only those that it is told of. */
  passedOn: string[];
  toolTimeoutSeconds: number;
}

/** One thing that a host's settings must hold, and that `setup --remove` takes out. */
export interface Need {
  file: string;
  format: Format;
  path: string[];
  /** A table may hold more keys, a `Set` is a list that may hold more items, and a number may be larger. */
  value: Record<string, unknown> | Set<string>;
  /** Keys of `value` where the person's own choice stands. */
  choices?: string[];
  /** A setting in the same file by which the person turns seatmux off: `false`, or a list with one of these rules. */
  off?: { path: string[]; rules?: string[] };
}

/** How a host is told of seatmux for good. */
export interface Registration {
  server: Need;
  /** Lets the boss call the tools unasked, where that is not said in the server's entry. */
  approval?: Need;
  skillsFolder: string;
}

export interface Surroundings {
  env: NodeJS.ProcessEnv;
  userHome: string;
  toolNames: string[];
}

/** A CLI in which a boss can run. Its id is that of its provider. */
export interface Host {
  id: string;
  registration(server: ServerEntry, surroundings: Surroundings): Registration;
}

export interface PaneHost extends Host {
  /** Arguments that connect one run of it, and write nothing to the person's settings. */
  connecting(server: ServerEntry): string[];
}

export function serverEntry({ id }: Pick<Host, 'id'>, seatmux: string[], home: Home, passedOn: string[]): ServerEntry {
  const [command = '', ...args] = seatmux;
  return {
    command,
    args: [...args, 'mcp', '--host', id],
    env: { SEATMUX_HOME: home.folder },
    passedOn,
    toolTimeoutSeconds: limits.waitSeconds + 60,
  };
}
