import type { Spec, TaskRecord } from '../../store/tasks.ts';
import type { Choice } from '../roster/roster.ts';

/**
 * A CLI that was started by hand stores its thread under the folder's real path, and some CLIs cannot find the thread
 * under any other path. So a task that reaches the folder through a symlink switches to the real path. Returns the
 * changes to the task's record.
 */
export async function withStoredFolder(
  spec: Spec,
  cwd: string,
  { member, machine, env }: Choice,
): Promise<Partial<TaskRecord>> {
  const { sessions } = member.provider;
  const thread = spec.session_id === undefined ? spec.fork_of : { session_id: spec.session_id, cwd };
  if (!thread || machine.name || !sessions?.isKeptUnder) return {};
  const real = await machine.realPath(thread.cwd);
  if (!real || real === thread.cwd) return {};
  if (!(await sessions.isKeptUnder(real, thread.session_id, env).catch(() => false))) return {};
  const forked = thread === spec.fork_of && { spec: { ...spec, fork_of: { ...thread, cwd: real } } };
  return { ...forked, cwd: cwd === thread.cwd ? real : cwd };
}
