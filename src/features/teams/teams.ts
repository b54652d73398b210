import type { Caller } from '../../core/caller.ts';
import type { Flows } from '../../core/flows/flows.ts';
import { memberNamed } from '../../core/roster/members.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { isShelving, type TeamReply } from '../../protocol/team.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { titleFrom } from '../../text/title.ts';
import { advance, required } from './advance.ts';
import type { Assignments } from './assignments.ts';
import { boardOf } from './board.ts';
import { Change, type Team } from './change.ts';
import type { Errands } from './errands.ts';
import { checkFiles } from './file-check.ts';
import { editFile } from './files/edit-file.ts';
import { withProgress } from './files/progress.ts';
import { passGate } from './gates.ts';
import { newNode, progressOf, viewOf } from './nodes.ts';
import { noticeQuestions } from './questions.ts';
import { gatesOf, type TeamRegistry } from './registry.ts';
import { commitNode } from './release.ts';
import { propose, reshape } from './reshape.ts';
import { discard, mayShelve, passShelvingGate, shelve } from './shelving.ts';
import { gateStep, nextFor } from './states.ts';
import { assign } from './tasking.ts';
import type { TeamFlow } from './team-flow.ts';

const requestsKept = 50;

/** Serves the requests that the lead and the person make of a team. */
export class Teams {
  constructor(
    private readonly settings: SettingsFile,
    private readonly tasks: Tasks,
    private readonly flows: Flows,
    private readonly registry: TeamRegistry,
    private readonly flow: TeamFlow,
    private readonly assignments: Assignments,
    private readonly errands: Errands,
  ) {}

  get openGates(): number {
    return [...this.registry.all.values()].flatMap(gatesOf).length;
  }

  async act(caller: Caller, request: Params<'team'>): Promise<TeamReply> {
    const { action, cwd, node, max_bytes } = request;
    const team = await this.registry.at(caller, cwd, action === 'propose');
    if (action === 'board' && node === undefined) {
      const board = await boardOf(team, max_bytes);
      return {
        team_id: team.record.id,
        board,
        next: board.gates.length > 0 ? gateStep : 'Give node, with this action, for its card and its next step.',
      };
    }
    if (action === 'board') return replyOf(team, new Change(team).node(node ?? '').node);
    const { language } = this.settings.strict();
    const name = action === 'dispatch' || action === 'advance' ? node : undefined;
    return this.changing(team, caller, request.request_id, name, async (change) => {
      change.caller = caller;
      if (action === 'propose') await propose(change, request, language);
      if (action === 'dispatch') await dispatch(change, request);
      if (action === 'advance') {
        await noticeQuestions(change, team.nodes.get(node ?? '')?.turn?.department);
        await advance(change, request, () => this.assignments.checkoutOf(change));
      }
      if (action === 'staff') await this.errands.staff(change, caller, request.department);
      if (action === 'ask') await this.errands.ask(change, caller, request);
    });
  }

  async pass(caller: Caller, request: Params<'pass_gate'>): Promise<TeamReply> {
    const { team, name, gateId } = await this.findGate(caller, request);
    return this.changing(team, caller, request.request_id, name, async (change, store) => {
      const { record } = change;
      const node = name === undefined ? undefined : change.node(name);
      if ((node ?? record.proposal)?.gate?.gate_id !== gateId) throw noGate(request.id);
      const topic = node?.gate?.topic;
      if (node && isShelving(topic))
        await passShelvingGate(change, node, topic, request, await this.assignments.checkoutOf(change, caller.env));
      else if (node?.gate) await passGate(change, node, request);
      else if (!node && record.proposal) {
        if (request.decision === 'approve') await reshape(change, record.proposal.change, this.errands);
        else change.tell({ kind: 'rejected', text: `The person rejected the proposal. ${request.reason ?? ''}` });
        record.proposal = undefined;
      }
      if (node?.state !== 'released') return;
      node.cause = undefined;
      // Store the release first, so the commit has the board and the progress, and a crash leaves no unrecorded commit.
      await store();
      const text = await commitNode(change, node, await this.assignments.checkoutOf(change, caller.env), request.alone);
      change.warn(text);
      change.tell({ kind: 'released', node, text });
    });
  }

  async shelve(
    caller: Caller,
    { request_id, cwd, node: name, how, reason }: Params<'shelve_node'>,
  ): Promise<TeamReply> {
    const team = await this.registry.at(caller, cwd);
    const known = team.nodes.get(name);
    const taskId = known?.turn?.status === 'working' ? known.turn.invocation_id : undefined;
    if (known && taskId && how !== 'discard' && mayShelve(known, how) && !team.record.requests.includes(request_id)) {
      // Stop the task first, because handling its end records what the seat wrote. The supervisor is named as the
      // canceller: the person cancelled the node, not the seat, so the department's next task needs no consent.
      const error = { code: 'cancelled', message: 'Cancelled by the person.' } as const;
      await this.tasks.stop(taskId, { status: 'cancelled', by: 'supervisor', error });
      await this.flows.caughtUp(team.record.id);
    }
    return this.changing(team, caller, request_id, name, async (change) => {
      const [node, checkout] = [change.node(name), await this.assignments.checkoutOf(change, caller.env)];
      await (how === 'discard' ? discard(change, node, checkout) : shelve(change, node, how, reason, checkout));
    });
  }

  async unmark(caller: Caller, { cwd, node: name, mark }: Params<'unmark'>): Promise<TeamReply> {
    return this.changing(await this.registry.at(caller, cwd), caller, newId(), name, (change) => {
      const node = change.node(name);
      node.marks = node.marks.filter((each) => each !== mark);
      if (node.gate) node.gate.marks = node.marks;
      return Promise.resolve(change.tell({ kind: 'notice', node, text: `The person removed the mark ${mark}.` }));
    });
  }

  async reshape(caller: Caller, { cwd, change: asked }: Params<'change_team'>): Promise<TeamReply> {
    if (asked.change === 'replace' && asked.provider) memberNamed(this.settings.strict(), asked.provider);
    return this.changing(
      await this.registry.at(caller, cwd, asked.change === 'init'),
      caller,
      newId(),
      undefined,
      (change) => reshape(change, asked, this.errands),
    );
  }

  private changing(
    team: Team,
    caller: Caller,
    requestId: string,
    name: string | undefined,
    act: (change: Change, store: () => Promise<void>) => Promise<void>,
  ): Promise<TeamReply> {
    return this.flows.serve(this.flow, team.record.id, async (flow, commit) => {
      if (team.record.requests.includes(requestId)) return replyOf(team, name);
      const change = new Change(team, flow?.state, flow?.caller ?? caller);
      const store = async (): Promise<void> => {
        await commit(this.flow.stepOf(change));
        await writeProgress(change);
      };
      await this.registry.takeLead(change, caller);
      change.record.requests = [...change.record.requests, requestId].slice(-requestsKept);
      await act(change, store);
      await this.assignments.startNext(change);
      await store();
      return replyOf(team, name, change.reply);
    });
  }

  /** A released node that could not be committed has no gate, and approving it again commits it. */
  private async findGate(
    caller: Caller,
    { id, cwd, decision }: Params<'pass_gate'>,
  ): Promise<{ team: Team; name?: string; gateId?: string }> {
    const wanted = id.toLowerCase();
    const here = cwd === undefined ? undefined : await this.registry.at(caller, cwd).catch(() => undefined);
    const node = here?.nodes.get(wanted);
    const mayCommit = node?.state === 'released' && node.decided.length > 0 && !node.commit && decision === 'approve';
    if (here && node && (node.gate || mayCommit)) return { team: here, name: node.node, gateId: node.gate?.gate_id };
    const found = [...this.registry.all.values()].flatMap((team) =>
      gatesOf(team).flatMap((gate) =>
        gate.gate_id.startsWith(wanted) ? { team, name: gate.node, gateId: gate.gate_id } : [],
      ),
    );
    if (found.length === 1 && found[0]) return found[0];
    throw found.length > 1
      ? new Refusal('ambiguous_id', `More than one gate begins with ${id}.`, { next: 'Give more of it.' })
      : noGate(id);
  }
}

/** The progress file only mirrors the nodes, so a failure to write it is only a warning. */
async function writeProgress(change: Change): Promise<void> {
  if (change.changed.size === 0) return;
  try {
    const { files, paths, language } = (await change.files()).folder;
    await editFile(files, paths.progress, (source) => withProgress(source, change.nodes.map(progressOf), language));
  } catch (error) {
    if (!change.reply.warnings?.includes(troubleOf(error))) change.warn(troubleOf(error));
  }
}

async function dispatch(change: Change, request: Params<'team'>): Promise<void> {
  const name = required(request.node, 'node', 'Give the node a short name.');
  const department = await (
    await change.files()
  ).folder.department(required(request.department, 'department', 'Name the department that will do the work.'));
  await checkFiles(change, department.id);
  const known = change.has(name) ? change.node(name) : undefined;
  const brief = required(request.brief ?? known?.brief, 'brief', 'Say what is to be done.');
  const given = {
    title:
      request.title === undefined
        ? (known?.title ?? titleFrom(brief, (text) => text))
        : titleFrom(request.title, (text) => text),
    acceptance_exit: required(
      request.acceptance_exit ?? known?.acceptance_exit,
      'acceptance_exit',
      'Say where the person will finally see the result.',
    ),
    failure_paths: required(
      request.failure_paths?.length ? request.failure_paths : known?.failure_paths,
      'failure_paths',
      'Give one to three failure cases to test.',
    ),
    marks: [
      ...new Set([
        ...(known?.marks ?? []),
        ...required(
          request.marks ?? known?.marks,
          'marks',
          'Marks decide which gates the node must pass. Pass [] if it has none.',
        ),
      ]),
    ],
  };
  if (request.marks && given.marks.length > new Set(request.marks).size)
    change.warn(`Only the person removes a mark, so it keeps: ${given.marks.join(', ')}.`);
  const node = known ? Object.assign(known, given) : change.put(newNode({ node: name, brief, ...given }));
  node.auto_advance = request.auto_advance ?? node.auto_advance;
  await assign(change, node, { department, purpose: request.purpose, brief });
}

function replyOf({ record, nodes }: Team, name: string | undefined, more: Change['reply'] = {}): TeamReply {
  const node = nodes.get(name ?? '');
  const gate = node ? node.gate : record.proposal?.gate;
  const paste = more.paste && 'No seat was opened for those in paste: give the person each line.';
  const step = node ? nextFor(node) : more.started ? 'Call wait.' : gate ? gateStep : !paste && 'Look at the board.';
  return {
    team_id: record.id,
    node: node && { ...viewOf(node), card: gate ? undefined : node.card },
    gate,
    ...more,
    next: [paste, step].filter(Boolean).join(' '),
  };
}

function noGate(id: string): Refusal {
  return new Refusal(
    'not_found',
    `No gate is open under ${JSON.stringify(id)}. It may have been decided, or replaced by a newer card.`,
    {
      next: '`seatmux team status` lists the open gates.',
    },
  );
}
