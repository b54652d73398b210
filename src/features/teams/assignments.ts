import { logFailure } from '../../core/log.ts';
import { answerId, type Messages } from '../../core/tasks/messages.ts';
import { Repository } from '../../git/repository.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Assignment, NodeRecord } from '../../store/teams.ts';
import { someOf } from '../../text/some-of.ts';
import { autoAdvance } from './auto-advance.ts';
import type { Change } from './change.ts';
import { Checkout, type Baseline } from './checkout.ts';
import type { DepartmentSeats } from './department-seats.ts';
import { mayWrite, ownFolderOnly, type Limits } from './files/limits.ts';
import { readReport } from './hand-in.ts';
import { stop } from './outcome.ts';
import { pause } from './states.ts';
import { wakeUp } from './wake-up.ts';

const longestBlindReview = 200_000;
const neverStarted = 'The supervisor stopped before its turn.';

/** Starts and ends assignments. Departments share one checkout and take turns, so every change has one author. */
export class Assignments {
  /** `ownEnv` is the supervisor's own environment. Git runs in it after a restart, when there is no caller. */
  constructor(
    private readonly machine: Machine,
    private readonly ownEnv: Environment,
    private readonly messages: Messages,
    private readonly seats: DepartmentSeats,
  ) {}

  checkoutOf({ record, caller }: Change, env = caller?.env ?? this.ownEnv): Promise<Checkout | undefined> {
    return Checkout.of(new Repository(this.machine, record.root, env));
  }

  /** Adds the next task to the change. With no caller, as after a restart, waiting assignments are blocked. */
  async startNext(change: Change): Promise<void> {
    await writeSessions(change).catch(logFailure);
    await autoAdvance(change, () => this.checkoutOf(change));
    const waiting = change.nodes.flatMap(({ node, turn }) => (turn?.status === 'waiting' ? { node, turn } : []));
    for (const { node, turn } of waiting.sort((one, other) => one.turn.asked_at - other.turn.asked_at)) {
      await this.start(change, node, turn).catch((error: unknown) =>
        // Writes in the person's own windows are not checked.
        // If a team file is invalid, block the node instead of handing it to the person.
        Refusal.from(error).code === 'team_file_invalid'
          ? stop(change, change.node(node), turn, troubleOf(error))
          : this.leaveToPerson(change, change.node(node), troubleOf(error)),
      );
    }
  }

  private async start(change: Change, name: string, turn: Assignment): Promise<void> {
    const { folder, words } = await change.files();
    const department = await folder.department(turn.department);
    if (department.mode === 'manual') return this.leaveToPerson(change, change.node(name));
    const { caller } = change;
    if (!caller) return stop(change, change.node(name), turn, neverStarted);
    if (change.workingNode || change.errands.some((errand) => errand.department === department.id)) return;
    const busySeat = await this.seats.busySeat(change, department);
    if (busySeat) return void (change.awaitsSeat ??= busySeat);

    const node = change.node(name);
    const limits = limitsFor(turn, await folder.limitsOf(department.id));
    const now = await (await this.checkoutOf(change))?.baseline();
    if (!now) change.warn('This project is not in git, so write limits are not checked.');
    const invocation_id = await this.seats.start(change, caller, {
      department,
      node: name,
      title: node.title,
      text: (isNew) => wakeUp(node, turn, department, isNew, folder, words.t),
      blind: turn.purpose === 'blind_review' ? turn : undefined,
    });
    node.turn = { ...turn, status: 'working', invocation_id, limits, baseline: now && before(now, turn.baseline) };
  }

  /** No seat was opened, so the person gets a line to paste into the department's own window. */
  private async leaveToPerson(change: Change, node: NodeRecord, cause?: string): Promise<void> {
    const turn: Assignment = { ...node.turn!, status: 'manual', invocation_id: undefined, baseline: undefined };
    node.turn = turn;
    try {
      turn.baseline = await (await this.checkoutOf(change))?.baseline();
      const { folder, words } = await change.files();
      const department = await folder.department(turn.department);
      const line = wakeUp(node, turn, department, department.sessionId === undefined, folder, words.t);
      (change.reply.paste ??= []).push({ department: department.id, line, cause });
      const text = `No seat was opened for ${department.id}${cause ? `: ${cause}` : '.'} Give the person the line in paste.`;
      change.tell({ kind: 'notice', node, department: department.id, text, paste: line });
    } catch (error) {
      stop(change, node, turn, Refusal.from(error).message);
    }
  }

  /**
   * Handles the end of an assignment's task.
   * An unreadable team file blocks the node and loses nothing, because `advance` reads the files again.
   */
  async end(change: Change, name: string, task: TaskRecord | undefined): Promise<void> {
    const node = change.node(name);
    if (task?.error?.code === 'launch_error') return this.leaveToPerson(change, node, task.error.message);
    const turn = node.turn!;
    node.turn = undefined;
    if (task?.status !== 'succeeded')
      turn.failure = task ? `Its task is ${task.status}. ${task.error?.message ?? ''}` : neverStarted;
    const closing = task?.completion?.status;
    if (closing === 'partial' || closing === 'not_done') turn.closing_status = closing.replace('_', ' ');
    if (turn.purpose === 'blind_review') turn.session_id = task?.session_id;
    else if (task?.session_id) {
      change.record.unwritten[turn.department] = task.session_id;
      if (turn.purpose !== 'audit') node.sessions = [...new Set([...node.sessions, task.session_id])];
    }
    const [untouched, told] = [structuredClone(node), change.news.length];
    try {
      if (await this.holdIfBreached(change, node, turn)) return;
      untouched.files = node.files;
      if (turn.purpose !== 'blind_review') await readReport(change, node, turn);
      else if (task && !turn.failure) await this.fileBlindReview(change, node, turn, task);
      else stop(change, node, turn, turn.failure ?? '');
    } catch (error) {
      change.news.length = told;
      stop(change, change.put(untouched), turn, troubleOf(error));
    }
    await autoAdvance(change, () => this.checkoutOf(change));
  }

  private async holdIfBreached(change: Change, node: NodeRecord, turn: Assignment): Promise<boolean> {
    const { baseline, limits, department } = turn;
    if (!baseline || !limits) return false;
    const { folder, words } = await change.files();
    const { collaboration, board, progress } = folder.paths;
    // The lead and the supervisor write these files while a department works, so they are not the department's changes.
    const theirs = [board, progress, (await folder.department('lead')).paths.log];
    const changed = ((await (await this.checkoutOf(change))?.changedSince(baseline)) ?? []).filter(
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

  /** A blind reviewer is read-only, so seatmux saves its answer as a report. */
  private async fileBlindReview(change: Change, node: NodeRecord, turn: Assignment, task: TaskRecord): Promise<void> {
    const { folder, words } = await change.files();
    const { output } = await this.messages.page(answerId(task.id), 0, longestBlindReview);
    const summary = words.t('blind review');
    await folder.addReport(
      turn.department,
      { type: 'audit_report', related_task: node.node, tags: 'blind_review', summary },
      output,
    );
    await readReport(change, node, turn);
  }
}

/** Never writes the department table while a department works: the write would count as that department's. */
async function writeSessions(change: Change): Promise<void> {
  if (change.workingNode) return;
  for (const [department, sessionId] of Object.entries(change.record.unwritten)) {
    await (await change.files()).folder.setSession(department, sessionId);
    delete change.record.unwritten[department];
  }
}

function limitsFor({ purpose, department }: Assignment, limits: Limits): Limits {
  if (purpose === 'work' || purpose === 'audit' || department === 'design') return limits;
  const own = ownFolderOnly(limits);
  return purpose === 'design'
    ? { ...own, may: [...own.may, 'design/**'], mayNot: own.mayNot.filter((glob) => !glob.startsWith('design')) }
    : own;
}

/**
 * The baseline for a new assignment. If the assignment is to undo a breach, the breached files keep their hashes from
 * before the breach (`undoing`). An empty hash means that the file matched the commit.
 */
function before(now: Baseline, undoing: Baseline | undefined): Baseline {
  return { ...now, files: [...new Map([...now.files, ...(undoing?.files ?? [])])].filter(([, hash]) => hash !== '') };
}
