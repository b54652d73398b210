// Updating and discarding a worktree from a review. The supervisor decides, and its reply is shown in full.
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { WorktreeReply } from '../../protocol/worktree.ts';
import { t } from '../../text/words.ts';
import { bind, type KeyTable } from '../input/key-table.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { Notice, showNotice } from '../sheets/notice.ts';
import type { Review } from './review.ts';

export const forceKeys: KeyTable<() => void> = {
  title: 'Refused discard',
  bindings: [
    {
      // Not enter: the person just pressed enter to confirm, and could press it again by accident.
      name: 'discard.force',
      keys: ['F'],
      does: 'Discard the worktree and lose its unmerged work',
      hint: 'discard by force',
      run: (force) => force(),
    },
  ],
};

export function askToUpdate(review: Review): void {
  const branch = review.worktree?.base_branch ?? '';
  const lines = [t('{branch} itself does not change. Any conflict stays in the files, to be resolved.', { branch })];
  const run = (): void => void update(review, branch);
  askToConfirm(review.room, { title: t('Merge {branch} into this worktree?', { branch }), lines, verb: 'update', run });
}

export function askToDiscard(review: Review): void {
  const { room, task } = review;
  const branch = task.worktree?.branch ?? '';
  const lines = [
    t('Its folder and the branch {branch} are removed. A later message gets a fresh worktree.', { branch }),
  ];
  const run = (): void => void discard(review, false);
  askToConfirm(room, { title: t('Discard this worktree?'), lines, verb: 'discard', run });
}

async function update(review: Review, branch: string): Promise<void> {
  const { room } = review;
  const reply = await act(review, 'updating…', { action: 'update' });
  if (reply instanceof Refusal)
    return showNotice(room, { title: t('Not updated'), lines: [reply.message, reply.next], tone: 'bad' });
  const { status, conflicts = [], warnings = [] } = reply;
  const isConflicted = status === 'conflicted';
  const title = t(isConflicted ? 'Merging {branch} left conflicts' : 'The worktree is up to date with {branch}.', {
    branch,
  });
  const advice = isConflicted ? [t('The markers are in these files. Ask the seat to resolve them.')] : [];
  const lines = [...advice, ...conflicts, ...warnings];
  if (lines.length > 0) showNotice(room, { title, lines, tone: 'attention' });
  else room.sayDone(title);
  await review.read();
}

async function discard(review: Review, force: boolean): Promise<void> {
  const { room } = review;
  const reply = await act(review, 'discarding…', { action: 'discard', force });
  if (!(reply instanceof Refusal)) {
    review.comments.clear();
    review.close();
    return room.sayDone(t('The worktree is discarded.'));
  }
  const byForce = (): void => {
    room.close(notice);
    void discard(review, true);
  };
  const notice: Notice = new Notice(room, {
    title: t('Not discarded'),
    lines: [reply.message, reply.next],
    tone: 'bad',
    keys: !force && ['unmerged_work', 'git_failed'].includes(reply.code) ? bind(forceKeys, byForce) : [],
  });
  room.open(notice);
}

function act(review: Review, busy: Review['busy'], request: Params<'worktree'>): Promise<WorktreeReply | Refusal> {
  const { room, task } = review;
  return review.during(busy, room.link.request('worktree', { ...request, invocation_id: task.invocation_id }));
}
