import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import type { KeyTable } from './input/key-table.ts';
import type { SeatTarget } from './seats/seat-target.ts';

/** The pane is named by its id, so the person's `base-index` and `pane-base-index` do not matter. */
async function sendToPane({ room: { env, install, settings }, task }: SeatTarget): Promise<void> {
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

export const tmuxKeys: KeyTable<SeatTarget> = {
  title: 'Selected seat',
  bindings: [
    {
      keys: ['t'],
      does: 'Send it to a tmux pane of its own',
      when: ({ room }) => room.env.TMUX !== undefined,
      run: (target) => target.room.attempt(sendToPane(target)),
    },
  ],
};
