import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { newId } from '../../protocol/ids.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { candidateLine, workerOf } from '../../render/wording.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { SeatTarget } from '../room.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { fieldWithHint } from '../sheets/fields.ts';
import { openForm } from '../sheets/form.ts';

export function confirmCancel({ room, task, candidate }: SeatTarget): void {
  const { invocation_id, title, meeting, landing, held } = task;
  const lines = [
    t(whatStops(task)),
    ...(candidate ? [t('The other candidates go on.')] : []),
    ...(task.part_of?.step === 'review' ? [t('That ends the task that it reviews.')] : []),
    ...(meeting ? [t('The round goes on without {member}.', { member: meeting.member })] : []),
    ...(held ? [t('The message that waits is kept, and not sent.')] : []),
  ];
  askToConfirm(room, {
    title: t('Cancel {provider} · {title}?', { provider: workerOf(task), title }),
    lines,
    verb: 'cancel the task',
    run: () => room.attempt(room.link.request('cancel', { id: landing?.id ?? invocation_id })),
  });
}

function whatStops({ pipeline, landing }: TaskCard): Phrase {
  if (pipeline) return 'All its steps stop now, and what waits for it is cancelled. What it has done to files remains.';
  return landing
    ? 'The landing stops now, and its worktree stays.'
    : 'The task stops now. What it has done to files remains.';
}

export function confirmKeep({ room, head, candidate }: SeatTarget): void {
  if (!candidate) return;
  const { invocation_id, provider } = candidate;
  const others = head?.pipeline?.candidates?.filter((other) => other !== candidate) ?? [];
  askToConfirm(room, {
    title: t('Keep the work of {provider}?', { provider }),
    lines: [
      t('These candidates lose their worktrees and all the work in them, for good:'),
      ...others.map(candidateLine),
    ],
    verb: 'keep',
    run: () =>
      room.attempt(room.link.request('worktree', { action: 'keep', invocation_id }), ({ discarded = [], warnings }) => {
        if (warnings?.length) return room.warn(warnings.join(' '));
        return t('Kept, and {count} discarded. d, then M, lands it.', { count: discarded.length });
      }),
  });
}

export function continueSeat({ room, task: { invocation_id } }: SeatTarget): void {
  room.attempt(room.link.request('continue_seat', { invocation_id, request_id: newId() }), () => t('Continued.'));
}

export function openRename({ room, task: { invocation_id, seat_id, title } }: SeatTarget): void {
  openForm(room, `rename ${seat_id}`, () => {
    const name = fieldWithHint('Name', 'Leave it empty for the title of its task.', { value: title });
    return {
      title: t('Rename the seat'),
      fields: [name],
      verb: 'rename',
      submit: async () => void (await room.link.request('rename_seat', { invocation_id, name: name.value ?? '' })),
    };
  });
}

export function toggleArchived({ room, task: { invocation_id, archived } }: SeatTarget): void {
  room.attempt(room.link.request('archive_seat', { invocation_id, archived: !archived }), () =>
    t(archived ? 'Back in the list.' : 'Archived. Z shows it.'),
  );
}

/** The pane is named by its id, so the person's `base-index` and `pane-base-index` do not matter. */
export async function sendToTmuxPane({ room: { env, install, settings }, task }: SeatTarget): Promise<void> {
  const beside = env.TMUX_PANE ? ['-t', env.TMUX_PANE] : [];
  // A new pane gets the tmux server's environment, and a follow-up from it needs the room's PATH.
  const variables = [`SEATMUX_HOME=${dirname(settings.path)}`, `PATH=${env.PATH}`].flatMap((each) => ['-e', each]);
  const attach = [...install.command, 'attach', task.invocation_id];
  await promisify(execFile)('tmux', ['split-window', '-h', ...beside, ...variables, '--', ...attach], { env }).catch(
    (error: { stderr?: string }) => {
      throw new Refusal('unsupported', `tmux: ${error.stderr || messageOf(error)}`, {
        next: `Run \`seatmux attach ${task.invocation_id}\` in a pane of your own.`,
      });
    },
  );
}
