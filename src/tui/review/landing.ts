// Landing from a review or from the list. The room stays usable while a landing runs, and reports the result in
// whichever view the person is in by then.
import { newId } from '../../protocol/ids.ts';
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { endedWell } from '../../protocol/status.ts';
import type { Invocation } from '../../protocol/task.ts';
import { statusLooks } from '../../render/wording.ts';
import { linesChanged } from '../../text/pipeline-text.ts';
import { t } from '../../text/words.ts';
import { bind, type KeyTable } from '../input/key-table.ts';
import type { Room } from '../room.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { Notice, showNotice } from '../sheets/notice.ts';
import { outcomeWarnings, type Review } from './review.ts';

type Options = Pick<Params<'worktree'>, 'force' | 'attempts' | 'unchecked'>;

/** Where a landing was requested. A review shows that it is busy, and reloads its changes afterwards. */
type Origin = Pick<Review, 'room' | 'task' | 'isInFront'> &
  Partial<Pick<Review, 'during' | 'read'>> & { onStarted?(): void };

interface LandingFailure {
  /** The refusal's code, or the error's. */
  code?: string;
  retry(options: Options): void;
}

// Neither key is enter: the person just pressed enter to confirm, and could press it again by accident.
export const notLandedKeys: KeyTable<LandingFailure> = {
  title: 'Not landed',
  bindings: [
    {
      name: 'landing.force',
      keys: ['F'],
      does: 'Land unfinished work, with no check',
      hint: 'land by force',
      when: ({ code }) => code === 'unfinished_work',
      run: (failure) => failure.retry({ force: true }),
    },
    {
      name: 'landing.send',
      keys: ['S'],
      does: 'Send the failure to the seat, then land again',
      hint: 'have the seat fix it',
      when: ({ code }) => code === 'merge_conflict' || code === 'check_failed',
      run: (failure) => failure.retry({ attempts: 2 }),
    },
  ],
};

export function askToLand(review: Review): void {
  const { room, worktree, changes, comments } = review;
  const branch = worktree?.base_branch ?? 'HEAD';
  const lines = [
    t(
      'Everything in the worktree is committed, with your git hooks: {count} file.|Everything in the worktree is committed, with your git hooks: {count} files.',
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

/**
 * Confirms a landing from the list. Work that did not end well is landed by force. Work whose check failed is landed
 * with no check.
 */
export function askToLandTask(room: Room, task: TaskCard, hasFailedCheck: boolean, onBegun: () => void): void {
  const lines = [
    `${task.title} ${linesChanged(task.work ?? {}) ?? ''}`,
    ...(hasFailedCheck
      ? [t('Its check has failed. It lands with no check at all, and with your git hooks.')]
      : [
          t(
            "The project's check, or else the task's, first runs on the merged result. With neither, it lands unchecked.",
          ),
          ...outcomeWarnings(task),
        ]),
  ];
  askToConfirm(room, {
    title: t('Land on {branch}?', { branch: task.work?.base_branch ?? t('its base branch') }),
    lines,
    verb: hasFailedCheck ? 'land unchecked' : 'land',
    run() {
      onBegun();
      // A refusal comes at once, and gets a notice that may offer a key. Once the landing has started, its row shows
      // the result.
      let isWaiting = true;
      const origin = { room, task, isInFront: () => isWaiting, onStarted: () => void (isWaiting = false) };
      const force = hasFailedCheck || !endedWell(task.outcome) || undefined;
      void land(origin, { force, unchecked: hasFailedCheck || undefined });
    },
  });
}

async function land(origin: Origin, options: Options): Promise<void> {
  const { link } = origin.room;
  const request = { action: 'land', invocation_id: origin.task.invocation_id, request_id: newId() } as const;
  const landing = link.request('worktree', { ...request, ...options }).then(({ invocation_id = '' }) => {
    origin.onStarted?.();
    return link.resultOf(invocation_id);
  });
  const result = await (origin.during?.('landing…', landing) ?? landing.catch((error: unknown) => Refusal.from(error)));
  if (result instanceof Refusal) {
    // A refusal with this code means that there is no branch to land on, which no seat can fix.
    const code = result.code === 'merge_conflict' ? undefined : result.code;
    return reportFailure(origin, options, code, [result.message, result.next], troubleOf(result));
  }
  const { status, error, warnings = [] } = result;
  const cause = error?.message ?? statusLooks[status].word;
  if (status === 'succeeded') reportSuccess(origin, result);
  else reportFailure(origin, options, error?.code, [cause, ...warnings], cause);
  await origin.read?.();
}

function reportSuccess(origin: Origin, { landed, outcome, warnings = [] }: Invocation): void {
  const { room } = origin;
  if (!landed) return room.sayDone(t('There was nothing to land.'));
  const title = t(
    outcome === 'passed'
      ? 'Landed on {branch} as {commit}. The check passed.'
      : 'Landed on {branch} as {commit}, unchecked.',
    { branch: landed.branch, commit: landed.commit.slice(0, 7) },
  );
  if (warnings.length > 0 && origin.isInFront()) showNotice(room, { title, lines: warnings, tone: 'attention' });
  else room.sayDone(title);
}

/**
 * Reports a failed landing. A notice takes the keyboard, so a person who has moved on sees only `brief` in the footer.
 * The landing's pane has the details.
 */
function reportFailure(origin: Origin, tried: Options, code: string | undefined, lines: string[], brief: string): void {
  const { room } = origin;
  if (!origin.isInFront()) return room.warn(`${t('Not landed')}: ${origin.task.title} · ${brief.split('\n')[0]}`);
  const retry = (options: Options): void => {
    room.close(notice);
    void land(origin, { ...tried, ...options });
  };
  const keys = bind(notLandedKeys, { code, retry });
  const notice: Notice = new Notice(room, { title: t('Not landed'), lines, tone: 'bad', keys });
  room.open(notice);
}
