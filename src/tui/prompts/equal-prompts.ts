import type { OpenPrompt } from '../../protocol/prompt.ts';
import type { TaskCard } from '../../protocol/room.ts';

/** Input fields in which the model describes a command. They do not affect what the command does. */
const remarks = new Set(['description', 'reason', 'justification']);

/**
 * Returns a key that is equal for prompts that can share one answer. They must have the same command, input and terms,
 * at the same place in one project. Only the worktree may differ. Any other prompt gets a unique key.
 */
export function equalityOf(prompt: OpenPrompt, task: TaskCard | undefined): string {
  const { prompt_id, ask, source, machine, cwd, always_in, patterns } = prompt;
  if (!task || ask.kind !== 'permission' || ask.action.type !== 'command') return prompt_id;
  const { action, input } = ask;
  const { worktree, checkout } = task;
  const inProject = (path: unknown): unknown =>
    typeof path === 'string' && worktree && checkout && `${path}/`.startsWith(`${worktree.path}/`)
      ? `worktree of ${checkout.repository}${path.slice(worktree.path.length)}`
      : path;
  const fields = Object.entries(typeof input === 'object' && input !== null ? input : { input })
    .filter(([name]) => !remarks.has(name) && name !== 'cwd' && name !== 'workdir')
    .filter(([name, value]) => name !== 'command' || value !== action.command);
  const terms = [source, machine, action.sandbox, action.isConfined, always_in, patterns];
  return JSON.stringify([action.command, inProject(action.cwd ?? cwd), fields, terms]);
}

/** The oldest of these prompts, and those that equal it. */
export function firstEqual(prompts: OpenPrompt[], tasks: ReadonlyMap<string, TaskCard>): OpenPrompt[] {
  const keys = prompts.map((prompt) => equalityOf(prompt, tasks.get(prompt.invocation_id)));
  return prompts.filter((_, index) => keys[index] === keys[0]);
}
