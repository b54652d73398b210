import type { Environment } from '../process/machine.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Identity } from '../protocol/requests.ts';

/** Who is asking. It comes from the connection, never from an argument. */
export type Caller = Identity & {
  env: Environment;
  /** It descends from a seat, whatever it calls itself. */
  nested: boolean;
};

/** Orchestration is one-way: a seat that could dispatch could also approve, loop and spend without end. */
export function checkNotNested(caller: Caller): void {
  if (!caller.nested) return;
  throw new Refusal('nested_dispatch', 'You are running as a seatmux seat, and a seat cannot direct other seats.', {
    next: 'Do the work yourself, and say in your answer what else should be dispatched.',
  });
}

export function isPerson(caller: Caller): boolean {
  return caller.kind === 'user' && !caller.nested;
}

export function hostOf(caller: Caller): string | undefined {
  return caller.kind === 'boss' ? caller.host : undefined;
}
