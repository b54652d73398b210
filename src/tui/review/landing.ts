// Landing from a review. The room stays in use while a landing runs, and its end is told wherever the person is.
import { newId } from '../../protocol/ids.ts';
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Invocation } from '../../protocol/task.ts';
import { statusLooks } from '../../render/wording.ts';
import { t } from '../../text/words.ts';
import { bind, type KeyTable } from '../input/key-table.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { Notice, showNotice } from '../sheets/notice.ts';
import { outcomeWarnings, type Review } from './review.ts';

type Options = Pick<Params<'worktree'>, 'force' | 'attempts'>;

interface Setback {
  /** The refusal's code, or the error's. */
  code?: string;
  retry(options: Options): void;
}

// Neither key is enter, which was just pressed and may be pressed again.
export const notLandedKeys: KeyTable<Setback> = {
  title: 'Not landed',
  bindings: [
    {
      name: 'landing.force',
      keys: ['F'],
      does: 'Land unfinished work, with no check',
      hint: 'land by force',
      when: ({ code }) => code === 'unfinished_work',
      run: (setback) => setback.retry({ force: true }),
    },
    {
      name: 'landing.send',
      keys: ['S'],
      does: 'Send its seat what failed, then land again',
      hint: 'have the seat fix it',
      when: ({ code }) => code === 'merge_conflict' || code === 'check_failed',
      run: (setback) => setback.retry({ attempts: 2 }),
    },
  ],
};

export function askToLand(review: Review): void {
  const { room, worktree, changes, comments } = review;
  const branch = worktree?.base_branch ?? 'HEAD';
  const lines = [
    t(
      'All that the worktree holds is committed, with your git hooks: {count} file.|All that the worktree holds is committed, with your git hooks: {count} files.',
      { count: changes.files.length },
    ),
    t("The project's check, or else the task's, first runs on the merged result. With neither, it lands unchecked."),
    t('A conflict, a failed check or a refusal by a hook changes nothing.'),
    ...outcomeWarnings(review.task),
    ...(comments.size > 0 ? [t('Your comments have not been sent.')] : []),
  ];
  const run = (): void => void land(review, {});
  askToConfirm(room, { title: t('Land on {branch}?', { branch }), lines, verb: 'land', run });
}

async function land(review: Review, options: Options): Promise<void> {
  const { link } = review.room;
  const request = { action: 'land', invocation_id: review.task.invocation_id, request_id: newId() } as const;
  const result = await review.during(
    'landing…',
    link.request('worktree', { ...request, ...options }).then(({ invocation_id = '' }) => link.resultOf(invocation_id)),
  );
  if (result instanceof Refusal) {
    // A refusal with this code means that there is no branch to land on, which no seat can fix.
    const code = result.code === 'merge_conflict' ? undefined : result.code;
    return tellSetback(review, options, code, [result.message, result.next], troubleOf(result));
  }
  const { status, error, warnings = [] } = result;
  const cause = error?.message ?? statusLooks[status].word;
  if (status === 'succeeded') tellSuccess(review, result);
  else tellSetback(review, options, error?.code, [cause, ...warnings], cause);
  await review.read();
}

function tellSuccess(review: Review, { landed, outcome, warnings = [] }: Invocation): void {
  const { room } = review;
  if (!landed) return room.sayDone(t('There was nothing to land.'));
  const title = t(
    outcome === 'passed'
      ? 'Landed on {branch} as {commit}. The check passed.'
      : 'Landed on {branch} as {commit}, unchecked.',
    { branch: landed.branch, commit: landed.commit.slice(0, 7) },
  );
  if (warnings.length > 0 && review.isInFront()) showNotice(room, { title, lines: warnings, tone: 'attention' });
  else room.sayDone(title);
}

/** A notice takes the keyboard, so a person who has moved on gets only `brief`. The landing's pane has the rest. */
function tellSetback(review: Review, tried: Options, code: string | undefined, lines: string[], brief: string): void {
  const { room } = review;
  if (!review.isInFront()) return room.warn(`${t('Not landed')}: ${review.task.title} · ${brief.split('\n')[0]}`);
  const retry = (options: Options): void => {
    room.close(notice);
    void land(review, { ...tried, ...options });
  };
  const keys = bind(notLandedKeys, { code, retry });
  const notice: Notice = new Notice(room, { title: t('Not landed'), lines, tone: 'bad', keys });
  room.open(notice);
}
