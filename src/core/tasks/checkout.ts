import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { gitEnvironment } from '../../git/repository.ts';
import type { Environment } from '../../process/machine.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { logFailure } from '../log.ts';
import type { Worktrees } from '../../features/worktrees/worktrees.ts';
import type { LiveTask } from './live-task.ts';
import type { Tasks } from './tasks.ts';

const askBoth = `git rev-parse --show-toplevel && printf '\\0' && git symbolic-ref --quiet --short HEAD`;
/** Starting git holds up the supervisor, so a follow-up shows its seat's last checkout until it has got going. */
const headStartMs = 300;

/** Only the list needs a task's checkout, so nothing waits for git. */
export function noteCheckout(task: LiveTask, env: Environment, parts: { worktrees: Worktrees; tasks: Tasks }): void {
  delay(task.record.checkout ? headStartMs : 0, undefined, { ref: false })
    .then(() => checkoutOf(task, env, parts.worktrees))
    .then((checkout) => {
      if (checkout && !isDeepStrictEqual(checkout, task.record.checkout))
        return parts.tasks.amend(task.record.id, { checkout });
    })
    .catch(logFailure);
}

/** The repository and the branch that a task starts in. A worktree counts as the repository that it was made from. */
async function checkoutOf(
  { record: { cwd, worktree }, machine }: LiveTask,
  env: Environment,
  worktrees: Worktrees,
): Promise<TaskRecord['checkout']> {
  const own = worktree && worktrees.all.get(worktree.id);
  if (own) return { repository: await worktrees.originOf(own.repository, machine), branch: own.branch };
  if (!(await machine.mayFindAbove(cwd, '.git'))) return undefined;
  const { stdout } = await machine.run({
    argv: ['/bin/sh', '-c', askBoth],
    cwd,
    env: gitEnvironment(machine.inherited(env)),
  });
  const [root, branch] = stdout.split(/\n\0|\n$/);
  return root ? { repository: await worktrees.originOf(root, machine), branch: branch || undefined } : undefined;
}
