import type { SeatRequest } from '../provider.ts';

/** How far a seat's tools reach, for a CLI that is kept to its tier by rules. */
export type Reach = 'nothing' | 'screen-read' | 'read' | 'write' | 'full';

export function reachOf({ restrictedTools, access, tier }: SeatRequest): Reach {
  if (restrictedTools) return 'nothing';
  return access === 'write' && tier === 'full' ? 'full' : access;
}

/** In the CLI's own screen nothing keeps a command to reading, so `screen-read` has no shell. */
export function screenReachOf(request: SeatRequest): Reach {
  const reach = reachOf(request);
  return reach === 'read' ? 'screen-read' : reach;
}
