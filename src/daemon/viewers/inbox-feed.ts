import type { Caller } from '../../core/caller.ts';
import type { InboxState } from '../../protocol/room.ts';
import type { Supervisor } from '../supervisor.ts';
import { coalesce } from './coalesce.ts';

type Parts = Pick<Supervisor, 'workspaces' | 'inbox' | 'tasks' | 'flows' | 'events'>;

const causes = ['inbox', 'task', 'flow'] as const;

/** The workspace is looked up each time, because a handover changes which one is the caller's. */
export async function inboxStateOf({ workspaces, inbox, tasks, flows }: Parts, caller: Caller): Promise<InboxState> {
  const { id } = await workspaces.of(caller);
  await inbox.load(id);
  const pending = flows.open.flatMap(({ workspace_id, pending }) => (workspace_id === id && pending) || []);
  // A subject still needs a decision after the boss has seen it. So it counts only while it has an unseen answer.
  const running = new Set(pending.filter(({ needs_decision }) => !needs_decision).map((subject) => subject.id));
  const waking = inbox.of(id).filter(({ kind, subjectId }) => kind !== 'progress' || !running.has(subjectId));
  return {
    notices: waking.map(({ key, subjectId }) => ({ key, id: subjectId })),
    has_work: running.size > 0 || tasks.liveRecords.some(({ workspace_id }) => workspace_id === id),
  };
}

/** Sends the state of the caller's inbox, and again whenever it changes. Call the result to stop. */
export function feedInbox(parts: Parts, caller: Caller, send: (state: InboxState) => Promise<void>): () => void {
  let sent: string | undefined;
  const wake = coalesce(async () => {
    const state = await inboxStateOf(parts, caller);
    const text = JSON.stringify(state);
    if (text === sent) return;
    sent = text;
    await send(state);
  });
  for (const cause of causes) parts.events.on(cause, wake);
  wake();
  return () => causes.forEach((cause) => parts.events.off(cause, wake));
}
