import type { SeatRequest } from '../provider.ts';

/** What a seat's tools may do, for a CLI whose tier is enforced by its own permission rules. */
export type Reach = 'nothing' | 'screen-read' | 'read' | 'write' | 'full';

export function reachOf({ restrictedTools, access, tier }: SeatRequest): Reach {
  if (restrictedTools) return 'nothing';
  return access === 'write' && tier === 'full' ? 'full' : access;
}

/** On the CLI's own screen nothing stops a command from writing, so `screen-read` has no shell. */
export function screenReachOf(request: SeatRequest): Reach {
  const reach = reachOf(request);
  return reach === 'read' ? 'screen-read' : reach;
}
