import { boardOf } from '../../features/teams/board.ts';
import type { Team } from '../../features/teams/change.ts';
import type { TeamRegistry } from '../../features/teams/registry.ts';
import type { Board } from '../../protocol/team.ts';
import { coalesce } from './coalesce.ts';

/** Sends a viewer the board of each team that changes. Call the result to stop. */
export function feedTeams(registry: TeamRegistry, send: (board: Board) => Promise<void>): () => void {
  const due = new Set<Team>();
  const wake = coalesce(async () => {
    for (const team of due) if (due.delete(team)) await send(await boardOf(team));
  });
  const onChange = (team: Team): void => void (due.add(team) && wake());
  registry.on('changed', onChange);
  return () => registry.off('changed', onChange);
}
