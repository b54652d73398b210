import { t } from '../../text/words.ts';
import type { Desk } from '../desk.ts';
import { unsentComments } from '../review/comments.ts';
import type { Room } from '../room.ts';
import { askToConfirm } from '../sheets/confirm.ts';

/** Comments and drafts live only in the room, so it asks before it throws them away. */
export function confirmDetach(room: Room, desk: Desk, detach: () => void): void {
  const [comments, drafts] = [unsentComments(room), desk.unsentDrafts];
  if (comments + drafts === 0) return detach();
  const lines = [
    comments > 0 &&
      t('{count} comment on a diff has not been sent.|{count} comments on diffs have not been sent.', {
        count: comments,
      }),
    drafts > 0 && t('{count} draft has not been sent.|{count} drafts have not been sent.', { count: drafts }),
  ];
  askToConfirm(room, {
    title: t('Detach, and lose what you wrote?'),
    lines: lines.filter((line) => line !== false),
    verb: 'detach',
    run: detach,
  });
}
