import './zod-settings.ts';
import { supervise } from './commands/supervise.ts';
import { runCommand } from './run-command.ts';

/** `seatmux supervise`, which is bundled into one file of its own. */
export function supervisor(root: string): Promise<void> {
  return runCommand(root, supervise);
}
