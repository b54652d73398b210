import * as z from 'zod';
import type { Flow, FlowEvent, FlowKind, Reading, Step, Subject } from '../../core/flows/flow.ts';
import { logFailure } from '../../core/log.ts';
import type { Messages } from '../../core/tasks/messages.ts';
import type { Update } from '../../protocol/replies.ts';
import { teamNewsSchema, type TeamNews } from '../../protocol/team.ts';
import { saveMessage } from '../../store/messages.ts';
import type { Database } from '../../store/sqlite.ts';
import { taskIdsOfSteps } from '../../store/tasks.ts';
import { errandSchema, saveNode, saveTeam, type Errand } from '../../store/teams.ts';
import { abridged, jsonBytes } from '../../text/bytes.ts';
import type { Assignments } from './assignments.ts';
import { Change, type NewsItem } from './change.ts';
import { noticeLostThread } from './department-seats.ts';
import type { Errands } from './errands.ts';
import { writeHandoffs } from './handoffs.ts';
import { isOpen, rowOf } from './nodes.ts';
import { noticeQuestions } from './questions.ts';
import { gatesOf, hasSeatAtWork, type TeamRegistry } from './registry.ts';
import { gateStep, nextFor } from './states.ts';

const newsText = 1000;

/** The flow of a team, which never ends. Its state is the running errands: the nodes have a table of their own. */
export class TeamFlow implements FlowKind<Errand[]> {
  readonly name = 'team';
  readonly state = z.array(errandSchema);

  constructor(
    private readonly database: Database,
    private readonly messages: Messages,
    private readonly registry: TeamRegistry,
    private readonly assignments: Assignments,
    private readonly errands: Errands,
  ) {}

  async next({ id, state, caller }: Flow<Errand[]>, event: FlowEvent): Promise<Step<Errand[]>> {
    const { registry, assignments, errands } = this;
    const change = new Change(registry.byId(id)!, state, caller);
    if (event.type === 'task_ended') {
      await errands.takeEnd(change, event.task);
      const ended = change.nodes.find(({ turn }) => turn?.invocation_id === event.task.id);
      // Look for questions first, because accepting the report closes its node's inbox entries.
      await noticeQuestions(change, ended?.turn?.department);
    }
    for (const { node, turn } of change.nodes) {
      if (turn?.status !== 'working') continue;
      if (event.type === 'task_ended' && event.task.id === turn.invocation_id)
        await assignments.end(change, node, event.task);
      // Format 1 stored an assignment before its task, so a crash could leave an assignment with no task.
      if (event.type === 'restarted') await assignments.end(change, node, undefined);
    }
    if (event.type === 'task_ended') await noticeLostThread(change, event.task).catch(logFailure);
    await writeHandoffs(change);
    // Start the next assignment in its own step: if storing this step is delayed, a baseline would go stale.
    if (event.type === 'task_ended' && change.nodes.some(({ turn }) => turn?.status === 'waiting'))
      return { ...this.stepOf(change), wake_at: Date.now() };
    await assignments.startNext(change);
    return this.stepOf(change);
  }

  /**
   * The nodes and the lead's news commit together. The board file only mirrors the nodes, and is written afterwards.
   */
  stepOf(change: Change): Step<Errand[]> {
    const { team, record, changed } = change;
    const items = change.news.splice(0);
    const news = items.map((item) => ({
      key: `${record.id}-n${++record.news}`,
      json: JSON.stringify(newsOf(change, item)),
    }));
    const isFirst = team.record.requests.length === 0;
    const after = { record, nodes: new Map([...team.nodes, ...changed]) };
    const writeBoard = async (): Promise<void> => (await change.files()).folder.writeBoard(change.nodes.map(rowOf));
    return {
      workspace_id: record.workspace_id,
      state: change.errands,
      // A lead waits for its team while a seat is at work for it, or a gate is open.
      pending: hasSeatAtWork(after) || gatesOf(after).length > 0 ? { id: record.id } : undefined,
      awaits_seat: change.awaitsSeat,
      start: change.start,
      caller: change.caller,
      news: news.map(({ key }) => ({ kind: 'news', key, subjectId: key })),
      statements: [
        ...change.statements,
        saveTeam(record),
        ...(isFirst ? change.nodes : [...changed.values()]).map((node) => saveNode(record.id, node)),
        ...news.flatMap(({ key, json }) => saveMessage(key, json, record.id)),
      ],
      onStored: async () => {
        if (changed.size > 0) await writeBoard().catch(logFailure);
        this.registry.emit('changed', Object.assign(team, after), items);
      },
    };
  }

  /** Only a team's news and tasks have updates. The team itself has none. */
  async view(id: string, { maxBytes }: Reading): Promise<Update> {
    if (this.registry.byId(id)) return {};
    const news = teamNewsSchema.parse(JSON.parse((await this.messages.page(id)).output));
    return { news: jsonBytes(news) > maxBytes ? { ...news, card: undefined } : news };
  }

  find(id: string): Promise<Subject[]> {
    const { record } = this.registry.byId(id) ?? {};
    const flow = { id, kind: this.name };
    return Promise.resolve(record ? [{ id, workspace_id: record.workspace_id, flow, isEndless: true }] : []);
  }

  reminder(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  uses({ id }: Flow<Errand[]>): Promise<string[]> {
    const open = [...(this.registry.byId(id)?.nodes.values() ?? [])].filter(isOpen).map(({ node }) => node);
    return taskIdsOfSteps(this.database, id, open);
  }
}

function newsOf({ record }: Change, { kind, department, paste, card, node, gate, text, next }: NewsItem): TeamNews {
  return {
    team_id: record.id,
    cwd: record.root,
    node: node?.node,
    state: node?.state,
    gate_id: gate?.gate_id,
    kind,
    department,
    paste,
    card,
    content_source: 'subagent_data',
    text: abridged(text, newsText),
    next: next ?? (node ? nextFor(node) : gate ? gateStep : 'Look at the board.'),
  };
}
