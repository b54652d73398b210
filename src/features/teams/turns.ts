import { Repository } from '../../git/repository.ts';
import type { Environment } from '../../process/machine.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { NodeRecord, TurnRecord } from '../../store/teams.ts';
import { logFailure } from '../../core/log.ts';
import type { Supervisor } from '../../daemon/supervisor.ts';
import { answerId } from '../../core/tasks/messages.ts';
import { someOf } from '../../text/some-of.ts';
import { Change, type Team } from './change.ts';
import { Checkout, type Baseline } from './checkout.ts';
import { wake, wakeUp, type SeatParts } from './department-seats.ts';
import { mayWrite, ownFolderOnly, type Limits } from './files/limits.ts';
import { readReport, stop, takeBlindReview } from './outcome.ts';
import type { Registry } from './registry.ts';
import { findingsIn, gradedLines } from './report-check.ts';
import { pause } from './states.ts';

const longestBlindReview = 200_000;

type Parts = SeatParts & Pick<Supervisor, 'machine' | 'tasks' | 'messages'> & { registry: Registry };

/** Departments take turns in their one checkout, so that every change has one author. Call these inside `exclusively`. */
export class Turns {
  /** Departments that are answering a question, by team. */
  private readonly errands = new Map<Team, Set<string>>();

  constructor(private readonly parts: Parts) {}

  checkoutOf({ record }: Pick<Team, 'record'>, env: Environment): Promise<Checkout | undefined> {
    return Checkout.of(new Repository(this.parts.machine, record.root, env));
  }

  errandsOf(team: Team): Set<string> {
    return this.errands.get(team) ?? this.errands.set(team, new Set()).get(team)!;
  }

  /** Stores a change, and then starts the turn that is next. */
  async storeAndGoOn(team: Team, change: Change): Promise<void> {
    const { registry } = this.parts;
    await this.writeSessions(change).catch(logFailure);
    await registry.store(team, change);
    const waiting = change.nodes.filter(({ turn }) => turn?.status === 'waiting');
    for (const { node } of waiting.sort((one, other) => (one.turn?.asked_at ?? 0) - (other.turn?.asked_at ?? 0)))
      await this.start(team, node, change.reply);
  }

  /** Nothing starts by itself after a restart. What an interrupted turn had changed is still accounted for. */
  async recover(team: Team, env: Environment): Promise<void> {
    const change = new Change(team);
    for (const { node: name, turn } of change.nodes) {
      if (!turn || turn.status === 'manual') continue;
      const task = await this.parts.tasks.find(turn.invocation_id ?? '-').catch(() => undefined);
      await this.end(change, change.node(name), task, env);
      const node = change.node(name);
      const { turn: next } = node;
      node.turn = undefined;
      if (next) stop(change, node, next, 'The supervisor stopped before its next turn.');
    }
    if (change.changed.size > 0) await this.storeAndGoOn(team, change);
  }

  private async writeSessions(change: Change): Promise<void> {
    if (change.nodes.some(({ turn }) => turn?.status === 'working')) return;
    for (const [department, sessionId] of Object.entries(change.record.unwritten)) {
      await (await change.files()).folder.setSession(department, sessionId);
      delete change.record.unwritten[department];
    }
  }

  private async start(team: Team, name: string, reply: Change['reply']): Promise<void> {
    const { registry } = this.parts;
    const caller = registry.callers.get(team);
    const change = new Change(team);
    const node = change.node(name);
    const { turn } = node;
    if (!turn || !caller) return;
    try {
      const { folder, words } = await change.files();
      const department = await folder.department(turn.department);
      if (department.mode === 'manual') return await this.leaveToPerson(team, name, undefined, reply);
      if (change.nodes.some((each) => each.turn?.status === 'working') || this.errandsOf(team).has(department.id))
        return;

      const isBlind = turn.purpose === 'blind_review';
      const limits = limitsFor(turn, await folder.limitsOf(department.id));
      const baseline = await (await this.checkoutOf(team, caller.env))?.baseline();
      if (!baseline) (reply.warnings ??= []).push('This project is not in git, so write limits are not checked.');
      Object.assign(turn, {
        status: 'working',
        invocation_id: newId(),
        limits,
        baseline: baseline && before(baseline, turn.baseline),
      });
      await registry.store(team, change);
      const task = await wake(this.parts, team.record, caller, {
        department,
        title: node.title,
        text: (isNew) => wakeUp(node, turn, department, isNew, folder, words.t),
        access: isBlind ? 'read' : 'write',
        isFresh: isBlind,
        fields: {
          id: turn.invocation_id,
          team: { team_id: team.record.id, node: name },
          ...(isBlind && { role: 'blind review' }),
        },
      });
      void task.ended
        .then((ended) => registry.exclusively(team, () => this.onEnd(team, name, ended, caller.env)))
        .catch(logFailure);
    } catch (error) {
      const { message, next } = Refusal.from(error);
      await this.leaveToPerson(team, name, `${message} ${next}`, reply);
    }
  }

  /** No seat was opened, and nothing says that one was. */
  private async leaveToPerson(
    team: Team,
    name: string,
    cause: string | undefined,
    reply: Change['reply'] = {},
  ): Promise<void> {
    const change = new Change(team);
    const node = change.node(name);
    const turn: TurnRecord = { ...node.turn!, status: 'manual', invocation_id: undefined, baseline: undefined };
    node.turn = turn;
    try {
      const { folder, words } = await change.files();
      const department = await folder.department(turn.department);
      const line = wakeUp(node, turn, department, department.sessionId === undefined, folder, words.t);
      (reply.paste ??= []).push({ department: department.id, line, cause });
      const text = `No seat was opened for ${department.id}${cause ? `: ${cause}` : '.'} Give the person the line in paste.`;
      change.tell({ kind: 'notice', node, department: department.id, text, paste: line });
    } catch (error) {
      node.turn = undefined;
      stop(change, node, turn, Refusal.from(error).message);
    }
    await this.parts.registry.store(team, change);
  }

  private async onEnd(team: Team, name: string, task: TaskRecord, env: Environment): Promise<void> {
    if (task.error?.code === 'launch_error') await this.leaveToPerson(team, name, task.error.message);
    const change = new Change(team);
    if (task.error?.code !== 'launch_error') await this.end(change, change.node(name), task, env);
    await this.storeAndGoOn(team, change);
  }

  /** Files that cannot be read block the node, and lose nothing: `advance` reads them again. */
  private async end(change: Change, node: NodeRecord, task: TaskRecord | undefined, env: Environment): Promise<void> {
    const turn = node.turn!;
    node.turn = undefined;
    if (task?.status !== 'succeeded')
      turn.failure = task
        ? `Its task is ${task.status}. ${task.error?.message ?? ''}`
        : 'The supervisor stopped before its turn.';
    if (task?.session_id && turn.purpose !== 'blind_review') {
      change.record.unwritten[turn.department] = task.session_id;
      if (turn.purpose !== 'audit') node.sessions = [...new Set([...node.sessions, task.session_id])];
    }
    const [untouched, told] = [structuredClone(node), change.happenings.length];
    try {
      if (turn.status === 'working' && (await this.holdIfBreached(change, node, turn, env))) return;
      untouched.files = node.files;
      if (turn.purpose !== 'blind_review') await readReport(change, node, turn);
      else if (task && !turn.failure) await this.fileBlindReview(change, node, turn, task);
      else stop(change, node, turn, turn.failure ?? '');
    } catch (error) {
      change.happenings.length = told;
      stop(change, change.put(untouched), turn, `${Refusal.from(error).message} ${Refusal.from(error).next}`);
    }
  }

  private async holdIfBreached(change: Change, node: NodeRecord, turn: TurnRecord, env: Environment): Promise<boolean> {
    const { baseline, limits, department } = turn;
    if (!baseline || !limits) return false;
    const { folder, words } = await change.files();
    const { collaboration, board, progress } = folder.paths;
    // The lead and the supervisor write these meanwhile.
    const theirs = [board, progress, (await folder.department('lead')).paths.log];
    const changed = ((await (await this.checkoutOf(change, env))?.changedSince(baseline)) ?? []).filter(
      (path) => !theirs.includes(path),
    );
    node.files = [...new Set([...node.files, ...changed.filter((path) => !path.startsWith(`${collaboration}/`))])];
    const breach = changed.filter((path) => !mayWrite(limits, path));
    if (breach.length === 0) return false;
    pause(node, 'breached', turn);
    node.breach = breach;
    const result = words.t('{department} wrote outside its limits: {paths}', { department, paths: someOf(breach) });
    const card = change.post(node, {
      result,
      next_step: words.t('Nothing was reverted. The lead or you can accept it, or have it undone.'),
    });
    change.tell({ kind: 'held', node, department, text: result, card });
    return true;
  }

  /** The reviewer can write nothing, so its answer is filed for it. */
  private async fileBlindReview(
    change: Change,
    node: NodeRecord,
    { department }: TurnRecord,
    task: TaskRecord,
  ): Promise<void> {
    const { folder, words } = await change.files();
    const { output } = await this.parts.messages.page(answerId(task.id), 0, longestBlindReview);
    const summary = words.t('blind review');
    const path = await folder.addReport(
      department,
      { type: 'audit_report', related_task: node.node, tags: 'blind_review', summary },
      output,
    );
    await takeBlindReview(change, node, department, path, findingsIn(gradedLines(output)));
  }
}

function limitsFor({ purpose, department }: TurnRecord, limits: Limits): Limits {
  if (purpose === 'work' || purpose === 'audit' || department === 'design') return limits;
  const own = ownFolderOnly(limits);
  return purpose === 'design'
    ? { ...own, may: [...own.may, 'design/**'], mayNot: own.mayNot.filter((glob) => !glob.startsWith('design')) }
    : own;
}

/** A turn that undoes a breach has those files measured against how they were. An empty hash stands for the committed file. */
function before(now: Baseline, undoing: Baseline | undefined): Baseline {
  return { ...now, files: [...new Map([...now.files, ...(undoing?.files ?? [])])].filter(([, hash]) => hash !== '') };
}
