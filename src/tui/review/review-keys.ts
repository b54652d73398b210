import { horizontal, selecting, way, type KeyTable } from '../input/key-table.ts';
import type { Review } from './review.ts';
import { askToDiscard, askToMerge } from './worktree-actions.ts';

interface ReviewTarget {
  review: Review;
  toggleFiles(): void;
}

const hasSeveralFiles = ({ review }: ReviewTarget): boolean => review.changes.files.length > 1;

export const reviewKeys: KeyTable<ReviewTarget> = {
  title: 'Review',
  bindings: [
    {
      keys: ['c'],
      does: 'Comment on this line or file, or edit the comment',
      hint: ['c', 'comment'],
      when: ({ review }) => review.takesComment,
      run: ({ review }) => review.writeComment(),
    },
    {
      keys: ['m'],
      does: 'Put the comments into one message to the seat',
      hint: ['m', 'send'],
      when: ({ review }) => review.comments.size > 0,
      run: ({ review }) => review.send(),
    },
    {
      keys: ['esc', 'd'],
      does: 'Close it, and keep the comments',
      hint: ['esc', 'back'],
      run: ({ review }) => review.close(),
    },
    {
      keys: ['x', 'delete'],
      does: 'Delete the comment',
      hint: ['x', 'delete'],
      when: ({ review }) => review.comment !== undefined,
      run: ({ review }) => review.deleteComment(),
    },
    {
      keys: ['M'],
      does: 'Merge the worktree',
      hint: ['M', 'merge'],
      when: ({ review }) => review.worktree !== undefined && !review.busy,
      run: ({ review }) => askToMerge(review),
    },
    {
      keys: ['D'],
      does: 'Discard the worktree',
      hint: ['D', 'discard'],
      // Also one that cannot be read.
      when: ({ review }) => review.task.worktree !== undefined && !review.busy,
      run: ({ review }) => askToDiscard(review),
    },
    {
      keys: horizontal,
      does: 'Go to the next or previous file',
      hint: ['←→', 'files'],
      when: hasSeveralFiles,
      run: ({ review }, key) => review.stepFile(way(key)),
    },
    {
      keys: ['f'],
      does: 'Show or hide the list of files',
      hint: ['f', 'list'],
      when: hasSeveralFiles,
      run: (sheet) => sheet.toggleFiles(),
    },
    {
      keys: [']', '['],
      does: 'Go to the next or previous change',
      run: ({ review }, key) => review.stepChange(key === ']' ? 1 : -1),
    },
    { keys: ['C'], does: 'Go to the next comment', run: ({ review }) => review.nextComment() },
    { keys: ['R'], does: 'Read the changes again', run: ({ review }) => void review.read() },
    ...selecting<ReviewTarget>(({ review }) => review.cursor),
  ],
};
