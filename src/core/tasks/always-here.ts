import type { Environment, Machine } from '../../process/machine.ts';
import type { Answer } from '../../protocol/prompt.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { addAllowedCommand } from '../../settings/allowed-commands.ts';
import { isPerson, type Caller } from '../caller.ts';
import type { Worktrees } from '../../features/worktrees/worktrees.ts';
import type { Listable, PendingPrompt } from './pending-prompt.ts';

/** Undefined where no list could ever match. */
export async function listableOf(
  command: string,
  folder: string,
  { machine, env }: { machine: Machine; env: Environment },
  worktrees: Worktrees,
): Promise<Listable | undefined> {
  const project = command.trim() === '' ? undefined : await worktrees.projectFor(folder, env, machine);
  return project && { command, folder, userHome: env.HOME, project };
}

/** Adds a prompt's command to the project that the person was shown. */
export function allowAlways(caller: Caller, { listable }: PendingPrompt, answer: Answer, settingsPath: string): void {
  const next = 'Answer it for this once.';
  if (!isPerson(caller))
    throw new Refusal('user_approval_required', 'Only the person can allow a command for good.', { next });
  if (!listable || answer.decision !== 'allow')
    throw new Refusal('invalid_argument', "A project's list could not give this answer to this prompt.", { next });
  addAllowedCommand(settingsPath, listable.project.path, listable.command.trim());
}
