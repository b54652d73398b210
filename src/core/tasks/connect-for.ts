import type { LiveTask } from './live-task.ts';

export const whereToAnswer = "Answer any question from the link in the task's pane: run `seatmux`, then press `i`.";

/** Opens the link to a task's machine. A question from the link shows in the task's pane, and is answered there. */
export async function connectFor(task: LiveTask): Promise<void> {
  const { machine, stopper } = task;
  stopper.signal.throwIfAborted();
  if (machine.isConnected) return;
  task.doing('starting');
  task.note({ type: 'notice', text: `Connecting to ${machine.name}. ${whereToAnswer}` });
  const terminal = task.openTerminal();
  const opened = machine.connect(task.caller.env, {
    onTerminal: (text) => terminal.write(text),
    onKeyboard: (keyboard) => (task.pty = keyboard),
    signal: stopper.signal,
  });
  await task.waitFor('link', opened).finally(() => terminal.end());
}
