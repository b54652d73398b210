// Merging and discarding from a review. The supervisor decides, and what it says is shown whole.
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { WorktreeReply } from '../../protocol/worktree.ts';
import { t } from '../../text/words.ts';
import { bind, type KeyTable } from '../input/key-table.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { Notice, showNotice } from '../sheets/notice.ts';
import { outcomeWarnings, type Review } from './review.ts';

export const forceKeys: KeyTable<() => void> = {
  title: 'Refused discard',
  bindings: [
    {
      // Not enter, which was just pressed and may be pressed again.
      keys: ['F'],
      does: 'Discard it with its unmerged work, for good',
      hint: 'discard by force',
      run: (force) => force(),
    },
  ],
};

export function askToMerge(review: Review): void {
  const { room, worktree, changes, comments } = review;
  const branch = worktree?.base_branch ?? 'HEAD';
  const count = changes.files.length;
  const lines = [
    t(
      'All that the worktree holds is committed and merged: {count} file.|All that the worktree holds is committed and merged: {count} files.',
      { count },
    ),
    ...outcomeWarnings(review.task),
    t('A conflict changes nothing.'),
    ...(comments.size > 0 ? [t('Your comments have not been sent.')] : []),
  ];
  const run = (): void => void merge(review, branch);
  askToConfirm(room, { title: t('Merge into {branch}?', { branch }), lines, verb: 'merge', run });
}

export function askToDiscard(review: Review): void {
  const { room, task } = review;
  const branch = task.worktree?.branch ?? '';
  const lines = [t('Its folder and the branch {branch} are removed, and the seat takes no more messages.', { branch })];
  const run = (): void => void discard(review, false);
  askToConfirm(room, { title: t('Discard this worktree?'), lines, verb: 'discard', run });
}

async function merge(review: Review, branch: string): Promise<void> {
  const { room } = review;
  const reply = await act(review, 'merging…', { action: 'merge' });
  if (reply instanceof Refusal)
    return showNotice(room, { title: t('Not merged'), lines: [reply.message, reply.next], tone: 'bad' });
  const word =
    reply.commit === undefined
      ? t('There was nothing to merge.')
      : t('Merged into {branch} as {commit}.', { branch, commit: reply.commit.slice(0, 7) });
  if (reply.warnings) showNotice(room, { title: word, lines: reply.warnings, tone: 'attention' });
  else room.sayDone(word);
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
  review.busy = busy;
  return review.room.link
    .request('worktree', { ...request, invocation_id: review.task.invocation_id })
    .catch((error: unknown) => Refusal.from(error))
    .finally(() => (review.busy = undefined));
}
