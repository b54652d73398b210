import { limits } from '../protocol/limits.ts';
import type { Home } from '../settings/home.ts';
import type { Format } from './files/format.ts';

/** How a host is to start seatmux's MCP server. */
export interface ServerEntry {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** The variables that seats may need, for a host that passes on only the variables that its settings list. */
  passedOn: string[];
  toolTimeoutSeconds: number;
}

/** One thing that a host's settings must hold, and that `setup --remove` takes out. */
export interface Need {
  file: string;
  format: Format;
  path: string[];
  /**
   * The minimum that must be there: a table may have more keys, a list (a `Set` here) more items,
   * and a number may be larger.
   */
  value: Record<string, unknown> | Set<string>;
  /** Keys of `value` that are set only if missing, so that the person's own choice is kept. */
  choices?: string[];
  /** A setting in the same file by which the person turns seatmux off: `false`, or a list with one of these rules. */
  off?: { path: string[]; rules?: string[] };
}

/** How seatmux is registered permanently in a host's settings. */
export interface Registration {
  server: Need;
  /** Lets the boss call the tools without a prompt, if the server's entry cannot say so. */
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
  /** Arguments that connect a single run of the host to seatmux, without changing the person's settings. */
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
