import { spawnSync } from 'node:child_process';
import { awaitEnter } from '../../process/await-enter.ts';
import { safeLine } from '../../text/safe-text.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';

/**
 * Runs another seatmux command on this terminal. If it fails, its output always stays until the person presses enter.
 */
export function runSeatmux(room: Room, name: string, { keepsOutput }: { keepsOutput: boolean }): void {
  const [program = '', ...args] = room.install.command;
  room.lend(() => {
    const { status, error } = spawnSync(program, [...args, name], { stdio: 'inherit', env: room.env });
    if (status === 0 && !keepsOutput) return;
    const words = [error && safeLine(error.message), t('Press enter to go back to the control room.')];
    awaitEnter(words.filter(Boolean).join('\n'));
  });
}
