import { hasEnded } from '../../protocol/status.ts';
import { openForward } from '../actions/forward.ts';
import { openMessage } from '../actions/message.ts';
import {
  confirmCancel,
  confirmKeep,
  continueSeat,
  openRename,
  sendToTmuxPane,
  toggleArchived,
} from '../actions/seat-actions.ts';
import type { KeyTable } from '../input/key-table.ts';
import { copyAnswer, openScrollback } from '../reader/scrollback.ts';
import { ReviewSheet } from '../review/review-sheet.ts';
import type { SeatTarget } from '../room.ts';
import { screenBindings } from '../screens/keys.ts';

/** All that can be done to one seat. */
export const seatKeys: KeyTable<SeatTarget> = {
  title: 'Selected seat',
  bindings: [
    {
      name: 'seat.continue',
      keys: ['C'],
      does: 'Continue a task that was cut short',
      hint: 'continue',
      when: ({ task }) =>
        hasEnded(task.status) &&
        task.status !== 'succeeded' &&
        !task.meeting &&
        !task.landing &&
        !task.pipeline?.candidates &&
        task.pipeline?.attempts_used !== 0 &&
        !task.part_of,
      run: continueSeat,
    },
    {
      name: 'seat.keep',
      keys: ['K'],
      does: 'Keep this candidate, and discard the others',
      hint: 'keep',
      when: ({ candidate, head }) => candidate !== undefined && head !== undefined && hasEnded(head.status),
      run: confirmKeep,
    },
    {
      name: 'seat.message',
      keys: ['m'],
      does: 'Message it, or edit the message that waits',
      hint: 'message',
      when: ({ task }) => !task.landing && (!hasEnded(task.status) || !(task.meeting ?? task.pipeline?.candidates)),
      run: ({ room, task }) => openMessage(room, task),
    },
    {
      name: 'seat.cancel',
      keys: ['x'],
      does: 'Cancel its task',
      hint: 'cancel',
      when: ({ task }) => !hasEnded(task.status),
      run: confirmCancel,
    },
    {
      name: 'seat.forward',
      keys: ['f'],
      does: 'Forward its answer to another seat',
      when: ({ task }) => task.message_id !== undefined && !task.landing,
      run: ({ room, task }) => openForward(room, task),
    },
    {
      name: 'seat.rename',
      keys: ['e'],
      does: 'Rename it',
      when: ({ task, head }) => !task.meeting && !head,
      run: openRename,
    },
    { name: 'seat.archive', keys: ['z'], does: 'Archive it, or bring it back', run: toggleArchived },
    {
      name: 'seat.review',
      keys: ['d'],
      does: 'Review its changes',
      hint: 'diff',
      when: ({ task }) =>
        !task.meeting && !task.landing && !task.pipeline?.candidates && task.part_of?.step !== 'review',
      run: ({ room, task }) => room.open(new ReviewSheet(room, task)),
    },
    {
      name: 'seat.search',
      keys: ['/'],
      does: 'Search its scrollback, while it is zoomed',
      hint: 'search',
      when: ({ isZoomed }) => isZoomed,
      run: (seat) => openScrollback(seat, 'search'),
    },
    {
      name: 'seat.select',
      keys: ['['],
      does: 'Select rows of its scrollback to copy',
      run: (seat) => openScrollback(seat, 'copy'),
    },
    {
      name: 'seat.copy',
      keys: ['Y'],
      does: 'Copy its whole answer, as written',
      when: ({ task }) => !task.landing,
      run: copyAnswer,
    },
    ...screenBindings,
    {
      name: 'seat.tmux',
      keys: ['t'],
      does: 'Send it to a tmux pane of its own',
      when: ({ room }) => room.env.TMUX !== undefined,
      run: (target) => target.room.attempt(sendToTmuxPane(target)),
    },
  ],
};
