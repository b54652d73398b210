import type { TaskCard } from '../protocol/room.ts';
import type { ScreenCard } from '../protocol/screen.ts';
import type { Away } from './away/away.ts';
import type { Tab } from './desk.ts';
import { HistoryView } from './history/history-view.ts';
import { MeetingsView } from './meetings/meetings-view.tsx';
import type { Need, Room, ViewName } from './room.ts';
import { RosterView } from './roster/roster-view.ts';
import { AttachedSeat } from './seats/attached-seat.ts';
import { WithBoss } from './seats/with-boss.ts';
import { TeamView } from './team/team-view.tsx';

/** What a room opens on: a boss's pane, or one seat alone. */
export interface Opening {
  boss?: ScreenCard;
  seat?: TaskCard;
}

export function tabsOf(room: Room, away: Away, { boss, seat }: Opening = {}): Tab[] {
  if (seat) return [{ name: 'seats', view: new AttachedSeat(room) }];
  const others: Tab[] = [
    { name: 'meetings', view: new MeetingsView(room) },
    { name: 'team', view: new TeamView(room) },
    { name: 'history', view: new HistoryView(room) },
    { name: 'roster', view: new RosterView(room) },
  ];
  const needs = (): (Need & { view: ViewName })[] =>
    others.flatMap(({ name, view }) => view.needs?.map((need) => ({ ...need, view: name })) ?? []);
  return [{ name: 'seats', view: new WithBoss(room, { needs, away }, boss) }, ...others];
}
