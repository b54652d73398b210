import { existsSync } from 'node:fs';
import { EventEmitter } from 'node:events';
import { realpath } from 'node:fs/promises';
import type { Caller } from '../../core/caller.ts';
import { logFailure } from '../../core/log.ts';
import { checkFolder } from '../../core/seats/seat-plan.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import type { Machine } from '../../process/machine.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Gate } from '../../protocol/team.ts';
import type { Database } from '../../store/sqlite.ts';
import { saveTeam, storedTeams } from '../../store/teams.ts';
import type { Change, NewsItem, Team } from './change.ts';
import { TeamFolder, type BoardRow } from './files/team-folder.ts';
import { nodeFrom } from './nodes.ts';

export function gatesOf({ record, nodes }: Team): Gate[] {
  return [record.proposal, ...nodes.values()].flatMap((holder) => holder?.gate ?? []);
}

export const hasSeatAtWork = ({ nodes }: Team): boolean =>
  [...nodes.values()].some(({ turn }) => turn && turn.status !== 'manual');

export class TeamRegistry extends EventEmitter<{ changed: [team: Team, news: NewsItem[]] }> {
  /** By root. */
  readonly all = new Map<string, Team>();

  constructor(
    private readonly database: Database,
    private readonly machine: Machine,
    private readonly workspaces: Workspaces,
  ) {
    super();
    this.setMaxListeners(0);
  }

  async load(): Promise<void> {
    for (const { record, nodes } of await storedTeams(this.database))
      this.all.set(record.root, { record, nodes: new Map(nodes.map((node) => [node.node, node])) });
  }

  /** The team of the project that `cwd` is in. With `mayBeNew`, a folder with no team gets an empty record. */
  async at(caller: Caller, cwd: string, mayBeNew = false): Promise<Team> {
    await checkFolder(cwd, this.machine);
    const real = await realpath(cwd);
    const folder = await TeamFolder.open(cwd).catch((error: unknown) => {
      if (Refusal.from(error).code !== 'not_found' || !(mayBeNew || this.all.get(real)?.record.proposal)) throw error;
    });
    const root = folder?.root ?? real;
    const rows = this.all.has(root) ? [] : ((await folder?.readBoard()) ?? []);
    const { id: workspace_id } = await this.workspaces.of(caller);
    const team = this.all.get(root) ??
      this.movedTo(root, rows) ?? {
        record: { id: `team-${newId()}`, root, workspace_id, clean_audits: 0, news: 0, unwritten: {}, requests: [] },
        nodes: new Map(rows.map((row) => [row.node, nodeFrom(row)])),
      };
    this.all.set(root, team);
    return team;
  }

  /** Finds a renamed project's team: its folder is gone, and its nodes match this board. */
  private movedTo(root: string, rows: BoardRow[]): Team | undefined {
    const [team, ...others] = [...this.all.values()].filter(
      ({ record, nodes }) =>
        rows.length > 0 &&
        rows.length === nodes.size &&
        rows.every(({ node, state }) => nodes.get(node)?.state === state) &&
        !existsSync(record.root),
    );
    if (!team || others.length > 0) return undefined;
    this.all.delete(team.record.root);
    team.record = { ...team.record, root };
    this.database.write([saveTeam(team.record)]).catch(logFailure);
    return team;
  }

  /** The teams that still have their files, or have an open proposal. */
  async present(): Promise<Team[]> {
    const isPresent = async ({ record }: Team): Promise<boolean> =>
      record.proposal !== undefined ||
      (await TeamFolder.open(record.root).catch(() => undefined))?.root === record.root;
    const all = [...this.all.values()];
    const found = await Promise.all(all.map(isPresent));
    return all.filter((_, index) => found[index]);
  }

  byId(id: string): Team | undefined {
    return [...this.all.values()].find(({ record }) => record.id === id);
  }

  /**
   * Makes the calling boss the team's lead, unless seats are working for another boss.
   * The person becomes the lead only of a new team.
   */
  async takeLead(change: Change, caller: Caller): Promise<void> {
    const { workspaces } = this;
    const own = await workspaces.of(caller);
    const { team, record } = change;
    const lead = await workspaces.find(record.workspace_id);
    if (hasSeatAtWork(team) && lead.owner !== 'user') await workspaces.checkMayActOn(caller, record);
    const workspace = caller.kind === 'boss' || record.requests.length === 0 ? own : lead;
    record.workspace_id = workspace.id;
    change.statements.push(workspaces.use(workspace, undefined, (text) => text));
  }
}
