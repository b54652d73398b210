import { Refusal } from '../protocol/refusal.ts';
import type { SeatResults } from '../protocol/seat-requests.ts';
import { hasEnded } from '../protocol/status.ts';
import { isPerson, type Caller } from '../core/caller.ts';
import type { Supervisor } from './supervisor.ts';
import { usageSince } from '../features/history/usage.ts';
import { maskFor } from '../text/mask.ts';
import { titleFrom } from '../text/title.ts';
import type { Handlers } from './peer.ts';

export function seatHandlers({ database, tasks, seatMessages }: Supervisor): Pick<Handlers, keyof SeatResults> {
  return {
    async mark_read({ invocation_id }, { caller }) {
      if (isPerson(caller)) await tasks.markRead(invocation_id);
      return null;
    },
    async message_seat(request, { caller }) {
      checkIsPerson(caller);
      return { outcome: await seatMessages.send(caller, request) };
    },
    async continue_seat(request, { caller }) {
      checkIsPerson(caller);
      await seatMessages.continue(caller, request);
      return null;
    },
    async rename_seat({ invocation_id, name }, { caller }) {
      checkIsPerson(caller);
      const { id } = await tasks.lastOnSeat(invocation_id);
      await tasks.amend(id, { name: titleFrom(name, maskFor(caller.env)) || undefined });
      return null;
    },
    async archive_seat({ invocation_id, archived }, { caller }) {
      checkIsPerson(caller);
      const { id, status, held } = await tasks.lastOnSeat(invocation_id);
      if (archived && (!hasEnded(status) || held)) {
        throw new Refusal('seat_busy', held ? 'This seat holds a message of yours.' : `This seat is ${status}.`, {
          next: held ? 'Send or erase that first.' : 'Cancel its task first, or wait for it.',
        });
      }
      await tasks.amend(id, archived ? { archived, unread: false } : { archived: undefined });
      return null;
    },
    usage: ({ since }) => usageSince(database, since),
  };
}

function checkIsPerson(caller: Caller): void {
  if (isPerson(caller)) return;
  throw new Refusal('unsupported', 'Only the person may do this.', { next: 'Open the control room on a terminal.' });
}
