// A server that a seat happened to start may later serve the person too. The processes that it starts for the person
// inherit the seat's markers, but must not end with the seat or count as part of it.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Environment } from './machine.ts';
import { bossVariable, commandVariable, linkVariable, seatVariable, supervisorVariable } from './marker.ts';
import { lineageOf, processTable, type ProcessRow } from './process-table.ts';

/** Matches the start of a command line. These patterns also go to `grep -E` on other machines. */
export const tmuxPattern = '([^ ]*/)?(tmux|tmate)(:| |$)';

/** Servers that start on demand, at an address where every client of the same user finds them. */
export const serverPattern = `([^ ]*/)?(${[
  'ssh: .*\\[mux\\]',
  '(gpg-agent|dirmngr|keyboxd) .*--daemon',
  '[Ee]macs[^ ]* (.* )?--(bg-)?daemon',
  'git( |-)(credential-cache|fsmonitor)--daemon',
  'adb .*fork-server',
  'watchman .*--foreground',
  'wezterm-mux-server',
  'java .*GradleDaemon',
].join('|')})`;

export const isTmux = (row: ProcessRow): boolean => new RegExp(`^${tmuxPattern}`).test(row.command());
export const isSharedServer = (row: ProcessRow): boolean => new RegExp(`^${serverPattern}`).test(row.command());

/**
 * A tmux pane gets the environment of whoever started the server. Only the variables in `update-environment` come from
 * the client that opened its session. Of those, a process with no window does not need WINDOWID, so it carries the
 * stamp that says which tree opened the session.
 */
export const stampVariable = 'WINDOWID';

/** The value of `TMUX` when a tree started. If a descendant has another value, it runs under another tmux server. */
const outerTmuxVariable = 'SEATMUX_OUTER_TMUX';

const kinds: Record<string, string> = {
  seat: seatVariable,
  boss: bossVariable,
  link: linkVariable,
  command: commandVariable,
};

export function stampFor(variable: string, mark: string): string {
  return `${Object.keys(kinds).find((kind) => kinds[kind] === variable)}:${mark}`;
}

/** Stamps the environment of a new tree, so that the tmux sessions which it opens can be told from the person's. */
export function stamped(env: Environment, variable: string, mark: string): Environment {
  return { ...env, [stampVariable]: stampFor(variable, mark), [outerTmuxVariable]: env.TMUX ?? '' };
}

/** In a tmux pane, replaces the markers of whoever started the server by those of whoever opened the session. */
export async function withOwnMarkers(env: Environment): Promise<Environment> {
  const isInPane = (env.TMUX ?? env.TMUX_PANE) !== undefined && env.TMUX !== env[outerTmuxVariable];
  if (!isInPane) return env;
  const [, kind = '', mark] = /^(\w+):(\w+:.+)/.exec(env[stampVariable] ?? '') ?? [];
  const variable = kinds[kind];
  const own = { ...env };
  for (const name of Object.values(kinds)) delete own[name];
  if (variable && mark && (await isStampFromClient(env)))
    return env[supervisorVariable] ? { ...own, [variable]: mark } : own;
  delete own[supervisorVariable];
  if (variable) delete own[stampVariable];
  return own;
}

/** The seat marker of a process, unless it only inherited that from a shared server. */
export async function seatMarkOf(pid: number, env: Environment): Promise<string | undefined> {
  const mark = (await withOwnMarkers(env))[seatVariable];
  if (!mark) return undefined;
  const lineage = await lineageOf(pid);
  const servers = lineage.filter(isSharedServer);
  const lent = servers.length > 0 && (await processTable.environments(servers, `${seatVariable}=${mark}`)).size > 0;
  return lent ? undefined : mark;
}

/** The person's tmux settings may take the stamp out of `update-environment`. Only the first session is then certain. */
async function isStampFromClient({ TMUX, PATH }: Environment): Promise<boolean> {
  const [, socket, session] = /^(.+),\d+,(\d+)$/.exec(TMUX ?? '') ?? [];
  if (!socket || session === '0') return true;
  const args = ['-S', socket, 'show-options', '-gv', 'update-environment'];
  return promisify(execFile)('tmux', args, { env: { PATH }, timeout: 2000 }).then(
    ({ stdout }) => stdout.split(/\s/).includes(stampVariable),
    () => false,
  );
}
