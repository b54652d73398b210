import type { Environment } from '../../process/machine.ts';
import type { Answer } from '../../protocol/prompt.ts';
import type { Caller } from '../caller.ts';
import { connectFor } from './connect-for.ts';
import { listableOf } from './always-here.ts';
import type { Prompts } from './prompts.ts';
import type { Scheduler } from './scheduler.ts';
import type { Worktrees } from '../../features/worktrees/worktrees.ts';
import { endingOf, type Ending, type LiveTask } from './live-task.ts';
import { deniedCheckWarning } from './outcome.ts';
import { runShellStep } from './shell-step.ts';

export interface CheckParts {
  prompts: Prompts;
  scheduler: Scheduler;
  worktrees: Worktrees;
}

/** A task's `check`. It runs outside the host's sandbox, so a boss's is asked of the person, while the seat works. */
export class Check {
  private consent?: Promise<Answer | undefined>;
  private isAnswered = true;

  private constructor(
    private readonly task: LiveTask,
    private readonly command: string,
    private readonly caller: Caller,
    private readonly parts: CheckParts,
  ) {}

  static async of(task: LiveTask, command: string, caller: Caller, parts: CheckParts): Promise<Check> {
    const check = new Check(task, command, caller, parts);
    await check.askIfNeeded();
    return check;
  }

  private async askIfNeeded(): Promise<void> {
    const { task, command, caller, parts } = this;
    if (this.consent || caller.kind !== 'boss' || task.tierNow() === 'full') return;
    const { machine, record } = task;
    const env = machine.inherited(caller.env);
    if (await parts.worktrees.projectAllowing(command, record.cwd, env.HOME, machine)) return;
    const ask = {
      kind: 'permission',
      tool_name: 'check',
      input: { command },
      action: { type: 'command', command },
    } as const;
    const listable = await listableOf(command, record.cwd, { machine, env }, parts.worktrees);
    this.isAnswered = false;
    this.consent = parts.prompts.askPerson(task, 'check', ask, listable).finally(() => (this.isAnswered = true));
  }

  /** Whatever it finds, the task has succeeded. */
  async run(ending: Ending, env: Environment): Promise<Ending> {
    const { task, command } = this;
    const { scheduler } = this.parts;
    const { id, cwd, machine } = task.record;
    // A crash or a lost link during the check must not lose these.
    task.update({ files_changed: ending.files_changed });
    // The tier or the project's list may have been narrowed since the task was accepted.
    await this.askIfNeeded();
    // Waiting for the person holds no slot.
    if (!this.isAnswered) scheduler.leave(id);
    const answer = await this.consent;
    const isAllowed = !this.consent || answer?.decision === 'allow';
    if (isAllowed) await scheduler.waitInLine(id, machine, task.stopper.signal);
    // The link may have closed while the person was away.
    if (isAllowed) await connectFor(task, this.caller);
    const result = isAllowed && !task.stop ? await runShellStep(task, { name: 'check', command, cwd, env }) : undefined;
    if (task.stop) return { ...ending, ...endingOf(task.stop) };

    const reason = answer?.decision === 'deny' && answer.reason ? ` Their reason: ${answer.reason}` : '';
    if (!result) task.record.warnings.push(deniedCheckWarning + reason);
    else if (result.exit_code !== 0) task.record.warnings.push(`The check failed with exit code ${result.exit_code}.`);
    return { ...ending, check: result && { command: task.mask(command), ...result } };
  }
}
