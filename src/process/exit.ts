import { constants } from 'node:os';
import type { Exit } from './machine.ts';

/** A phrase to put after a program's name, such as `exited with code 1`. */
export function describeExit({ code, signal }: Exit): string {
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  return signal ? `was killed by ${name ?? `signal ${signal}`}` : `exited with code ${code}`;
}
