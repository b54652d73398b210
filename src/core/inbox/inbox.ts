import { newId } from '../../protocol/ids.ts';
import { partsOf } from '../../protocol/meeting.ts';
import { endOf, inboxRows, removeFromInbox, type InboxRow } from '../../store/inbox.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Events } from '../tasks/events.ts';
import { logFailure } from '../log.ts';

/** A client that has stopped reading keeps a result from other waits for no longer than this. */
const leaseMs = 10_000;

/** These are about a running task, and die with the supervisor. */
const passingKinds = ['prompt', 'blocker', 'stepped_in'] as const;
type PassingKind = (typeof passingKinds)[number];

/** One thing that a `wait` is to tell, once. A prompt's `key` is its id. */
export interface Notice extends Omit<InboxRow, 'kind'> {
  kind: InboxRow['kind'] | PassingKind;
  /** Set for a passing kind. Where the task is a member's turn, `subjectId` is its round. */
  taskId?: string;
  /** The delivery whose reply holds it, and has not yet been written. */
  leased?: string;
}

/** What each workspace has not yet received. Delivery is at least once: a notice leaves only when it is acknowledged. */
export class Inbox {
  private readonly notices = new Map<string, Map<string, Notice>>();
  private readonly deliveries = new Map<string, { notices: Notice[]; timer: NodeJS.Timeout }>();

  constructor(
    private readonly database: Database,
    private readonly events: Events,
  ) {
    events.on('blocker', (task) => this.addPassing('blocker', `blocker-${task.id}`, task));
    events.on('stepped_in', (task) => this.addPassing('stepped_in', `stepped_in-${task.id}`, task));
    events.on('prompt_opened', ({ id, task }) => this.addPassing('prompt', id, task.record));
    events.on('prompt_closed', ({ id, task }) => this.notices.get(task.record.workspace_id)?.delete(id));
    events.on('handed_over', (workspaceId, prompts) => {
      // The new boss has not heard of them, whatever the old one has.
      for (const { id, task } of prompts)
        if (task.record.workspace_id === workspaceId) this.addPassing('prompt', id, task.record);
      events.emit('inbox', workspaceId);
    });
    events.on('meeting', ({ workspace_id }) => events.emit('inbox', workspace_id));
    events.on('pruned', (ids) => {
      for (const notices of this.notices.values())
        for (const { key, subjectId } of notices.values()) if (ids.has(partsOf(subjectId)[0])) notices.delete(key);
    });
    events.on('ended', (task) => {
      for (const kind of passingKinds) this.notices.get(task.workspace_id)?.delete(`${kind}-${task.id}`);
      if (task.meeting || task.team) events.emit('inbox', task.workspace_id);
      else this.add([endOf(task)]);
    });
  }

  async load(): Promise<void> {
    this.add(await inboxRows(this.database));
  }

  add(added: Notice[]): void {
    for (const notice of added) {
      const notices = this.notices.get(notice.workspaceId) ?? new Map<string, Notice>();
      this.notices.set(notice.workspaceId, notices.set(notice.key, { ...notice }));
    }
    if (added[0]) this.events.emit('inbox', added[0].workspaceId);
  }

  /** Oldest first, without those that are on their way. */
  of(workspaceId: string): Notice[] {
    return [...(this.notices.get(workspaceId)?.values() ?? [])].filter(({ leased }) => !leased);
  }

  /** Holds notices back from other waits. Returns the delivery to acknowledge, if there is anything in it. */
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
    if (notices[0]) this.events.emit('inbox', notices[0].workspaceId);
  }

  private addPassing(kind: PassingKind, key: string, { id, workspace_id, meeting }: TaskRecord): void {
    this.add([{ kind, key, workspaceId: workspace_id, subjectId: meeting?.round_id ?? id, taskId: id }]);
  }
}
