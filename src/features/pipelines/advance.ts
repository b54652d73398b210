// One step of a pipeline: it takes an event, starts the parts that are due, and stores the head as it then stands.
import type { Caller } from '../../core/caller.ts';
import type { FlowEvent, Step } from '../../core/flows/flow.ts';
import { logFailure } from '../../core/log.ts';
import { endingOfStop } from '../../core/tasks/endings.ts';
import type { Events } from '../../core/tasks/events.ts';
import { stepOf } from '../../core/tasks/heads.ts';
import { endWrites, type Tasks } from '../../core/tasks/tasks.ts';
import { Transcript } from '../../core/tasks/transcript.ts';
import { writeFailed } from '../../protocol/refusal.ts';
import type { TaskError } from '../../protocol/task.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database } from '../../store/sqlite.ts';
import { saveTask, tasksById, type TaskRecord } from '../../store/tasks.ts';
import type { WorktreeList } from '../worktrees/list.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import { notice, tellOfEnd, tellOfHead, tellOfStart } from './account.ts';
import type { Briefs } from './briefs.ts';
import type { Dependencies } from './dependencies.ts';
import { answererIn, headOf, marksOf, partsOf, workIn } from './head.ts';
import { deadlineOf, limitPassed, limitUncounted, spending } from './limits.ts';
import type { Parts } from './parts.ts';
import { afterPart, endingOf, finished, withFactsOf } from './rules.ts';
import { idle, startLanes } from './starter.ts';
import type { Lane, Passage, State } from './state.ts';

export class Advance {
  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly tasks: Tasks,
    private readonly worktrees: Worktrees,
    private readonly worktreeList: WorktreeList,
    private readonly dependencies: Dependencies,
    private readonly briefs: Briefs,
    private readonly parts: Parts,
    private readonly events: Events,
  ) {}

  async step(passage: Passage, event?: FlowEvent): Promise<Step<State>> {
    const { head, environment } = passage;
    const began = Date.now();
    const caller = environment && { ...passage.state.by, env: environment.env, nested: false };
    const parts = await this.partsIn(passage.state);

    const taken = await this.takeEvent(passage, event, parts);
    const state = this.obeyStops(head, await this.dependencies.settle(head, taken.state), parts);
    // Start nothing while the settings file is invalid. A supervisor that has never read the file has only the
    // defaults, which may allow more than the file does.
    const hasSettings = this.settings.reload() === undefined;
    const isDue = state.lanes.some((lane) => !lane.end && !lane.is_running) && state.began_at !== undefined;
    const started =
      isDue && hasSettings && caller
        ? await startLanes(this.parts, {
            ...{ caller, head, state, parts, isBorrowed: environment.isBorrowed },
            brief: passage.brief ?? (await this.briefs.of(head)),
          })
        : state.lanes.map(idle);

    const start = started.flatMap(({ draft }) => draft ?? []);
    const lanes = await Promise.all(started.map(({ lane }) => this.noteResult(lane, parts, caller)));
    const warnings = started.flatMap((each) => each.warnings);
    const next = { ...state, lanes, warnings: [...new Set([...state.warnings, ...warnings])] };
    const starts = started.flatMap(({ lane, draft }) => (draft ? tellOfStart(lane, draft.record) : []));
    const told = [...taken.told, ...warnings.map(notice), ...starts];
    const hindrance = !hasSettings ? 'settings' : started.some(({ isHeld }) => isHeld) ? 'seat' : 'environment';
    const all = [...parts, ...start.map(({ record }) => record)];
    const stored = await this.stepToStore(head, headOf(head, next, all, hindrance), next, all, told);
    return { ...stored, wake_at: nextTime(next, began), start, caller };
  }

  /** The pipeline's parts, oldest first. After Continue, the list begins with the parts of the earlier pipeline. */
  async partsIn({ lanes }: State): Promise<TaskRecord[]> {
    const ids = lanes.flatMap(({ parts }) => parts);
    return (await tasksById(this.database, ids)).map((part) => this.tasks.latest(part));
  }

  private async takeEvent(passage: Passage, event: FlowEvent | undefined, parts: TaskRecord[]): Promise<Passage> {
    const { state, told } = passage;
    if (event?.type === 'cancelled') {
      const stopped = endingOfStop({ status: 'cancelled', by: event.by }, { stage: parts[0] ? 'turn' : 'admit' });
      return { ...passage, state: { ...state, stopped: state.stopped ?? stopped } };
    }
    if (event?.type !== 'task_ended') return passage;

    const part = event.task;
    const before = state.lanes.find((lane) => lane.parts.includes(part.id))!;
    const answer = stepOf(part) === 'review' ? await this.briefs.answerOf(part) : '';
    const hasChanged = stepOf(part) === 'work' && (await this.hasChanged(part, partsOf(before, parts)));
    const counted = { ...state, spent: spending(state.spent, [part.usage]) };
    // Do not check limits after a landing: it uses no tokens, and a timeout must not undo a finished landing.
    const next = part.job ? counted : limited(counted, limitPassed(counted, []) ?? limitUncounted(counted, part));
    const ended = { part, answer, hasChanged };
    const noted = withFactsOf(before, ended);
    const ruled = afterPart(noted, ended);
    const stop = part.job && ruled.end ? undefined : next.stopped;
    const lane = stop
      ? finished({ ...noted, review: ruled.review }, part.status === 'cancelled' ? endingOf(part) : stop)
      : ruled;
    const lanes = state.lanes.map((each) => (each === before ? lane : each));
    return { ...passage, state: { ...next, lanes }, told: [...told, tellOfEnd(lane, part)] };
  }

  /** Whether a part changed the work. For a read-only task, that means whether its answer changed. */
  private async hasChanged(part: TaskRecord, parts: TaskRecord[]): Promise<boolean> {
    const { access, stage, files_changed, status } = part;
    if (access === 'write') return files_changed ? files_changed.length > 0 : stage !== 'admit' && stage !== 'prepare';
    const earlier = answererIn(parts.filter(({ id }) => id !== part.id));
    if (status !== 'succeeded' || !earlier) return false;
    return (await this.briefs.answerOf(part)) !== (await this.briefs.answerOf(earlier));
  }

  /**
   * Ends the lanes of a stopped pipeline.
   * If a limit was reached, the running parts are stopped at once, even if the step cannot be stored.
   */
  private obeyStops({ id }: TaskRecord, before: State, parts: TaskRecord[]): State {
    const uncounted = parts.filter((part) =>
      before.lanes.some((lane) => lane.is_running && lane.parts.at(-1) === part.id),
    );
    const state = before.lanes.every(({ end }) => end) ? before : limited(before, limitPassed(before, uncounted));
    const { stopped, lanes } = state;
    if (!stopped) return state;
    const { error } = stopped;
    if (error?.code === 'limit_reached') {
      for (const { record } of this.tasks.liveParts(id))
        this.tasks.stop(record.id, { status: 'cancelled', by: 'supervisor', error }).catch(logFailure);
    }
    return { ...state, lanes: lanes.map((lane) => (lane.end || lane.is_running ? lane : finished(lane, stopped))) };
  }

  /**
   * Stores the lane's result on its latest work task, which is safe to repeat.
   * A candidate that has ended also gets its counts of added and removed lines.
   */
  private async noteResult(lane: Lane, parts: TaskRecord[], caller: Caller | undefined): Promise<Lane> {
    const work = workIn(partsOf(lane, parts)).at(-1);
    const marks = work && marksOf(lane, work);
    if (marks) {
      await this.tasks.amend(work.id, marks).catch((error: unknown) => {
        throw writeFailed("A pipeline's result could not be stored", error);
      });
    }
    const worktree = this.worktrees.all.get(work?.worktree?.id ?? '');
    if (!lane.spec.best_of || !lane.end || lane.lines || !worktree || !caller) return lane;
    const { lines_added, lines_removed } = await this.worktreeList.describe(caller, worktree);
    return { ...lane, lines: { lines_added, lines_removed } };
  }

  private async stepToStore(
    before: TaskRecord,
    head: TaskRecord,
    state: State,
    parts: TaskRecord[],
    told: TranscriptEvent[],
  ): Promise<Step<State>> {
    const { id, workspace_id } = head;
    const isOver = head.ended_at !== undefined;
    const published: [seq: number, event: TranscriptEvent][] = [];
    const transcript = new Transcript(id, (seq, event) => published.push([seq, event]));
    transcript.continueAt(state.told);
    for (const event of [...told, ...tellOfHead(before, head, state)]) transcript.add(event);
    const answerer = head.output_bytes === undefined ? undefined : answererIn(parts);
    const writes = isOver ? endWrites(head, answerer && (await this.briefs.answerOf(answerer))) : [saveTask(head)];
    const onStored = (): void => {
      for (const [seq, event] of published) this.events.emit('transcript', id, seq, event);
      this.tasks.noteHead(head);
    };
    return {
      ...{ workspace_id, pending: { id }, isOver, onStored, statements: [...writes, ...transcript.takeWrites()] },
      state: { ...state, told: state.told + published.length },
    };
  }
}

/**
 * When to wake next. A time at or before `began` is skipped: this step has handled it, or it waits on something else.
 */
function nextTime(state: State, began: number): number | undefined {
  const pauses = state.lanes.map(({ end, is_running, move }) => (end || is_running ? undefined : move.not_before));
  const times = [...pauses, state.stopped ? undefined : deadlineOf(state)].filter((time) => time !== undefined);
  return times.filter((time) => time > began).sort((a, b) => a - b)[0];
}

function limited(state: State, error: TaskError | undefined): State {
  return error && !state.stopped ? { ...state, stopped: { status: 'cancelled', error } } : state;
}
