import { hasEnded } from '../../protocol/status.ts';
import type { KeyTable } from '../input/key-table.ts';
import type { Room } from '../room.ts';
import { listKeys } from '../seats/keys.ts';
import type { SeatTarget } from '../seats/seat-target.ts';
import { openForward } from './forward.ts';
import { openMessage } from './message.ts';
import { openNewTask } from './new-task.ts';
import { confirmCancel, continueSeat, openRename, toggleArchived } from './seat-actions.ts';
import { Usage, usageKeys } from './usage.tsx';

/** These need no seat. */
export const workKeys: KeyTable<Room> = {
  title: 'Seats',
  bindings: [
    { keys: ['c'], does: 'Start a task', hint: ['c', 'new task'], run: openNewTask },
    { keys: ['u'], does: 'Show usage and cost', run: (room) => room.open(new Usage(room)) },
  ],
};

export const actionsSeatKeys: KeyTable<SeatTarget> = {
  title: 'Selected seat',
  bindings: [
    {
      keys: ['C'],
      does: 'Continue a task that was cut short',
      hint: ['C', 'continue'],
      when: ({ task }) => hasEnded(task.status) && task.status !== 'succeeded' && !task.meeting,
      run: continueSeat,
    },
    {
      keys: ['m'],
      does: 'Message it, or edit the message that waits',
      hint: ['m', 'message'],
      when: ({ task }) => !task.meeting || !hasEnded(task.status),
      run: ({ room, task }) => openMessage(room, task),
    },
    {
      keys: ['x'],
      does: 'Cancel its task',
      hint: ['x', 'cancel'],
      when: ({ task }) => !hasEnded(task.status),
      run: confirmCancel,
    },
    {
      keys: ['f'],
      does: 'Forward its answer to another seat',
      when: ({ task }) => task.message_id !== undefined,
      run: ({ room, task }) => openForward(room, task),
    },
    { keys: ['e'], does: 'Rename it', when: ({ task }) => !task.meeting, run: openRename },
    { keys: ['z'], does: 'Archive it, or bring it back', run: toggleArchived },
  ],
};

export const actionsKeyTables: KeyTable<never>[] = [workKeys, listKeys, actionsSeatKeys, usageKeys];
