import type { Caller } from '../../core/caller.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { hasEnded } from '../../protocol/status.ts';
import { archiveSeat, renameSeat } from '../../store/seats.ts';
import type { Database } from '../../store/sqlite.ts';
import { unreadLandingsOf } from '../../store/threads.ts';
import { maskFor } from '../../text/mask.ts';
import { titleFrom } from '../../text/title.ts';
import type { SeatMessages } from './seat-messages.ts';

/** Also marks the landings of the task's worktree as read, because they are steps of the same work. */
export async function markRead(database: Database, tasks: Tasks, invocationId: string): Promise<void> {
  const { id, unread, worktree } = await tasks.find(invocationId);
  const landings = worktree ? await unreadLandingsOf(database, worktree.id) : [];
  for (const each of new Set(unread ? [id, ...landings] : landings)) await tasks.amend(each, { unread: false });
}

export async function rename(
  tasks: Tasks,
  caller: Caller,
  { invocation_id, name }: Params<'rename_seat'>,
): Promise<void> {
  const last = await tasks.lastOnSeatOf(invocation_id);
  // The seat that does a pipeline's work takes the name too, so that a follow-up keeps it.
  const named = last.work_id === undefined ? [last] : [await tasks.lastOnSeatOf(last.work_id), last];
  for (const { id, seat_id, created_at } of named)
    await tasks.amend(id, {}, [renameSeat(seat_id, titleFrom(name, maskFor(caller.env)), created_at)]);
}

export async function archive(
  tasks: Tasks,
  messages: SeatMessages,
  { invocation_id, archived }: Params<'archive_seat'>,
): Promise<void> {
  const { id, seat_id, status } = await tasks.lastOnSeatOf(invocation_id);
  const held = messages.heldFor(seat_id);
  if (archived && (!hasEnded(status) || held)) {
    throw new Refusal('seat_busy', held ? 'This seat holds a message of yours.' : `This seat is ${status}.`, {
      next: held ? 'Send or erase that first.' : 'Cancel its task first, or wait for it.',
    });
  }
  await tasks.amend(id, archived ? { unread: false } : {}, [archiveSeat(seat_id, archived)]);
}
