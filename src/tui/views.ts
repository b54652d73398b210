import type { TaskCard } from '../protocol/room.ts';
import type { ScreenCard } from '../protocol/screen-requests.ts';
import type { Tab } from './desk.ts';
import { HistoryView } from './history/history-view.tsx';
import { MeetingsView } from './meetings/meetings-view.tsx';
import type { Room } from './room.ts';
import { RosterView } from './roster/roster-view.tsx';
import { AttachedSeat } from './screens/attached-seat.tsx';
import { WithBoss } from './screens/with-boss.tsx';
import { SeatsView } from './seats/seats-view.tsx';
import { TeamView } from './team/team-view.tsx';

/** What a room opens on: a boss's pane, or one seat alone. */
export interface Opening {
  boss?: ScreenCard;
  seat?: TaskCard;
}

export function tabsOf(room: Room, { boss, seat }: Opening = {}): Tab[] {
  if (seat) return [{ number: 1, name: 'seats', view: new AttachedSeat(room) }];
  return [
    { number: 1, name: 'seats', view: new WithBoss(room, new SeatsView(room), boss) },
    { number: 2, name: 'meetings', view: new MeetingsView(room) },
    { number: 3, name: 'team', view: new TeamView(room) },
    { number: 4, name: 'history', view: new HistoryView(room) },
    { number: 5, name: 'roster', view: new RosterView(room) },
  ];
}
