import type { Caller } from '../../core/caller.ts';
import type { Flow, FlowEvent, FlowKind, Reading, Step } from '../../core/flows/flow.ts';
import type { Flows } from '../../core/flows/flows.ts';
import { InFlight } from '../../core/in-flight.ts';
import { logFailure } from '../../core/log.ts';
import type { Events } from '../../core/tasks/events.ts';
import { stepOf } from '../../core/tasks/heads.ts';
import type { Invocations } from '../../core/tasks/invocations.ts';
import { saveImages } from '../../core/tasks/images.ts';
import { briefId, messagesOf } from '../../core/tasks/messages.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Update } from '../../protocol/replies.ts';
import type { Params } from '../../protocol/requests.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { saveMessage } from '../../store/messages.ts';
import type { Database } from '../../store/sqlite.ts';
import { pipelineName, unfinishedHeads, type TaskRecord } from '../../store/tasks.ts';
import { maskedExcerpt, maskFor } from '../../text/mask.ts';
import type { Advance } from './advance.ts';
import { continuationId, type Dependencies } from './dependencies.ts';
import { limitPassed } from './limits.ts';
import type { Beginning, Opening } from './opening.ts';
import { stateSchema, type Passage, type State } from './state.ts';
import { steerLanes } from './steering.ts';

/**
 * A pipeline carries one request through its parts: the work, its review, the fixes and the landing.
 * This class serves the requests and wakes waiting pipelines. `Advance` makes each step.
 */
export class Pipelines implements FlowKind<State> {
  readonly name = pipelineName;
  readonly state = stateSchema;
  private readonly starting = new InFlight<TaskRecord>();
  /** The pipelines that run in the environment of a client from another workspace. */
  private readonly borrowing = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly workspaces: Workspaces,
    private readonly tasks: Tasks,
    private readonly invocations: Invocations,
    private readonly flows: Flows,
    private readonly dependencies: Dependencies,
    private readonly opening: Opening,
    private readonly advance: Advance,
    private readonly events: Events,
  ) {
    events.on('task', (task) => this.watchLimits(task));
    events.on('ended', ({ id }) => {
      this.borrowing.delete(id);
      this.wakeDependants(id);
      this.passThreadsOn(id);
    });
    events.on('screens', () => this.wakeWaiting('seat'));
    events.on('settings', () => this.wakeWaiting('settings'));
    events.on('flow', ({ pending }, before) => {
      if (before?.pending && before.pending.id !== pending?.id) this.wakeDependants(before.pending.id);
    });
  }

  /** Call it before the flows recover. */
  async load(): Promise<void> {
    for (const head of await unfinishedHeads(this.database)) this.tasks.heads.set(head.id, head);
  }

  /** Starts a pipeline, and returns its head. */
  open(caller: Caller, request: Params<'start'>): Promise<TaskRecord> {
    const { request_id, title } = request;
    return this.begin(
      caller,
      request_id,
      (id) => this.opening.plan(caller, id, request),
      caller.kind === 'boss' ? title : undefined,
    );
  }

  /** Returns false if the task belongs to no pipeline that was cut short. A candidate is continued as a plain task. */
  async continue(caller: Caller, { invocation_id }: Params<'continue_seat'>): Promise<boolean> {
    const named = await this.tasks.find(invocation_id);
    const head = await this.tasks.wholeOf(named);
    const flow = head.job === pipelineName ? await this.flows.load(this, head.id) : undefined;
    if (!flow || head.status === 'succeeded' || (head.candidates && named !== head)) return false;
    const request_id = continuationId(head.id);
    await this.begin(caller, request_id, async (id) => {
      const ended = { head, state: flow.state, parts: await this.advance.partsIn(flow.state) };
      return this.opening.planAgain(caller, { id, request_id }, ended);
    });
    return true;
  }

  /** The same request, sent again after a reconnect, gets the same pipeline. */
  private begin(
    caller: Caller,
    requestId: string,
    plan: (id: string) => Promise<Beginning>,
    title?: string,
  ): Promise<TaskRecord> {
    const { workspaces, tasks, flows } = this;
    return this.starting.once(requestId, async () => {
      const earlier = await tasks.byRequest(requestId);
      if (earlier) return earlier;
      const id = newId();
      const store = async (_: unknown, commit: (step: Step<State>) => Promise<void>): Promise<void> => {
        const { head, state, brief, images = [] } = await plan(id);
        const mask = maskFor(caller.env);
        const told: Passage['told'] = [{ type: 'brief', text: maskedExcerpt(brief, mask) }];
        const environment = { env: caller.env, isBorrowed: false };
        const { statements = [], ...step } = await this.advance.step({ head, state, environment, told, brief });
        const used = workspaces.use(await workspaces.find(head.workspace_id), title, mask);
        const texts = [...saveMessage(briefId(id), brief, id), ...saveImages(images, id)];
        await commit({ ...step, statements: [used, ...statements, ...texts] });
      };
      await flows.serve(this, id, store).catch((error: unknown) => {
        tasks.forgetHead(id);
        this.passThreadsOn(id);
        throw error;
      });
      // A dependency may have ended before this pipeline was stored, so check again.
      if (tasks.heads.get(id)?.waiting) flows.wake(id);
      return tasks.find(id);
    });
  }

  next(flow: Flow<State>, event: FlowEvent): Promise<Step<State>> {
    const caller = (event.type === 'woken' && event.caller) || flow.caller;
    return this.advance.step(this.passageOf({ ...flow, caller }), event);
  }

  async view(id: string, reading: Reading): Promise<Update> {
    return { task: await this.invocations.read(await this.tasks.find(id), reading) };
  }

  uses({ state: { after, answers, thread, lanes } }: Flow<State>): Promise<string[]> {
    const subjects = after.map(({ id, flow }) => flow?.id ?? id);
    return Promise.resolve(
      [subjects, answers, thread?.of ?? [], ...lanes.map(({ spec, parts }) => [...messagesOf(spec), ...parts])].flat(),
    );
  }

  /**
   * Lends a client's environment to the pipelines that have had none since a restart.
   * A boss lends only to its own pipelines. An environment from the pipeline's own workspace replaces a borrowed one.
   */
  supply(caller: Caller): void {
    if (this.tasks.heads.size === 0) return;
    const lend = (own: string): void => {
      for (const { id, workspace_id, caller: present } of this.all) {
        const isNeeded = !present || this.tasks.heads.get(id)?.waiting?.on === 'environment';
        if (workspace_id === own) {
          if (this.borrowing.delete(id) || isNeeded) this.flows.wake(id, caller);
        } else if (isNeeded && caller.kind !== 'boss') {
          this.borrowing.add(id);
          this.flows.wake(id, caller);
        }
      }
    };
    this.workspaces.of(caller).then(({ id }) => lend(id), logFailure);
  }

  /** The person has cleared a cooldown, so whatever waits for that provider tries again at once. */
  async hurry(provider: string | undefined): Promise<void> {
    const waiting = this.all.filter(({ wake_at }) => wake_at !== undefined);
    for (const { id } of waiting) {
      await this.change(id, (passage, parts) => {
        const isMeant = (from?: string): boolean =>
          parts.some((part) => part.id === from && part.provider === (provider ?? part.provider));
        const lanes = passage.state.lanes.map((lane) =>
          isMeant(lane.move.from) ? { ...lane, move: { ...lane.move, not_before: undefined } } : lane,
        );
        return { ...passage, state: { ...passage.state, lanes } };
      });
    }
  }

  /** Returns false if `id` names no unfinished pipeline. */
  async steer(caller: Caller, id: string, message: Pick<Params<'steer'>, 'message' | 'request_id'>): Promise<boolean> {
    const { tasks } = this;
    if (!tasks.heads.has(id)) return false;
    const isOpen = await this.change(id, (passage, parts) =>
      steerLanes(passage, parts, tasks.live, caller, message, this.settings.current()),
    );
    // Notify the boss only for a waiting pipeline. Steering a running task notifies the boss already.
    const head = tasks.heads.get(id);
    if (head?.waiting && caller.kind !== 'boss') this.events.emit('stepped_in', head);
    return isOpen;
  }

  /**
   * Delivers the person's message to a pipeline, or to its seat, as a steer.
   * Returns false if that is not possible, and the message is then handled like any other message to a seat.
   */
  async takeMessage(caller: Caller, request: Params<'message_seat'>): Promise<boolean> {
    const { when, forward = [], replaces, message } = request;
    const task = await this.tasks.find(request.invocation_id);
    const head = this.tasks.heads.get(stepOf(task) === 'work' && !task.spec.best_of ? task.owner!.flow : task.id);
    if (!head || when !== 'now' || forward.length > 0 || replaces !== undefined || !message.trim()) return false;
    return this.steer(caller, head.id, request).catch((error: unknown) => {
      if (Refusal.from(error).code !== 'not_running' || head.candidates) throw error;
      return false;
    });
  }

  private change(id: string, act: (passage: Passage, parts: TaskRecord[]) => Passage): Promise<boolean> {
    return this.flows.serve(this, id, async (flow, commit) => {
      if (flow)
        await commit(await this.advance.step(act(this.passageOf(flow), await this.advance.partsIn(flow.state))));
      return flow !== undefined;
    });
  }

  private passageOf({ id, state, caller }: Flow<State>): Passage {
    const environment = caller && { env: caller.env, isBorrowed: this.borrowing.has(id) };
    return { head: this.tasks.heads.get(id)!, state, environment, told: [] };
  }

  private get all(): Flow<State>[] {
    return [...this.tasks.heads.keys()].flatMap((id) => this.flows.get(this, id) ?? []);
  }

  private wakeDependants(subjectId: string): void {
    for (const { id, state } of this.all)
      if (state.after.some((subject) => subject.id === subjectId)) this.flows.wake(id);
  }

  private passThreadsOn(gone: string): void {
    for (const id of this.dependencies.firstInLine(gone)) this.flows.wake(id);
  }

  private wakeWaiting(on: 'seat' | 'settings'): void {
    for (const { id, waiting } of this.tasks.heads.values()) if (waiting?.on === on) this.flows.wake(id);
  }

  /** A turn is stopped as soon as its usage passes a limit. */
  private watchLimits({ owner, usage, ended_at }: TaskRecord): void {
    const flow = owner && usage && ended_at === undefined ? this.flows.get(this, owner.flow) : undefined;
    if (!flow || flow.state.stopped) return;
    const live = this.tasks.liveParts(flow.id).map(({ record }) => record);
    if (limitPassed(flow.state, live)) this.flows.wake(flow.id);
  }
}
