import type { Caller } from '../caller.ts';
import type { LiveTask } from './live-task.ts';

export const whereToAnswer = "What it asks is answered in the task's pane: `seatmux`, then `i`.";

/** Opens the link to a task's machine. What that asks shows in the task's pane, and is answered there. */
export async function connectFor(task: LiveTask, { env }: Caller): Promise<void> {
  if (task.machine.isConnected || task.stop) return;
  task.doing('starting');
  task.note({ type: 'notice', text: `Connecting to ${task.record.machine}. ${whereToAnswer}` });
  const terminal = task.openTerminal();
  await task.machine
    .connect(env, {
      onTerminal: (text) => terminal.write(text),
      onKeyboard: (keyboard) => (task.pty = keyboard),
      signal: task.stopper.signal,
    })
    .finally(() => terminal.end());
}
