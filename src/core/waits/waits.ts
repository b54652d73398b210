import pLimit from 'p-limit';
import { uniqueMatch } from '../../protocol/ids.ts';
import {
  isFinished,
  listsOf,
  promptsIn,
  type Unreceived,
  type Update,
  type WaitReply,
} from '../../protocol/replies.ts';
import type { Delivered, Params } from '../../protocol/requests.ts';
import type { Database } from '../../store/sqlite.ts';
import { tasksByPrefix } from '../../store/tasks.ts';
import { jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import type { Caller } from '../caller.ts';
import type { Reading, Subject } from '../flows/flow.ts';
import type { Flows } from '../flows/flows.ts';
import { withDelays } from '../inbox/delays.ts';
import type { Inbox, Notice } from '../inbox/inbox.ts';
import type { Events } from '../tasks/events.ts';
import type { Invocations } from '../tasks/invocations.ts';
import type { Tasks } from '../tasks/tasks.ts';
import { ownerName, type Workspaces } from '../workspaces.ts';

const unreceivedShown = 20;
const pollsBeforeWarning = 2;
// Bytes reserved for a reply's other fields.
const frameBytes = 500;

/** Maps each subject's id to the kind of flow that describes it. A plain task has no kind. */
type Subjects = Map<string, string | null | undefined>;

interface Progress {
  /** Subjects that have news, need a decision, or were named and have ended. */
  ready: Subjects;
  live: Subjects;
}

/** `wait` and `cancel`, for tasks and for every kind of flow. */
export class Waits {
  private readonly emptyPolls = new Map<string, number>();
  // One reply is put together at a time, so two waits never lease the same notice.
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly workspaces: Workspaces,
    private readonly tasks: Tasks,
    private readonly invocations: Invocations,
    private readonly inbox: Inbox,
    private readonly flows: Flows,
    private readonly events: Events,
  ) {}

  /** Returns as soon as anything is ready, with as much as fits one reply. */
  async wait(caller: Caller, request: Params<'wait'>, signal: AbortSignal): Promise<Delivered<WaitReply>> {
    const { workspaces } = this;
    const workspace = await workspaces.of(caller);
    const found = await Promise.all((request.ids ?? []).map((id) => this.find(caller, id, 'wait')));
    const named = found.length > 0 ? found : undefined;
    await this.inbox.load(workspace.id);

    const deadline = performance.now() + request.wait_seconds * 1000;
    // A handover ends a boss's wait. The person may wait for anybody's work, so their wait ends only if it has no ids.
    const hasMoved = (): boolean => workspace.owner !== ownerName(caller) && (caller.kind === 'boss' || !named);
    const progress = (): Progress => this.progress(workspace.id, hasMoved() ? [] : named);
    const isOver = ({ ready, live }: Progress): boolean =>
      ready.size > 0 || live.size === 0 || signal.aborted || performance.now() >= deadline;
    for (;;) {
      while (!isOver(progress())) await this.nextChange(deadline, signal);
      const delivered = await this.oneAtATime(async () => {
        const now = progress();
        return isOver(now) ? this.deliver(caller, (await workspaces.of(caller)).id, now, request) : undefined;
      });
      if (delivered) return delivered;
    }
  }

  /** Ends a task, or what a flow has pending, and says how it ended. */
  async cancel(caller: Caller, { id, max_bytes = Infinity }: Params<'cancel'>): Promise<Delivered<Update>> {
    const subject = await this.find(caller, id, 'cancel', ({ isEndless }) => !isEndless);
    const by = caller.kind === 'boss' ? 'boss' : 'user';
    const task = subject.flow ? undefined : await this.tasks.stop(subject.id, { status: 'cancelled', by });
    await (task?.owner ? this.flows.caughtUp(task.owner.flow) : this.flows.cancel(subject, by));

    const workspaceId = (await this.workspaces.of(caller)).id;
    await this.inbox.load(workspaceId);
    const reading = { workspaceId, maxBytes: max_bytes - frameBytes, withOutput: true };
    const { notices, ...reply } = await this.read(subject.id, subject.flow?.kind, reading);
    // This reply already reports a boss's own cancel, so no later wait has to.
    const isTold = by === 'boss' && (!task || task.cancelled_by === 'boss');
    return { reply, delivery: this.inbox.lease(isTold ? notices : []) };
  }

  /** The first few unreceived results, as a reminder for a boss. */
  async unreceived(workspaceId: string): Promise<Unreceived> {
    await this.inbox.load(workspaceId);
    const stored = this.wakingIn(workspaceId).filter(({ taskId }) => !taskId);
    const all = new Map([...stored.map(subjectOf), ...this.pendingIn(workspaceId, 'needs_decision')]);
    const reminders: Unreceived = [];
    for (const [id, flowKind] of all) {
      if (reminders.length === unreceivedShown) break;
      const kind = this.flows.kinds.get(flowKind ?? '');
      const { task } = kind?.reminder
        ? {}
        : await this.read(id, flowKind, { workspaceId, maxBytes: 0, withOutput: false });
      const reminder = task
        ? { id, kind: 'task' as const, status: task.status, outcome: task.outcome }
        : await kind?.reminder?.(id);
      if (reminder) reminders.push(reminder);
    }
    return reminders;
  }

  /** The subjects that have not ended. A task with an `owner.part_of` is represented by that subject. */
  liveIn(workspaceId: string): Subjects {
    const own = this.tasks.liveRecords.filter((task) => task.workspace_id === workspaceId && !task.owner?.part_of);
    return new Map([...own.map(({ id }) => [id, undefined] as const), ...this.pendingIn(workspaceId)]);
  }

  /**
   * The notices that end a wait. Progress normally goes out with its subject's next update. If its delivery fails after
   * the subject has ended, no such update will come, so the progress has to end a wait by itself.
   */
  private wakingIn(workspaceId: string): Notice[] {
    const { inbox, flows } = this;
    return inbox.of(workspaceId).filter(({ kind, subjectId }) => kind !== 'progress' || !flows.withPending(subjectId));
  }

  private pendingIn(workspaceId: string | undefined, only?: 'needs_decision'): Subjects {
    const flows = this.flows.open.filter(
      ({ workspace_id, fault }) => (workspaceId ?? workspace_id) === workspace_id && !fault,
    );
    return new Map(
      flows.flatMap(({ pending, kind }) => (pending && (!only || pending[only]) ? [[pending.id, kind]] : [])),
    );
  }

  /** A subject's current state, without its answers. This marks no notice as received. */
  look({ id, workspace_id: workspaceId, flow }: Subject): Promise<Update> {
    return this.read(id, flow?.kind, { workspaceId, maxBytes: Infinity, withOutput: false });
  }

  /** Finds a subject by id or prefix. Refuses if the caller may not act on it. */
  async find(
    caller: Caller,
    id: string,
    command: 'wait' | 'cancel',
    isWanted: (subject: Subject) => boolean = () => true,
  ): Promise<Subject> {
    const live = this.tasks.live.get(id)?.record;
    const all = live
      ? [[live]]
      : await Promise.all([tasksByPrefix(this.database, id.toLowerCase()), this.flows.find(id)]);
    // A head and its pipeline share an id. The flow comes later in the list, so it wins.
    const subjects = new Map<string, Subject>(all.flat().map((each) => [each.id, each]));
    const subject = uniqueMatch([...subjects.values()].filter(isWanted), 'work', id);
    await this.workspaces.checkMayActOn(caller, subject, `seatmux ${command} ${subject.id}`);
    return subject;
  }

  private progress(workspaceId: string, named: Subject[] | undefined): Progress {
    const waking = this.wakingIn(workspaceId);
    if (!named) {
      const ready = new Map([...waking.map(subjectOf), ...this.pendingIn(workspaceId, 'needs_decision')]);
      return { ready, live: this.liveIn(workspaceId) };
    }
    const ids = new Set(named.map(({ id }) => id));
    const flowIds = new Set(named.map(({ flow }) => flow?.id));
    const news = waking.flatMap((notice) => {
      const { kind, subjectId, workId, taskId } = notice;
      if (taskId && ids.has(taskId)) return [[taskId, undefined] as const];
      // A wait on part of a flow also gets the flow's news, and notices from its standalone tasks.
      const isFlowWide = kind === 'news' || subjectId === taskId;
      return ids.has(subjectId) || (isFlowWide && flowIds.has(workId)) ? [subjectOf(notice)] : [];
    });
    const [pending, undecided] = [this.pendingIn(undefined), this.pendingIn(undefined, 'needs_decision')];
    const isLive = ({ id }: Subject): boolean => this.tasks.live.has(id) || pending.has(id);
    const those = (matches: (subject: Subject) => boolean): Subjects =>
      new Map(named.filter(matches).map(({ id, flow }) => [id, flow?.kind]));
    // News comes first, so that a result being re-read never crowds it out.
    const settled = those((subject) => (isLive(subject) ? undecided.has(subject.id) : !subject.isEndless));
    return { ready: new Map([...news, ...settled]), live: those(isLive) };
  }

  private nextChange(deadline: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.events.off('inbox', wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const timer = setTimeout(wake, deadline - performance.now());
      this.events.on('inbox', wake);
      signal.addEventListener('abort', wake);
    });
  }

  private async deliver(
    caller: Caller,
    workspaceId: string,
    { ready, live }: Progress,
    { max_bytes = Infinity, include_output: withOutput = true, wait_seconds, seq }: Params<'wait'>,
  ): Promise<Delivered<WaitReply>> {
    const all = new Map([...ready, ...live]);
    const idBytes = Math.min(jsonBytes([...all.keys()]), max_bytes / 4);
    const maxBytes = max_bytes - idBytes - frameBytes;

    // Only the first update is cut to fit. A later update that does not fit stays for the next wait.
    const updates: (Update & { notices: Notice[] })[] = [];
    const pending = new Set(all.keys());
    let left = maxBytes;
    for (const [id, flowKind] of all) {
      const update = await this.read(id, flowKind, { workspaceId, maxBytes, withOutput, withTail: wait_seconds === 0 });
      left -= jsonBytes({ ...update, notices: undefined });
      if (left < 0 && updates.length > 0) break;
      updates.push(update);
      if (isFinished(update)) pending.delete(id);
    }
    const all_finished = pending.size === 0;
    for (const { kind, subjectId } of this.inbox.of(workspaceId)) if (kind === 'news') pending.delete(subjectId);

    const pending_ids = takeJsonBytes([...pending], idBytes);
    const isEmptyPoll = wait_seconds === 0 && ready.size === 0 && live.size > 0;
    const warnings = [
      ...updates.flatMap(({ warning }) => warning ?? []),
      ...this.pollingWarnings(workspaceId, isEmptyPoll),
    ];
    const moved = all.size === 0 ? this.workspaces.movedFrom(caller) : undefined;
    const reply: WaitReply = {
      warnings: warnings.length > 0 ? warnings : undefined,
      reason: ready.size > 0 ? 'ready' : live.size > 0 ? 'wait_elapsed' : 'nothing_pending',
      handed_over: moved && { workspace_id: moved.id, host: moved.host },
      pending_ids,
      pending_total: pending_ids.length < pending.size ? pending.size : undefined,
      all_finished,
      ...listsOf(updates),
      seq,
    };
    return { reply, delivery: this.inbox.lease(updates.flatMap(({ notices }) => notices)) };
  }

  /** One subject's update, with the notices that the update delivers. */
  private async read(
    id: string,
    flowKind: string | null | undefined,
    wanted: Omit<Reading, 'notices'>,
  ): Promise<Update & { notices: Notice[] }> {
    const notices = this.inbox
      .of(wanted.workspaceId)
      .filter(({ subjectId, taskId }) => subjectId === id || taskId === id);
    const reading = { ...wanted, notices };
    const update = await (flowKind ? this.flows.kinds.get(flowKind)?.view?.(id, reading) : this.viewTask(id, reading));
    // A prompt that did not fit stays in the inbox.
    const shown = new Set(promptsIn(update ?? {}).map(({ prompt_id }) => prompt_id));
    const { fault } = this.flows.withPending(id) ?? {};
    const warning = fault ? `${id} cannot go on: ${fault.message}` : update?.warning;
    const delivered = notices.filter(({ kind, key }) => kind !== 'prompt' || shown.has(key));
    return { ...withDelays(update ?? {}, notices), warning, notices: delivered };
  }

  private async viewTask(id: string, reading: Reading): Promise<Update> {
    return { task: await this.invocations.read(await this.tasks.find(id), reading) };
  }

  private pollingWarnings(workspaceId: string, isEmptyPoll: boolean): string[] {
    const polls = isEmptyPoll ? (this.emptyPolls.get(workspaceId) ?? 0) + 1 : 0;
    this.emptyPolls.set(workspaceId, polls);
    return polls < pollsBeforeWarning
      ? []
      : ['You are polling. Omit wait_seconds: wait returns as soon as there is news.'];
  }
}

const subjectOf = ({ subjectId, flowKind }: Notice): readonly [string, Notice['flowKind']] => [subjectId, flowKind];
