import type { Environment } from '../../process/machine.ts';
import { newId } from '../../protocol/ids.ts';
import { safeText } from '../../text/safe-text.ts';
import type { LiveTask } from './live-task.ts';

const keptLength = 16_000;

export interface ShellStep {
  name: 'check' | 'setup';
  command: string;
  cwd: string;
  env: Environment;
}

/** Runs a command of the supervisor's own as part of a task. It shows in the pane, and a cancel ends its whole tree. */
export async function runShellStep(
  task: LiveTask,
  { name, command, cwd, env }: ShellStep,
): Promise<{ exit_code: number; output: string }> {
  const id = newId();
  let tail = '';
  task.doing('tool', name);
  task.note({ type: 'tool_started', id, name, summary: task.mask(command) });
  const argv = ['/bin/sh', '-c', 'exec /bin/sh -c "$1" 2>&1 </dev/null', name, command];
  const child = await task.machine.spawn({ argv, cwd, env }, id, (text) =>
    task.note({ type: 'terminal', text: task.mask(text) }),
  );
  task.pty = child;
  child.output.setEncoding('utf8').on('data', (text: string) => (tail = (tail + text).slice(-keptLength)));
  task.stopper.signal.addEventListener('abort', () => void child.end());
  if (task.stop) void child.end();

  const { code, signal, lost } = await child.exited;
  if (lost && !task.stop) throw lost;
  const exit_code = signal ? 128 + signal : code;
  const output = task.mask(safeText(tail.replace(/^[\udc00-\udfff]/, '')));
  task.note({ type: 'tool_finished', id, ok: exit_code === 0, output, exit_code });
  return { exit_code, output };
}
