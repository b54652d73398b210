import { mkdtemp } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Environment, Machine } from '../machine.ts';

/** sshd's default MaxSessions, minus one for the link itself. */
const sessionsOnSsh = 9;
/** A socket path can have about 100 bytes, and ssh adds 17. ssh also expands `%` and `~` in the path. */
const fitsSocket = /^[\w./-]{1,80}$/;

/** The command prefixes that start a link, and the sessions on it. */
export interface Prefix {
  link: string[];
  session: string[];
  /** A folder to remove once the link has ended. */
  scratch?: string;
}

const isSsh = ([program = '']: string[]): boolean => basename(program) === 'ssh';
const sharesByItself = (via: string[]): boolean =>
  via.some((word) => /^-[SM]|^(-o)?control(master|path)\b/i.test(word));

export function sessionsOnLink(via: string[]): number {
  return isSsh(via) && !sharesByItself(via) ? sessionsOnSsh : Infinity;
}

/**
 * With ssh, a link is a master connection, unless the person already shares connections. Only the first link
 * (`isFirst`) may use a master that the person has running, because a master's sessions are limited.
 */
export async function prefixFor(via: string[], env: Environment, isFirst: boolean, local: Machine): Promise<Prefix> {
  if (!isSsh(via)) return { link: via, session: via };
  // A TTY or a remote command from the person's flags or ssh config would corrupt the stream.
  const ssh = (...options: string[]): string[] =>
    via
      .filter((word) => !/^-t+$/.test(word))
      .toSpliced(1, 0, '-T', '-o', 'RemoteCommand=none', '-o', 'RequestTTY=no', ...options);
  if (sharesByItself(via)) return { link: ssh(), session: ssh() };
  const guest = ['-o', 'ControlMaster=no'];
  if (isFirst && (await local.run({ argv: ssh('-O', 'check'), cwd: '/', env })).code === 0)
    return { link: ssh(...guest), session: ssh(...guest) };

  let scratch = await local.makeScratch();
  if (!fitsSocket.test(scratch)) {
    await local.removeScratch(scratch);
    scratch = await mkdtemp('/tmp/seatmux-');
  }
  const socket = ['-S', join(scratch, 's')];
  return {
    link: ssh(...socket, '-o', 'ControlMaster=yes', '-o', 'ControlPersist=no'),
    session: ssh(...socket, ...guest),
    scratch,
  };
}
