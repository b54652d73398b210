import type { TeamResults } from '../protocol/team-requests.ts';
import { coalesce } from './viewers/coalesce.ts';
import { boardOf } from '../features/teams/board.ts';
import type { Team } from '../features/teams/change.ts';
import type { Teams } from '../features/teams/teams.ts';
import type { Handlers } from './peer.ts';

export function teamHandlers(teams: Teams): Pick<Handlers, keyof TeamResults> {
  const { registry } = teams;
  return {
    team: (request, { caller }) => teams.act(caller, request),
    pass_gate: (request, { caller }) => teams.pass(caller, request),
    unmark: (request, { caller }) => teams.unmark(caller, request),
    change_team: (request, { caller }) => teams.reshape(caller, request),
    async teams({ cwd, watch }, peer) {
      // A folder with no team is no fault here.
      if (cwd !== undefined) await registry.at(peer.caller, cwd).catch(() => {});
      if (watch) {
        const due = new Set<Team>();
        const wake = coalesce(async () => {
          for (const team of due) if (due.delete(team)) await peer.notify('team', await boardOf(team));
        });
        const onChange = (team: Team): void => void (due.add(team) && wake());
        registry.on('changed', onChange);
        peer.setFeed('teams', () => registry.off('changed', onChange));
      }
      return Promise.all((await registry.present()).map((team) => boardOf(team)));
    },
  };
}
