import { createHash } from 'node:crypto';
import { accessSync, chmodSync, constants, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { messageOf, Refusal } from '../protocol/refusal.ts';

export interface Home {
  folder: string;
  settings: string;
  database: string;
  lock: string;
  socket: string;
  pid: string;
  /**
   * A marker file that `stop` writes when it must kill the supervisor. A killed supervisor cannot tell its clients not
   * to restart it.
   */
  stopped: string;
  log: string;
  scratch: string;
}

/** Ignores the XDG variables, because hosts strip the environment and every client must find the same home. */
export function locateHome(env: NodeJS.ProcessEnv): Home {
  const user = env.HOME || homedir();
  // A host's JSON or TOML entry has no shell to expand the tilde.
  const folder = resolve(env.SEATMUX_HOME?.replace(/^~(?=\/|$)/, () => user) || join(user, '.seatmux'));
  return {
    folder,
    settings: join(folder, 'config.json'),
    database: join(folder, 'seatmux.db'),
    lock: join(folder, 'supervisor.lock'),
    socket: join(folder, 'supervisor.sock'),
    pid: join(folder, 'supervisor.pid'),
    stopped: join(folder, 'supervisor.stopped'),
    log: join(folder, 'logs/supervisor.log'),
    scratch: join(folder, 'scratch'),
  };
}

/** Creates the home. The folder's mode is what keeps other users away from the socket and the history. */
export function prepareHome(home: Home): void {
  try {
    mkdirSync(dirname(home.log), { recursive: true, mode: 0o700 });
    chmodSync(home.folder, 0o700);
    // Check first, because SQLite would open an unwritable lock file without error, and then hold no lock.
    for (const path of [dirname(home.log), home.log, home.lock].filter(existsSync)) accessSync(path, constants.W_OK);
  } catch (error) {
    throw unusable(home, error);
  }
}

export function unusable({ folder }: Home, cause: unknown): Refusal {
  return new Refusal('supervisor_unavailable', `The seatmux home ${folder} cannot be used: ${messageOf(cause)}`, {
    next: 'Make sure that you own the folder, can write to it and have free space, or set SEATMUX_HOME to another folder.',
  });
}

/** Makes the files private too, in case the folder's mode is loosened or the files are copied with their modes. */
export function closeToOthers({ database, lock, socket, log, scratch }: Home): void {
  const files = [database, `${database}-wal`, `${database}-shm`, lock, socket, log];
  for (const path of [...files, dirname(log), scratch]) {
    try {
      chmodSync(path, files.includes(path) ? 0o600 : 0o700);
    } catch {
      // The path does not exist, or its file system has no modes.
    }
  }
}

export function homeId({ folder }: Home): string {
  return createHash('sha256').update(realpathSync(folder)).digest('hex').slice(0, 12);
}

export const worktreesIn = (home: string): string => join(home, 'worktrees');
/** Holds the empty folders of isolated meetings. They are kept, because a thread is tied to its folder. */
export const roomsIn = (home: string): string => join(home, 'rooms');
