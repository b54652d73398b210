// One step of a pipeline: it takes an event, starts the parts that are due, and stores the head as it then stands.
import type { Caller } from '../../core/caller.ts';
import type { FlowEvent, Step } from '../../core/flows/flow.ts';
import { logFailure } from '../../core/log.ts';
import { endingOfError, endingOfStop } from '../../core/tasks/endings.ts';
import type { Events } from '../../core/tasks/events.ts';
import { stepOf } from '../../core/tasks/heads.ts';
import type { Draft } from '../../core/tasks/lifecycle.ts';
import { endWrites, type Tasks } from '../../core/tasks/tasks.ts';
import { Transcript } from '../../core/tasks/transcript.ts';
import type { Environment } from '../../process/machine.ts';
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import { notReviewed, type TaskError } from '../../protocol/task.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import type { Database } from '../../store/sqlite.ts';
import { saveTask, tasksById, type TaskRecord } from '../../store/tasks.ts';
import type { WorktreeList } from '../worktrees/list.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import { notice, tellOfEnd, tellOfHead, tellOfStart } from './account.ts';
import type { Briefs } from './briefs.ts';
import type { Dependencies } from './dependencies.ts';
import { answererIn, headOf, partsOf, workIn } from './head.ts';
import { deadlineOf, limitPassed, limitUncounted, spending } from './limits.ts';
import { nextStepOf, type Parts } from './parts.ts';
import { afterPart, endingOf, finished, handOver } from './rules.ts';
import type { Lane, State } from './state.ts';

/** A pipeline while one step is worked out. Nothing in it is stored until the step is. */
export interface Passage {
  head: TaskRecord;
  state: State;
  /** Absent after a restart, until a client supplies one. `isBorrowed`: it is not from the pipeline's own workspace. */
  environment?: { env: Environment; isBorrowed: boolean };
  told: TranscriptEvent[];
  /** For the first step, before the brief is stored. */
  brief?: string;
}

const lostThread = 'A thread could not be resumed, so a new one went on in the same folder.';

interface Started {
  lane: Lane;
  draft?: Draft;
  warnings: string[];
}

export class Advance {
  constructor(
    private readonly database: Database,
    private readonly tasks: Tasks,
    private readonly worktrees: Worktrees,
    private readonly worktreeList: WorktreeList,
    private readonly dependencies: Dependencies,
    private readonly briefs: Briefs,
    private readonly parts: Parts,
    private readonly events: Events,
  ) {}

  async step(passage: Passage, event?: FlowEvent): Promise<Step<State>> {
    const { head, environment, told } = passage;
    let { state } = passage;
    const now = Date.now();
    const caller = environment && { ...state.by, env: environment.env, nested: false };
    const stored = await this.partsIn(state);

    if (event?.type === 'cancelled')
      state = {
        ...state,
        stopped: state.stopped ?? endingOfStop({ status: 'cancelled', by: event.by }, stageOf(stored)),
      };
    if (event?.type === 'task_ended') state = await this.take(state, event.task, stored, told);
    if (!state.stopped && state.began_at === undefined) state = await this.dependencies.settle(state);
    const running = stored.filter(({ id }) => state.lanes.some((lane) => lane.is_running && lane.parts.at(-1) === id));
    if (state.lanes.some(({ end }) => !end)) state = limited(state, limitPassed(state, running));

    const { stopped } = state;
    const lanes = state.lanes.map((lane) =>
      stopped && !lane.end && !lane.is_running ? finished(lane, stopped) : lane,
    );
    const mayStart = caller && state.after.length === 0;
    const started = mayStart ? await this.startAll({ ...passage, state }, lanes, caller, stored) : lanes.map(idle);
    const start = started.flatMap(({ draft }) => draft ?? []);
    const parts = [...stored, ...start.map(({ record }) => record)];
    for (const { lane, draft, warnings } of started)
      told.push(...warnings.map(notice), ...(draft ? [tellOfStart(lane, draft.record)] : []));
    state = {
      ...state,
      lanes: await Promise.all(started.map(({ lane }) => this.measured(lane, parts, caller))),
      warnings: [...new Set([...state.warnings, ...started.flatMap(({ warnings }) => warnings)])],
    };
    return { ...(await this.storing({ ...passage, state }, parts)), wake_at: nextTime(state, now), start, caller };
  }

  /** Oldest first. After Continue, the first are those of the pipeline that was cut short. */
  async partsIn({ lanes }: State): Promise<TaskRecord[]> {
    const ids = lanes.flatMap(({ parts }) => parts);
    return (await tasksById(this.database, ids)).map((part) => this.tasks.latest(part));
  }

  private async take(state: State, part: TaskRecord, stored: TaskRecord[], told: TranscriptEvent[]): Promise<State> {
    const before = state.lanes.find(({ parts }) => parts.includes(part.id))!;
    const works = workIn(partsOf(before, stored));
    const answer = stepOf(part) === 'review' ? await this.briefs.answerOf(part) : '';
    const hasChanged = stepOf(part) === 'work' && (await this.hasChanged(part, works));
    let next: State = { ...state, spent: spending(state.spent, [part.usage]) };
    // A landing spends nothing, and one that has finished is not undone by the clock.
    if (!part.job) next = limited(next, limitPassed(next, []) ?? limitUncounted(next, part));

    let lane = afterPart(before, { part, answer, hasChanged });
    if (next.stopped && !(part.job && lane.end)) {
      const end = part.status === 'cancelled' ? endingOf(part) : next.stopped;
      lane = finished({ ...before, review: lane.review }, end);
    }
    // The work carries its review, so that a list, a landing or a forward of that task tells the truth too.
    const work = works.at(-1);
    if (lane.review && work && !part.job && work.status === 'succeeded')
      await this.tasks.amend(work.id, { review: lane.review });
    told.push(tellOfEnd(lane, part));
    return { ...next, lanes: state.lanes.map((each) => (each === before ? lane : each)) };
  }

  /** The work of a read-only task is its answer. */
  private async hasChanged(part: TaskRecord, works: TaskRecord[]): Promise<boolean> {
    const { access, stage, files_changed, status } = part;
    if (access === 'write') return files_changed ? files_changed.length > 0 : stage !== 'admit' && stage !== 'prepare';
    const earlier = answererIn(works.filter(({ id }) => id !== part.id));
    if (status !== 'succeeded' || !earlier) return false;
    return (await this.briefs.answerOf(part)) !== (await this.briefs.answerOf(earlier));
  }

  private async startAll(passage: Passage, lanes: Lane[], caller: Caller, stored: TaskRecord[]): Promise<Started[]> {
    for (;;) {
      const started = await Promise.all(lanes.map((lane) => this.start(passage, lane, caller, stored)));
      // Candidates begin from one commit, even if somebody commits while their worktrees are planned.
      const firsts = started.flatMap(({ lane, draft }) => (lane.move.to === 'begin' && draft ? draft.record : []));
      const bases = new Set(firsts.map(({ machine, worktree }) => JSON.stringify([machine, worktree?.base])));
      if (bases.size === new Set(firsts.map(({ machine }) => machine)).size) return started;
    }
  }

  private async start(passage: Passage, lane: Lane, caller: Caller, stored: TaskRecord[]): Promise<Started> {
    const { head, state, environment, brief } = passage;
    const { move, held } = lane;
    if (lane.end || lane.is_running || (move.not_before ?? 0) > Date.now()) return idle(lane);
    const parts = partsOf(lane, stored);
    const step = nextStepOf(lane, parts);
    const fallbacks = lane.fallbacks.slice(move.to === 'hand_over' ? 1 : 0);
    try {
      const draft = await this.parts.draft({ caller, head, state, lane, parts, brief });
      const own = { parts: [...lane.parts, draft.record.id], held: step === 'work' ? undefined : held };
      return {
        lane: { ...lane, ...own, fallbacks, is_running: true },
        draft,
        warnings: move.to === 'restart' ? [lostThread] : [],
      };
    } catch (error) {
      const { code } = Refusal.from(error);
      // The next supervisor, or a client with another PATH, can do it.
      if (code === 'supervisor_unavailable' || (code === 'provider_not_installed' && environment?.isBorrowed))
        return idle(lane);
      if (move.to !== 'hand_over') {
        const { error: cause, replacement } = endingOfError(error, head);
        const left = { work: '', review: `${notReviewed} `, land: 'Nothing landed. ' }[step];
        const failure = cause && { ...cause, message: left + cause.message };
        return idle(finished(lane, { status: 'failed', error: failure, replacement: left ? undefined : replacement }));
      }
      const blocked = parts.find(({ id }) => id === move.from)!;
      const next = await this.start(passage, handOver({ ...lane, fallbacks }, blocked), caller, stored);
      return { ...next, warnings: [`${lane.fallbacks[0]} could not take over: ${troubleOf(error)}`, ...next.warnings] };
    }
  }

  /** A candidate that has ended, with the size of its work. */
  private async measured(lane: Lane, parts: TaskRecord[], caller: Caller | undefined): Promise<Lane> {
    const worktree = this.worktrees.all.get(workIn(partsOf(lane, parts)).at(-1)?.worktree?.id ?? '');
    if (!lane.spec.best_of || !lane.end || lane.lines || !worktree || !caller) return lane;
    const { lines_added, lines_removed } = await this.worktreeList.describe(caller, worktree);
    return { ...lane, lines: { lines_added, lines_removed } };
  }

  private async storing({ head: before, state, told }: Passage, parts: TaskRecord[]): Promise<Step<State>> {
    const { tasks, events } = this;
    const head = headOf(before, state, parts);
    const { id, workspace_id } = head;
    const isOver = head.ended_at !== undefined;
    const published: [seq: number, event: TranscriptEvent][] = [];
    const transcript = new Transcript(id, (seq, event) => published.push([seq, event]));
    transcript.continueAt(state.told);
    const after = state.after.map((subject) => subject.id);
    for (const event of [...told, ...tellOfHead(before, head, after)]) transcript.add(event);
    const answerer = head.output_bytes === undefined ? undefined : answererIn(parts);
    const writes = isOver ? endWrites(head, answerer && (await this.briefs.answerOf(answerer))) : [saveTask(head)];

    const { error } = state.stopped ?? {};
    const onStored = (): void => {
      for (const [seq, event] of published) events.emit('transcript', id, seq, event);
      tasks.noteHead(head);
      if (error?.code !== 'limit_reached') return;
      for (const { record } of tasks.liveParts(id))
        tasks.stop(record.id, { status: 'cancelled', by: 'supervisor', error }).catch(logFailure);
    };
    return {
      ...{ workspace_id, pending: { id }, isOver, onStored, statements: [...writes, ...transcript.takeWrites()] },
      state: { ...state, told: state.told + published.length },
    };
  }
}

const idle = (lane: Lane): Started => ({ lane, warnings: [] });

/** A time that had come when the step began is dealt with, or waits only for an environment. */
function nextTime(state: State, began: number): number | undefined {
  const pauses = state.lanes.map(({ end, is_running, move }) => (end || is_running ? undefined : move.not_before));
  const times = [...pauses, state.stopped ? undefined : deadlineOf(state)].filter((time) => time !== undefined);
  return times.filter((time) => time > began).sort((a, b) => a - b)[0];
}

const stageOf = (parts: TaskRecord[]): Pick<TaskRecord, 'stage'> => ({ stage: parts.length > 0 ? 'turn' : 'admit' });

function limited(state: State, error: TaskError | undefined): State {
  return error && !state.stopped ? { ...state, stopped: { status: 'cancelled', error } } : state;
}
