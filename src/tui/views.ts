import type { TaskCard } from '../protocol/room.ts';
import type { ScreenCard } from '../protocol/screen.ts';
import type { Tab } from './desk.ts';
import { HistoryView } from './history/history-view.ts';
import { MeetingsView } from './meetings/meetings-view.tsx';
import type { Room } from './room.ts';
import { RosterView } from './roster/roster-view.ts';
import { AttachedSeat } from './seats/attached-seat.ts';
import { WithBoss } from './seats/with-boss.ts';
import { TeamView } from './team/team-view.tsx';

/** What a room opens on: a boss's pane, or one seat alone. */
export interface Opening {
  boss?: ScreenCard;
  seat?: TaskCard;
}

export function tabsOf(room: Room, { boss, seat }: Opening = {}): Tab[] {
  if (seat) return [{ name: 'seats', view: new AttachedSeat(room) }];
  return [
    { name: 'seats', view: new WithBoss(room, boss) },
    { name: 'meetings', view: new MeetingsView(room) },
    { name: 'team', view: new TeamView(room) },
    { name: 'history', view: new HistoryView(room) },
    { name: 'roster', view: new RosterView(room) },
  ];
}
