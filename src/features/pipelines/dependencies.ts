// `after`: the tasks and rounds that a pipeline waits for, and builds on.
import type { Caller } from '../../core/caller.ts';
import type { Flows } from '../../core/flows/flows.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Waits } from '../../core/waits/waits.ts';
import { hasShortfall } from '../../protocol/meeting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { isFinished, type Update } from '../../protocol/replies.ts';
import { endedWell } from '../../protocol/status.ts';
import type { Database } from '../../store/sqlite.ts';
import { lastTaskOn, type TaskRecord } from '../../store/tasks.ts';
import type { State } from './state.ts';

export class Dependencies {
  /** Maps each waiting pipeline's id to the thread that it waits for, in order of arrival. */
  private readonly inLine = new Map<string, string>();

  constructor(
    private readonly database: Database,
    private readonly tasks: Tasks,
    private readonly flows: Flows,
    private readonly waits: Waits,
  ) {}

  /** Resolves the ids in `after`. They must exist already and the pipeline does not yet, so there can be no cycle. */
  async find(caller: Caller, ids: string[] = []): Promise<State['after']> {
    const subjects = await Promise.all(ids.map((id) => this.waits.find(caller, id, 'wait')));
    for (const { id, flow, isEndless } of subjects) {
      if (isEndless) throw invalid(`${id} never ends, so nothing can come after it.`, 'Name a task or a round.');
      const { part_of, conversation } = (flow ? undefined : (await this.tasks.find(id)).owner) ?? {};
      if (part_of !== undefined && (conversation ?? this.flows.withPending(part_of)))
        throw invalid(`Task ${id} is only a part of ${part_of}.`, `Name ${part_of} in after.`);
    }
    return [...new Map(subjects.map(({ id, workspace_id, flow }) => [id, { id, workspace_id, flow }])).values()];
  }

  /** Sets `began_at` once nothing is left to wait for. Stops the pipeline if a dependency did not end well. */
  async settle(head: TaskRecord, before: State): Promise<State> {
    if (before.stopped || before.began_at !== undefined) return before;
    const state = await this.takeAnswers(before);
    if (state.stopped || state.after.length > 0) return state;

    // Earlier work on the same thread is a dependency too, because this pipeline would build on it and land it.
    // A fork only reads the thread, so it does not wait.
    const last = state.lanes[0]?.spec.fork_of ? undefined : await this.lastOnThread(state);
    const sessionId = last?.session_id;
    if (!last || sessionId === undefined) return { ...state, began_at: Date.now() };
    const whole = await this.tasks.wholeOf(last);
    const outcome = outcomeOf(whole.candidates && whole.ended_at ? last : whole);
    this.inLine.set(head.id, sessionId);
    if (!outcome || !this.tasks.claimThread(sessionId, head.id)) return state;
    this.inLine.delete(head.id);
    const isBadNews = whole.ended_at! > head.created_at && !endedWell(outcome);
    return isBadNews ? failed(state, whole.id, `ended as ${outcome}`) : { ...state, began_at: Date.now() };
  }

  /** For Continue: replaces each failed dependency with the task that has taken its place. */
  async renewed(caller: Caller, state: State): Promise<Pick<State, 'after' | 'thread'>> {
    const successors = new Map<string, string>();
    for (const subject of state.after) {
      const { id } = subject;
      const { task } = await this.waits.look(subject);
      const hasFailed = task?.outcome !== undefined && !endedWell(task.outcome);
      successors.set(id, hasFailed ? await this.successorOf(await this.tasks.find(id)) : id);
    }
    const { thread } = state;
    const after = await this.find(caller, [...successors.values()]);
    return { after, thread: thread && { ...thread, of: successors.get(thread.of) ?? thread.of } };
  }

  /** The pipeline that continues a failed task, or else the latest work on the task's seat. */
  private async successorOf(task: TaskRecord): Promise<string> {
    const { tasks } = this;
    const continued = await tasks.byRequest(continuationId(task.id));
    if (continued) return outcomeOf(continued) ? this.successorOf(continued) : continued.id;
    const latest = await tasks.wholeOf(
      await tasks.lastOnSeat((await tasks.findWorking(task.id).catch(() => task)).seat_id),
    );
    const outcome = outcomeOf(latest);
    if (!outcome || endedWell(outcome)) return latest.id;
    throw new Refusal('unsupported', `The task comes after "${task.title}", which has not finished successfully.`, {
      next: 'Continue that task first.',
    });
  }

  /** Removes the pipeline `gone` from the line. Returns, for each free thread, the pipeline that has waited longest. */
  firstInLine(gone: string): string[] {
    this.inLine.delete(gone);
    const firsts = new Map([...this.inLine].reverse().map(([id, sessionId]) => [sessionId, id]));
    return [...firsts].flatMap(([sessionId, id]) => (this.tasks.holderOf(sessionId) ? [] : id));
  }

  /** The last task on the thread that the pipeline is to begin in or to fork, if it names one. */
  async lastOnThread({ thread, lanes: [lane] }: State): Promise<TaskRecord | undefined> {
    if (lane?.parts[0] !== undefined && !lane.spec.fork_of) return undefined;
    const session_id = thread ? (await this.tasks.find(thread.of)).session_id : lane?.spec.session_id;
    const last = session_id === undefined ? undefined : await lastTaskOn(this.database, session_id);
    return last && this.tasks.latest(last);
  }

  private async takeAnswers(state: State): Promise<State> {
    const after: State['after'] = [];
    const answers = [...state.answers];
    for (const subject of state.after) {
      const update = this.flows.withPending(subject.id) ? {} : await this.waits.look(subject);
      const shortfall = isFinished(update) ? shortfallOf(update) : undefined;
      if (shortfall) return failed(state, subject.id, shortfall);
      if (!isFinished(update)) after.push(subject);
      // Do not forward an answer to the thread that gave it.
      else if (subject.id !== state.thread?.of) answers.push(...(await this.answersIn(update)));
    }
    return { ...state, after, answers };
  }

  private async answersIn({ task, round }: Update): Promise<string[]> {
    if (round) return round.entries.flatMap(({ kind, message_id }) => (kind === 'answer' ? message_id : []));
    const good = task?.candidates?.filter(({ outcome }) => endedWell(outcome)) ?? [];
    const looks = good.map(({ invocation_id: id }) => this.waits.look({ id, workspace_id: '' }));
    return [task, ...(await Promise.all(looks)).map((update) => update.task)].flatMap((each) => each?.message_id ?? []);
  }
}

function failed(state: State, id: string, how: string): State {
  const message = `The task was waiting for ${id}, which ${how}. It had not started, so it changed no files.`;
  return { ...state, stopped: { status: 'cancelled', error: { code: 'dependency_failed', message } } };
}

function shortfallOf({ task, round }: Update): string | undefined {
  if (!round) return endedWell(task?.outcome) ? undefined : `ended as ${task?.outcome}`;
  if (round.status !== 'finished') return `ended as ${round.status}`;
  return round.absent ? 'lost members' : hasShortfall(round) ? 'has unfinished answers' : undefined;
}

/** The request id for continuing a pipeline. It is fixed, so that repeated requests continue the pipeline only once. */
export const continuationId = (headId: string): string => `continue-${headId}`;

export const invalid = (message: string, next: string): Refusal => new Refusal('invalid_argument', message, { next });
