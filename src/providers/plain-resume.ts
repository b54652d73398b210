import { Refusal } from '../protocol/refusal.ts';
import type { SeatRequest } from './provider.ts';

/** For a screen with no known flag for permissions. It opens in the CLI's own mode, which cannot be kept to reading. */
export function plainResume(name: string, { resume, access }: SeatRequest & { resume: string }): string[] {
  if (access === 'write') return ['--resume', resume];
  throw new Refusal('unsupported', `${name}'s own screen cannot be kept read-only, as this seat is.`, {
    next: 'Send it a message instead.',
  });
}
