import { spawnSync } from 'node:child_process';
import { safeLine } from '../../text/safe-text.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';

/** Lends the terminal to another command of seatmux. What a failed command printed always stays until enter. */
export function runSeatmux(room: Room, name: string, { keepsOutput }: { keepsOutput: boolean }): void {
  const [node, script] = room.install.paths;
  const options = { stdio: 'inherit', env: room.env } as const;
  room.lend(() => {
    const { status, error } = spawnSync(node, [script, name], options);
    if (status === 0 && !keepsOutput) return;
    const words = [error && safeLine(error.message), t('Press enter to go back to the control room.')];
    // Node cannot wait for a line here, as its own stdin does not block.
    spawnSync('/bin/sh', ['-c', `printf '\\n%s ' "$1"; read -r _`, 'sh', words.filter(Boolean).join('\n')], options);
  });
}
