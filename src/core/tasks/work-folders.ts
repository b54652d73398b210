import type { Environment, Machine } from '../../process/machine.ts';
import type { Writes } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { LiveTask } from './live-task.ts';
import type { ShellResult } from './shell-step.ts';

export interface Place extends Pick<TaskRecord, 'cwd' | 'worktree' | 'origin' | 'warnings'> {
  /** Records that the task uses the worktree. Commit it with the task. */
  assign?: (task: TaskRecord) => Writes;
}

export type RunSetUp = (command: string, cwd: string) => Promise<ShellResult>;

/** Where tasks work. The worktrees feature implements it. */
export interface WorkFolders {
  /** Plans a task's folder and changes nothing. Without `machine`, the plan is made without looking at any files. */
  place(
    spec: TaskRecord['spec'],
    previous: TaskRecord | undefined,
    machine: Machine | undefined,
    env: Environment,
  ): Promise<Place>;
  /** Creates and sets up a task's worktree, skipping the steps already done. `runSetUp` refuses a denied command. */
  prepare(task: LiveTask, env: Environment, runSetUp: RunSetUp): Promise<void>;
  /** Warnings for a check that failed in `cwd`, if that is a worktree which lacks the person's installed packages. */
  explainFailedCheck(task: LiveTask, cwd: string): Promise<string[]>;
  checkoutOf(task: LiveTask): Promise<TaskRecord['checkout']>;
}
