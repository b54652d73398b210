import type { Environment } from '../../process/machine.ts';
import { shellCommand } from '../../process/shell-command.ts';
import { newId } from '../../protocol/ids.ts';
import { longestSecret } from '../../text/masked-stream.ts';
import { safeText } from '../../text/safe-text.ts';
import type { LiveTask } from './live-task.ts';
import type { TaskSandbox } from './task-sandbox.ts';

const keptLength = 16_000;

export interface ShellStep {
  name: 'check' | 'setup' | 'git';
  command: string;
  /** What the pane shows in place of `command`. */
  summary?: string;
  cwd: string;
  env: Environment;
  sandbox?: TaskSandbox;
}

export interface ShellResult {
  exit_code: number;
  output: string;
}

/** Runs one of the supervisor's own commands in a task's pane. Stopping the task ends the process tree and throws. */
export function runShellStep(task: LiveTask, step: ShellStep): Promise<ShellResult> {
  const run = (line: string): Promise<ShellResult> => runLine(task, step, line);
  return step.sandbox ? step.sandbox.around(step.command, step.env, run) : run(step.command);
}

async function runLine(
  task: LiveTask,
  { name, command, summary = command, cwd, env }: ShellStep,
  line: string,
): Promise<ShellResult> {
  const id = newId();
  let tail = '';
  task.doing('tool', name);
  task.note({ type: 'tool_started', id, name, summary: task.mask(summary) });
  const argv = shellCommand(name, line);
  const terminal = task.openTerminal();
  const child = await task.machine.spawn({ argv, cwd, env }, id, (text) => terminal.write(text));
  task.pty = child;
  child.output
    .setEncoding('utf8')
    .on('data', (text: string) => (tail = (tail + text).slice(-keptLength - longestSecret)));
  task.stopper.signal.addEventListener('abort', () => void child.end());
  if (task.stop) void child.end();

  const { code, signal, lost } = await child.exited;
  terminal.end();
  if (lost) throw lost;
  const exit_code = signal ? 128 + signal : code;
  const output = task.mask.tail(safeText(tail), safeText(tail.slice(-keptLength)).length);
  task.note({ type: 'tool_finished', id, ok: exit_code === 0, output, exit_code });
  task.stopper.signal.throwIfAborted();
  return { exit_code, output };
}
