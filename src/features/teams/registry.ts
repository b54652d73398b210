import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { newId } from '../../protocol/ids.ts';
import { Refusal, writeFailed } from '../../protocol/refusal.ts';
import type { Gate, TeamNews } from '../../protocol/team.ts';
import { addToInbox, type InboxRow } from '../../store/inbox.ts';
import { saveMessage } from '../../store/messages.ts';
import { saveNode, saveTeam, storedTeams } from '../../store/teams.ts';
import type { Caller } from '../../core/caller.ts';
import { logFailure } from '../../core/log.ts';
import type { Supervisor } from '../../daemon/supervisor.ts';
import { checkFolder } from '../../core/seats/seat-plan.ts';
import { abridged } from '../../text/bytes.ts';
import { maskFor } from '../../text/mask.ts';
import { t } from '../../text/words.ts';
import { Change, type Team } from './change.ts';
import { TeamFolder, type BoardRow } from './files/team-folder.ts';
import { nodeFrom, rowOf } from './nodes.ts';
import { gateStep, nextFor } from './states.ts';

const newsText = 1000;

type Parts = Pick<Supervisor, 'database' | 'machine' | 'workspaces' | 'inbox' | 'events' | 'alerts'>;

export function gatesOf({ record, nodes }: Team): Gate[] {
  return [record.proposal, ...nodes.values()].flatMap((holder) => holder?.gate ?? []);
}

const hasSeatAtWork = ({ nodes }: Team): boolean =>
  [...nodes.values()].some(({ turn }) => turn && turn.status !== 'manual');

/** The teams that this home knows, and the one way in which any of them changes. */
export class Registry extends EventEmitter<{ changed: [Team] }> {
  /** By root. */
  readonly all = new Map<string, Team>();
  /** Whoever last acted on a team lends its seats their environment, which is never stored. */
  readonly callers = new Map<Team, Caller>();
  private readonly locks = new Map<Team, LimitFunction>();

  constructor(private readonly parts: Parts) {
    super();
    this.setMaxListeners(0);
  }

  async load(): Promise<void> {
    for (const { record, nodes } of await storedTeams(this.parts.database))
      this.all.set(record.root, { record, nodes: new Map(nodes.map((node) => [node.node, node])) });
  }

  /** The team of the project that `cwd` is in. With `mayBeNew`, a folder that has none yet stands for one. */
  async at(caller: Caller, cwd: string, mayBeNew = false): Promise<Team> {
    await checkFolder(cwd, this.parts.machine);
    const real = await realpath(cwd);
    const folder = await TeamFolder.open(cwd).catch((error: unknown) => {
      if (Refusal.from(error).code !== 'not_found' || !(mayBeNew || this.all.get(real)?.record.proposal)) throw error;
    });
    const root = folder?.root ?? real;
    const rows = this.all.has(root) ? [] : ((await folder?.readBoard()) ?? []);
    const { id: workspace_id } = await this.parts.workspaces.of(caller);
    const team = this.all.get(root) ??
      this.movedTo(root, rows) ?? {
        record: { id: `team-${newId()}`, root, workspace_id, clean_audits: 0, news: 0, unwritten: {}, requests: [] },
        nodes: new Map(rows.map((row) => [row.node, nodeFrom(row)])),
      };
    this.all.set(root, team);
    return team;
  }

  /** A project that was renamed keeps its team: the one whose folder is gone, and whose nodes are those on this board. */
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
    this.parts.database.write([saveTeam(team.record)]).catch(logFailure);
    return team;
  }

  /** Without those whose folder has no team, and for which none is proposed. */
  async present(): Promise<Team[]> {
    const isPresent = async ({ record }: Team): Promise<boolean> =>
      record.proposal !== undefined ||
      (await TeamFolder.open(record.root).catch(() => undefined))?.root === record.root;
    const all = [...this.all.values()];
    const found = await Promise.all(all.map(isPresent));
    return all.filter((_, index) => found[index]);
  }

  /** A lead waits for a team while a seat is at work for it, or a gate is open. */
  liveIn(workspaceId: string): string[] {
    const led = [...this.all.values()].filter(({ record }) => record.workspace_id === workspaceId);
    return led.flatMap((team) => (hasSeatAtWork(team) || gatesOf(team).length > 0 ? team.record.id : []));
  }

  find(id: string): { id: string; workspace_id: string } {
    const found = [...this.all.values()].find(({ record }) => record.id === id);
    if (found) return found.record;
    throw new Refusal('not_found', `No team has the id ${JSON.stringify(id)}.`, { next: 'Call wait with no ids.' });
  }

  /** A boss that acts on a team becomes its lead, unless seats are at work for another. The person leads only where nobody does. */
  async takeLead(team: Team, change: Change, caller: Caller): Promise<void> {
    const { workspaces } = this.parts;
    const own = await workspaces.of(caller);
    const { record } = change;
    const lead = await workspaces.find(caller, record.workspace_id);
    if (hasSeatAtWork(team) && lead.owner !== 'user') await workspaces.checkMayActOn(caller, record);
    const workspace = caller.kind === 'boss' || record.requests.length === 0 ? own : lead;
    record.workspace_id = workspace.id;
    change.statements.push(workspaces.use(workspace, undefined, (text) => text));
  }

  /** Changes to one team happen one at a time. */
  exclusively<Result>(team: Team, act: () => Promise<Result>): Promise<Result> {
    const lock = this.locks.get(team) ?? pLimit(1);
    this.locks.set(team, lock);
    return lock(act);
  }

  /** The states and the lead's news commit together. The files only mirror them, and come after. */
  async store(team: Team, change: Change): Promise<void> {
    const { database, inbox, events, alerts } = this.parts;
    const { record, changed, happenings } = change;
    const isFirst = team.record.requests.length === 0;
    const told = happenings.map((happening) => {
      const key = `${record.id}-n${++record.news}`;
      const row: InboxRow = { kind: 'news', key, workspaceId: record.workspace_id, subjectId: key };
      return { row, writes: [addToInbox(row), ...saveMessage(key, JSON.stringify(newsOf(change, happening)))] };
    });
    const nodes = isFirst ? change.nodes : [...changed.values()];
    const writes = [
      saveTeam(record),
      ...nodes.map((node) => saveNode(record.id, node)),
      ...told.flatMap((each) => each.writes),
    ];
    await database.write([...change.statements, ...writes]).catch((error: unknown) => {
      throw writeFailed('The team could not be stored', error);
    });
    if (changed.size > 0)
      await change
        .files()
        .then(({ folder }) => folder.writeBoard(change.nodes.map(rowOf)))
        .catch(logFailure);
    team.record = record;
    for (const [name, node] of changed) team.nodes.set(name, node);
    inbox.add(told.map(({ row }) => row));
    events.emit('inbox', record.workspace_id);
    this.emit('changed', team);
    for (const { gate, kind, text, node } of happenings) {
      const facts = { text: maskFor(this.callers.get(team)?.env ?? {})(text), cwd: record.root };
      const name = node?.node ?? '';
      if (gate)
        alerts.raise(() => ({
          event: 'gate',
          title: `${name} ${t('waits at a gate')}`,
          gate_id: gate.gate_id,
          ...facts,
        }));
      else if (kind === 'held') alerts.raise(() => ({ event: 'block', title: `${name} ${t('is held')}`, ...facts }));
    }
  }
}

function newsOf({ record }: Change, { node, gate, text, ...rest }: Change['happenings'][number]): TeamNews {
  return {
    team_id: record.id,
    cwd: record.root,
    node: node?.node,
    state: node?.state,
    gate_id: gate?.gate_id,
    ...rest,
    content_source: 'subagent_data',
    text: abridged(text, newsText),
    next: node ? nextFor(node) : gate ? gateStep : 'Look at the board.',
  };
}
