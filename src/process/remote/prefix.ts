import { mkdtemp } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Environment, Machine } from '../machine.ts';

/** sshd's default MaxSessions, less the link's own. */
const sessionsOnSsh = 9;
/** A socket's path holds about 100 bytes, of which ssh takes 17. It also expands `%` and `~` there. */
const fitsSocket = /^[\w./-]{1,80}$/;

/** How a link starts, and how the sessions that it carries do. */
export interface Prefix {
  link: string[];
  session: string[];
  /** To remove once the link has ended. */
  scratch?: string;
}

const isSsh = ([program = '']: string[]): boolean => basename(program) === 'ssh';
const sharesByItself = (via: string[]): boolean =>
  via.some((word) => /^-[SM]|^(-o)?control(master|path)\b/i.test(word));

export function sessionsOnLink(via: string[]): number {
  return isSsh(via) && !sharesByItself(via) ? sessionsOnSsh : Infinity;
}

/** With ssh a link is a master connection, unless the person has seen to that. `isFirst`: theirs has room for it. */
export async function prefixFor(via: string[], env: Environment, isFirst: boolean, local: Machine): Promise<Prefix> {
  if (!isSsh(via)) return { link: via, session: via };
  // A terminal or a command from the person's flags or ssh config would spoil the stream.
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
