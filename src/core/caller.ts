import type { Environment } from '../process/machine.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Identity, Who } from '../protocol/requests.ts';

/** Who is asking. It comes from the connection, never from an argument. */
export type Caller = Identity & {
  env: Environment;
  /** The caller runs inside a seat, whatever kind it claims to be. */
  nested: boolean;
};

export function checkMayAsk(who: Who, caller: Caller): void {
  // Orchestration is one-way: a seat that could dispatch could also approve, loop and spend without end.
  if (caller.nested && who !== 'seat') {
    throw new Refusal('nested_dispatch', 'You are running as a seatmux seat, and a seat cannot direct other seats.', {
      next: 'Do the work yourself, and say in your answer what else should be dispatched.',
    });
  }
  if (who === 'person' && !isPerson(caller)) {
    const message = 'Only the person can do this, and this command has no terminal on its stdin.';
    throw new Refusal('user_approval_required', message, {
      next: 'The person can run it in a terminal.',
    });
  }
}

export function isPerson(caller: Caller): boolean {
  return caller.kind === 'user' && !caller.nested;
}

export function hostOf(caller: Caller): string | undefined {
  return caller.kind === 'boss' ? caller.host : undefined;
}
