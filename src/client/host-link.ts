import type { ProviderCard } from '../protocol/roster.ts';
import type { ScreenCard } from '../protocol/screen.ts';
import type { RoomLink } from './room-link.ts';

/** An agent CLI that seatmux knows, whether it is installed or not. */
export interface Cli extends ProviderCard {
  /** The CLI can run as a boss in a pane. */
  isHost: boolean;
}

/** The link of a room that may run the person's own CLIs. The demo's room may not. */
export interface HostLink extends RoomLink {
  clis(): Promise<Cli[]>;
  /** Starts a host as a boss in the room's folder, or returns the screen of the one already running there. */
  openBoss(host: string): Promise<ScreenCard>;
}

export function reachesHosts(link: RoomLink): link is HostLink {
  return 'openBoss' in link;
}
