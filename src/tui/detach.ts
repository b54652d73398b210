import { safeLine } from '../text/safe-text.ts';
import { t, type Phrase } from '../text/words.ts';
import type { Desk } from './desk.ts';
import { unsentComments } from './review/comments.ts';
import type { Counts, Room } from './room.ts';
import { askToConfirm } from './sheets/confirm.ts';

/** Unsent comments and drafts exist only in this process, so ask before detaching discards them. */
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

/**
 * One or two lines on what is still running and what waits for the person, with the header's counts. Empty when there
 * is nothing to report.
 */
export function partingWords({ state, cwd }: Room, counts: Counts | undefined): string {
  const { needs = 0, ready = 0, working = 0, waiting = 0 } = counts ?? {};
  // When the supervisor is gone, all live work has ended with it.
  if (state.link.state === 'stopped' || state.link.state === 'lost') return '';
  const bosses = state.screens.filter(({ kind }) => kind === 'boss');
  const listOf = (...items: [Phrase, number][]): string =>
    items.flatMap(([phrase, count]) => (count > 0 ? t(phrase, { count }) : [])).join(', ');
  const work = listOf(
    ['{count} task is running|{count} tasks are running', working],
    ['{count} task is queued|{count} tasks are queued', waiting],
    ['{count} boss runs in its pane|{count} bosses run in their panes', bosses.length],
  );
  const things = listOf(
    ['{count} thing to deal with|{count} things to deal with', needs],
    ['{count} worktree to land|{count} worktrees to land', ready],
  );
  const detached =
    state.link.state === 'silent' ? 'The supervisor does not answer. When it last did: {work}.' : 'Detached: {work}.';
  const lines = [work && t(detached, { work }), things && t('Waiting for you: {things}.', { things })].filter(Boolean);
  if (lines.length === 0) return '';
  const boss = bosses.findLast((each) => each.cwd === cwd);
  const command = boss ? `seatmux boss ${safeLine(boss.provider)}` : 'seatmux';
  return `${lines.join('\n')} ${t('Come back with `{command}`.', { command })}\n`;
}
