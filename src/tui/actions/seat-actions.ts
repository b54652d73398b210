import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { candidateLine } from '../../render/wording.ts';
import { t } from '../../text/words.ts';
import type { SeatTarget } from '../room.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { fieldWithHint } from '../sheets/fields.ts';
import { openForm } from '../sheets/form.ts';

export function confirmKeep({ room, head, candidate }: Pick<SeatTarget, 'room' | 'head' | 'candidate'>): void {
  if (!candidate) return;
  const { invocation_id, provider } = candidate;
  const others = head?.pipeline?.candidates?.filter((other) => other !== candidate) ?? [];
  askToConfirm(room, {
    title: t('Keep the work of {provider}?', { provider }),
    lines: [t('These candidates permanently lose their worktrees and all their work:'), ...others.map(candidateLine)],
    verb: 'keep',
    run: () =>
      room.attempt(room.link.request('worktree', { action: 'keep', invocation_id }), ({ discarded = [], warnings }) => {
        if (warnings?.length) return room.warn(warnings.join(' '));
        return t('Kept, and {count} discarded.', { count: discarded.length });
      }),
  });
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

/** The pane is named by its id, so the person's `base-index` and `pane-base-index` do not matter. */
export async function sendToTmuxPane({ room: { env, install, settings }, task }: SeatTarget): Promise<void> {
  const beside = env.TMUX_PANE ? ['-t', env.TMUX_PANE] : [];
  // A new pane gets the tmux server's environment, and a follow-up from it needs the room's PATH.
  const variables = [`SEATMUX_HOME=${dirname(settings.path)}`, `PATH=${env.PATH}`].flatMap((each) => ['-e', each]);
  const attach = [...install.command, 'attach', task.invocation_id];
  await promisify(execFile)('tmux', ['split-window', '-h', ...beside, ...variables, '--', ...attach], { env }).catch(
    (error: { stderr?: string }) => {
      throw new Refusal('unsupported', `tmux: ${error.stderr || messageOf(error)}`, {
        next: t('Run `seatmux attach {id}` in a pane of your own.', { id: task.invocation_id }),
      });
    },
  );
}
