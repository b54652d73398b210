import { isatty } from 'node:tty';
import { Client } from '../client/client.ts';
import type { Environment } from '../process/machine.ts';
import { seatMarkOf } from '../process/shared-servers.ts';
import type { Context } from './context.ts';

/** The caller is the person if stdin is a terminal, and otherwise a script. */
export function isPerson(): boolean {
  return isatty(0);
}

export function connect({ home, install, env, stderr }: Context, patienceSeconds?: number): Client {
  const client = new Client({ home, install, env, patienceSeconds, caller: { kind: isPerson() ? 'user' : 'script' } });
  return client.once('silent', ({ message }) => stderr.write(`${message} Still waiting.\n`));
}

/** Whether this command runs in a seat of any home, as far as can be determined without a supervisor. */
export async function hasSeatMarker({ env }: Context): Promise<boolean> {
  return (await seatMarkOf(process.pid, env as Environment)) !== undefined;
}

/**
 * Throws if this command descends from a seat. It is for commands that act without the supervisor. It asks a supervisor
 * only if one is already running.
 */
export async function checkOutsideSeat(context: Context): Promise<void> {
  const client = connect(context);
  await client.requestIfRunning('may_act', {}).finally(() => client.close());
}
