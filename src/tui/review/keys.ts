import type { KeyTable } from '../input/key-table.ts';
import type { SeatTarget } from '../seats/seat-target.ts';
import { reviewKeys } from './review-keys.ts';
import { ReviewSheet } from './review-sheet.tsx';
import { forceKeys } from './worktree-actions.ts';

export const reviewSeatKeys: KeyTable<SeatTarget> = {
  title: 'Selected seat',
  bindings: [
    {
      keys: ['d'],
      does: 'Review its changes',
      hint: ['d', 'diff'],
      when: ({ task }) => task.meeting === undefined,
      run: ({ room, task }) => room.open(new ReviewSheet(room, task)),
    },
  ],
};

export const reviewKeyTables: KeyTable<never>[] = [reviewSeatKeys, reviewKeys, forceKeys];
