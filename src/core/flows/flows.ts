import pLimit, { type LimitFunction } from 'p-limit';
import { limits } from '../../protocol/limits.ts';
import { messageOf, Refusal, writeFailed } from '../../protocol/refusal.ts';
import { dropPendingEnd, flowsByPrefix, openFlows, saveFlow, type FlowRecord } from '../../store/flows.ts';
import { addToInbox, type InboxRow } from '../../store/inbox.ts';
import type { Database, Statement } from '../../store/sqlite.ts';
import { pendingEnds, type TaskRecord } from '../../store/tasks.ts';
import { saveWorkspace } from '../../store/workspaces.ts';
import type { Caller } from '../caller.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { logFailure } from '../log.ts';
import type { Events } from '../tasks/events.ts';
import type { Lifecycle } from '../tasks/lifecycle.ts';
import type { Tasks } from '../tasks/tasks.ts';
import type { Workspaces } from '../workspaces.ts';
import type { Flow, FlowEvent, FlowKind, Step, Subject } from './flow.ts';

/** The engine's in-memory state for a flow that is open or being changed. */
interface Tracked {
  flow?: Flow<unknown>;
  lock: LimitFunction;
  /**
   * Events not yet handled. For `task_ended`, `step` caches a step that failed to store, so a retry does not call
   * `next` again.
   */
  due: { event: FlowEvent; step?: Step<unknown> }[];
  timer?: NodeJS.Timeout;
}

/** The engine of all flows. Changes to one flow happen one at a time, and each is one transaction. */
export class Flows {
  readonly kinds = new Map<string, FlowKind<unknown>>();
  private readonly tracked = new Map<string, Tracked>();
  private readonly changes = new Set<Promise<unknown>>();
  private pause: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly workspaces: Workspaces,
    private readonly tasks: Tasks,
    private readonly lifecycle: Lifecycle,
    private readonly inbox: Inbox,
    private readonly events: Events,
  ) {
    events.on('ended', (task) => void this.counted(this.onTaskEnd(task)));
  }

  /** Call it for every kind before `recover`. */
  define<Kind extends FlowKind<unknown>>(kind: Kind): Kind {
    this.kinds.set(kind.name, kind);
    return kind;
  }

  get open(): Flow<unknown>[] {
    return [...this.tracked.values()].flatMap(({ flow }) => flow ?? []);
  }

  /** Some flow is between two steps. Its next task may be about to start, so the supervisor must not exit. */
  get isBusy(): boolean {
    return this.changes.size > 0;
  }

  get unfinished(): string[] {
    return this.open.flatMap((flow) => this.kinds.get(flow.kind)?.unfinished?.(flow) ?? []);
  }

  get<State>(kind: FlowKind<State>, id: string): Flow<State> | undefined {
    const flow = this.tracked.get(id)?.flow as Flow<State> | undefined;
    if (flow?.kind !== kind.name) return undefined;
    return this.lifecycle.isClosed ? { ...flow, caller: undefined } : flow;
  }

  /** The open flow that has `subjectId` as its pending subject. */
  withPending(subjectId: string): Flow<unknown> | undefined {
    return this.open.find(({ pending }) => pending?.id === subjectId);
  }

  /** An open flow, or one that has ended. */
  async load<State>(kind: FlowKind<State>, id: string): Promise<Flow<State> | undefined> {
    const [flow] = this.get(kind, id) ? [] : await flowsByPrefix(this.database, id);
    return this.get(kind, id) ?? (flow && { ...flow, state: kind.state.parse(flow.state) });
  }

  async find(prefix: string): Promise<Subject[]> {
    const own = (await flowsByPrefix(this.database, prefix.toLowerCase())).flatMap(({ id, kind, workspace_id }) => {
      const found = this.kinds.get(kind);
      return found?.view && !found.find ? { id, workspace_id, flow: { id, kind } } : [];
    });
    const others = await Promise.all([...this.kinds.values()].map(async (kind) => (await kind.find?.(prefix)) ?? []));
    return [...own, ...others.flat()];
  }

  async uses(): Promise<string[]> {
    const used = this.open.map(async (flow) => [flow.id, ...((await this.kinds.get(flow.kind)?.uses?.(flow)) ?? [])]);
    return (await Promise.all(used)).flat();
  }

  /** Serves a request that changes or opens a flow. `act` gets the flow if it is open, and commits its steps. */
  serve<State, Result>(
    kind: FlowKind<State>,
    id: string,
    act: (flow: Flow<State> | undefined, commit: (step: Step<State>) => Promise<void>) => Promise<Result>,
  ): Promise<Result> {
    return this.change(id, () => act(this.get(kind, id), (step) => this.commit(kind, id, step)));
  }

  /** Cancels a pending subject and its tasks. Settles once the flow has handled their ends. Safe to repeat. */
  async cancel({ id, flow: named }: Subject, by: 'boss' | 'user'): Promise<void> {
    const kind = this.kinds.get(named?.kind ?? '');
    if (!named || !kind) return;
    const noted = this.serve(kind, named.id, async (flow, commit) => {
      const step = flow?.pending?.id === id && (await kind.next(flow, { type: 'cancelled', by }));
      if (step) await commit(step);
    });
    // The seats stop even if the store refuses the step.
    await noted.finally(() =>
      Promise.all(
        this.tasks.liveParts(id).map(({ record }) => this.tasks.stop(record.id, { status: 'cancelled', by })),
      ),
    );
    await this.caughtUp(named.id);
  }

  /** Sends a flow the `woken` event. For kinds whose flows wait on something that the engine does not track. */
  wake(id: string, caller?: Caller): void {
    void this.deliver(id, { type: 'woken', caller });
  }

  /** Settles once a flow has handled every event so far, or has failed to. */
  caughtUp(id: string): Promise<void> {
    return this.change(id, () => Promise.resolve()).catch(logFailure);
  }

  /** Retries the steps that could not be stored. */
  retry(): void {
    for (const { id, fault } of this.open) if (fault?.code === 'state_write_failed') void this.caughtUp(id);
  }

  async settled(): Promise<void> {
    while (this.isBusy) await Promise.allSettled(this.changes);
  }

  /** Runs `act` while no flow changes. */
  whilePaused<Result>(act: () => Promise<Result>): Promise<Result> {
    const result = Promise.allSettled([
      this.pause,
      ...[...this.tracked.values()].map(({ lock }) => lock(() => {})),
    ]).then(act);
    this.pause = result.catch(() => {});
    return result;
  }

  /** Resumes the stored flows. `endLeftovers` ends the tasks that a crash left unfinished. */
  async recover(endLeftovers: () => Promise<void>): Promise<void> {
    for (const flow of await openFlows(this.database)) {
      const kind = this.kinds.get(flow.kind);
      if (kind) this.remember({ ...flow, state: kind.state.parse(flow.state) });
    }
    for (const task of await pendingEnds(this.database)) void this.counted(this.onTaskEnd(task));
    await endLeftovers();
    await this.settled();
    await Promise.all(this.open.map(({ id }) => this.deliver(id, { type: 'restarted' })));
  }

  /** The task's owner goes first, so that its next task gets the seat before any other waiting flow. */
  private async onTaskEnd(task: TaskRecord): Promise<void> {
    if (task.owner) await this.deliver(task.owner.flow, { type: 'task_ended', task });
    const waiting = this.open.filter(({ awaits_seat }) => awaits_seat === task.seat_id);
    await Promise.all(waiting.map(({ id }) => this.deliver(id, { type: 'seat_free' })));
  }

  private deliver(id: string, event: FlowEvent): Promise<void> {
    this.trackedAs(id).due.push({ event });
    return this.caughtUp(id);
  }

  /** Runs `act` under the flow's lock, after the flow has handled the events that are due. */
  private change<Result>(id: string, act: () => Promise<Result>): Promise<Result> {
    const tracked = this.trackedAs(id);
    const { pause } = this;
    const changed = tracked.lock(async () => {
      await pause;
      await this.takeDue(id, tracked).catch((error: unknown) => this.fail(tracked, error));
      return act();
    });
    return this.counted(changed);
  }

  private async takeDue(id: string, tracked: Tracked): Promise<void> {
    const failToStore = (error: unknown): never => {
      throw writeFailed("A task's end could not be stored", error);
    };
    const stuck = tracked.flow?.fault && tracked.flow;
    for (let first; (first = tracked.due[0]); tracked.due.shift()) {
      const { event } = first;
      const ended = event.type === 'task_ended' ? event.task.id : undefined;
      if (ended) await this.tasks.storeUnsaved(ended).catch(failToStore);
      const kind = this.kinds.get(tracked.flow?.kind ?? '');
      if (!ended || !first.step) first.step = await kind?.next(this.get(kind, id)!, event);
      const taken = ended ? [dropPendingEnd(ended)] : [];
      if (kind && first.step) await this.commit(kind, id, first.step, taken);
      else if (ended) await this.database.write(taken).catch(failToStore);
    }
    if (tracked.flow) tracked.flow.fault = undefined;
    if (stuck) this.inbox.drop(stuck.workspace_id, `fault-${id}`);
  }

  private async commit(
    kind: FlowKind<unknown>,
    id: string,
    step: Step<unknown>,
    taken: Statement[] = [],
  ): Promise<void> {
    const before = this.tracked.get(id)?.flow;
    const { workspace_id, state, pending, wake_at, awaits_seat, isOver, caller = before?.caller } = step;
    const rest = isOver ? { ended_at: Date.now() } : { pending, wake_at, awaits_seat };
    const flow: FlowRecord = { id, kind: kind.name, workspace_id, state, ...rest };
    const news = (step.news ?? []).map((each) => rowOf(flow, each));
    // A chat's workspace is stored with its first work.
    const workspace = before ? [] : [saveWorkspace(await this.workspaces.find(workspace_id))];
    const statements = [...workspace, ...(step.statements ?? []), saveFlow(flow), ...news.map(addToInbox), ...taken];
    const onStored = async (): Promise<void> => {
      if (step.onStored) await step.onStored();
      this.remember({ ...flow, caller });
      this.inbox.add(news);
      this.events.emit('flow', flow, before);
    };
    await this.lifecycle.begin(step.start ?? [], { statements, onStored }, `The ${kind.name}`);
    // The awaited seat's task may have ended while the step was being computed.
    if (
      flow.awaits_seat &&
      ![...this.tasks.liveRecords, ...this.tasks.heads.values()].some(({ seat_id }) => seat_id === awaits_seat)
    )
      void this.deliver(id, { type: 'seat_free' });
  }

  /** Notifies any waiter that the flow is stuck. Its events stay due, for a retry here or in the next supervisor. */
  private fail(tracked: Tracked, error: unknown): never {
    const { flow } = tracked;
    if (flow && !flow.fault) {
      const code = Refusal.from(error).code === 'state_write_failed' ? 'state_write_failed' : 'internal_error';
      tracked.flow = { ...flow, fault: { code, message: messageOf(error) } };
      const { id } = flow.pending ?? {};
      this.inbox.add(id ? [rowOf(flow, { kind: 'end', key: `fault-${flow.id}`, subjectId: id })] : []);
      this.events.emit('flow', tracked.flow, flow);
    }
    throw error;
  }

  private remember(flow: Flow<unknown>): void {
    const tracked = this.trackedAs(flow.id);
    tracked.flow = flow.ended_at === undefined ? flow : undefined;
    clearTimeout(tracked.timer);
    const { id, wake_at } = flow;
    const wake = (): void => {
      if (wake_at === undefined || this.lifecycle.isClosed) return;
      if (Date.now() >= wake_at) void this.deliver(id, { type: 'timer' });
      else tracked.timer = setTimeout(wake, Math.min(wake_at - Date.now(), limits.longestTimerMs)).unref();
    };
    wake();
  }

  private trackedAs(id: string): Tracked {
    const tracked = this.tracked.get(id) ?? { lock: pLimit(1), due: [] };
    this.tracked.set(id, tracked);
    return tracked;
  }

  private counted<Result>(change: Promise<Result>): Promise<Result> {
    this.changes.add(change);
    return change.finally(() => {
      this.changes.delete(change);
      if (this.isBusy) return;
      for (const [id, { flow, due }] of this.tracked) if (!flow && due.length === 0) this.tracked.delete(id);
      this.events.emit('flows_idle');
    });
  }
}

function rowOf({ id, kind, workspace_id }: FlowRecord, news: NonNullable<Step<unknown>['news']>[number]): InboxRow {
  return { ...news, workspaceId: workspace_id, workId: id, flowKind: kind };
}
