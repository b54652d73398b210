import type { Spec, TaskRecord } from '../../store/tasks.ts';
import type { Choice } from '../roster/roster.ts';

/**
 * A CLI that was started by hand keeps its thread under the folder's real path. Some find it under no other, so a
 * task that reaches the folder through a link takes that spelling. Returns the changes to its record.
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
