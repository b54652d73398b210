import { newId } from '../../protocol/ids.ts';
import { endOf, inboxRows, removeFromInbox, type InboxRow } from '../../store/inbox.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { logFailure } from '../log.ts';
import type { Events } from '../tasks/events.ts';
import { endsInInbox } from '../tasks/tasks.ts';

/** A lease expires after this long, so a client that has stopped reading cannot hide a result from other waits. */
const leaseMs = 10_000;

/** Notices of these kinds are about a running task, and are never stored. */
const passingKinds = ['prompt', 'blocker', 'stepped_in', 'overdue', 'silent'] as const;
type PassingKind = (typeof passingKinds)[number];

/** Something that `wait` reports once. A prompt's `key` is its id. */
export interface Notice extends Omit<InboxRow, 'kind'> {
  kind: InboxRow['kind'] | PassingKind;
  /** Set for `passingKinds`. If the task has an `owner.part_of`, that is the subject. */
  taskId?: string;
  /** The unacknowledged delivery that contains this notice. */
  leased?: string;
}

/** What each workspace has not yet received. Delivery is at least once: a notice stays until acknowledged. */
export class Inbox {
  private readonly notices = new Map<string, Map<string, Notice>>();
  private readonly loads = new Map<string, Promise<void>>();
  private readonly deliveries = new Map<string, { notices: Notice[]; timer: NodeJS.Timeout }>();

  constructor(
    private readonly database: Database,
    private readonly events: Events,
  ) {
    events.on('blocker', (task) => this.addPassing('blocker', `blocker-${task.id}`, task));
    events.on('stepped_in', (task) => this.addPassing('stepped_in', `stepped_in-${task.id}`, task));
    events.on('prompt_opened', ({ id, task }) => this.addPassing('prompt', id, task.record));
    events.on('prompt_closed', ({ id, task }) => this.drop(task.record.workspace_id, id));
    events.on('handed_over', (workspaceId, prompts) => {
      // Tell the new boss of every open prompt, even if the old boss was told.
      for (const { id, task } of prompts)
        if (task.record.workspace_id === workspaceId) this.addPassing('prompt', id, task.record);
      events.emit('inbox');
    });
    events.on('pruned', (ids) => {
      for (const notices of this.notices.values())
        for (const { key, workId } of notices.values()) if (ids.has(workId)) notices.delete(key);
    });
    events.on('ended', (task) => {
      for (const kind of passingKinds) this.drop(task.workspace_id, `${kind}-${task.id}`);
      this.add(endsInInbox(task) ? [endOf(task)] : []);
    });
  }

  /** Stored notices are loaded on first use, so closed chats cost nothing. */
  load(workspaceId: string): Promise<void> {
    const read = async (): Promise<void> => {
      const stored = (await inboxRows(this.database, workspaceId)).map((row): [string, Notice] => [row.key, row]);
      this.notices.set(workspaceId, new Map([...stored, ...(this.notices.get(workspaceId) ?? [])]));
    };
    const load = this.loads.get(workspaceId) ?? read();
    this.loads.set(workspaceId, load);
    load.catch(() => this.loads.delete(workspaceId));
    return load;
  }

  add(added: Notice[]): void {
    for (const notice of added) {
      const notices = this.notices.get(notice.workspaceId) ?? new Map<string, Notice>();
      this.notices.set(notice.workspaceId, notices.set(notice.key, { ...notice }));
    }
    this.events.emit('inbox');
  }

  addPassing(kind: PassingKind, key: string, { id, workspace_id, owner }: TaskRecord): void {
    const subject = {
      subjectId: owner?.part_of ?? id,
      workId: owner?.flow ?? id,
      flowKind: owner?.part_of && owner.kind,
    };
    this.add([{ kind, key, workspaceId: workspace_id, taskId: id, ...subject }]);
  }

  /** Removes an unstored notice that is no longer true. Returns true if the notice existed and was not leased. */
  drop(workspaceId: string, key: string): boolean {
    const notice = this.notices.get(workspaceId)?.get(key);
    this.notices.get(workspaceId)?.delete(key);
    return notice !== undefined && !notice.leased;
  }

  /** Oldest first, without leased notices. Call `load` first. */
  of(workspaceId: string): Notice[] {
    return [...(this.notices.get(workspaceId)?.values() ?? [])].filter(({ leased }) => !leased);
  }

  /** Hides notices from other waits. Returns the delivery id to acknowledge, unless there are no notices. */
  lease(notices: Notice[]): string | undefined {
    if (notices.length === 0) return undefined;
    const delivery = newId();
    for (const notice of notices) notice.leased = delivery;
    const timer = setTimeout(() => this.release(delivery, notices), leaseMs).unref();
    this.deliveries.set(delivery, { notices, timer });
    return delivery;
  }

  acknowledge(delivery: string, received: boolean): void {
    const { notices = [], timer } = this.deliveries.get(delivery) ?? {};
    clearTimeout(timer);
    this.deliveries.delete(delivery);
    for (const notice of notices) {
      const waiting = this.notices.get(notice.workspaceId);
      // A newer notice may have taken its key.
      if (received && waiting?.get(notice.key) === notice) waiting.delete(notice.key);
    }
    const stored = received ? notices.filter(({ taskId }) => taskId === undefined) : [];
    if (stored.length > 0) this.database.write(stored.map(({ key }) => removeFromInbox(key))).catch(logFailure);
    this.release(delivery, notices);
  }

  private release(delivery: string, notices: Notice[]): void {
    for (const notice of notices) if (notice.leased === delivery) notice.leased = undefined;
    if (notices[0]) this.events.emit('inbox');
  }
}
