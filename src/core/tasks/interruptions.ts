// What an interrupted task says of its files, whether the supervisor was stopped or crashed.
import { setTimeout as delay } from 'node:timers/promises';
import { changedSince } from '../../git/snapshot.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import { pathOn } from '../../text/on-machine.ts';

const unknown = 'files_changed is unknown';
/** Every client waits for the supervisor to start, so git gets no longer than this. */
const patienceMs = 10_000;

export const gitFailureWarning = (error: unknown): string =>
  `${unknown}, as git failed: ${abridged(messageOf(error), 300)}`;

/** An interrupted task either lists its files, or says that it cannot. */
export function withFilesTold(task: TaskRecord): TaskRecord {
  const { status, files_changed, started_at, warnings, cwd } = task;
  if (status !== 'interrupted' || files_changed || warnings.some((text) => text.startsWith(unknown))) return task;
  if (started_at === undefined) return { ...task, files_changed: [] };
  const warning = `${unknown}, as there is no git snapshot to compare with. Look at ${pathOn(cwd, task)} yourself.`;
  return { ...task, warnings: [...warnings, warning] };
}

/** Compares a task's files with the snapshot that a crashed supervisor left on this machine. */
export async function withFilesAfterCrash(task: TaskRecord, machine: Machine, env: Environment): Promise<TaskRecord> {
  if (task.files_changed || !task.baseline) return task;
  const tooSlow = async (): Promise<never> => {
    await delay(patienceMs, undefined, { ref: false });
    throw new Error(`it gave no answer in ${patienceMs / 1000} s`);
  };
  try {
    const files_changed = await Promise.race([changedSince(task.baseline, machine, env), tooSlow()]);
    const late = 'files_changed was worked out after the crash, so it may hold what others have changed since.';
    return { ...task, files_changed, warnings: [...task.warnings, ...(files_changed.length > 0 ? [late] : [])] };
  } catch (error) {
    return { ...task, warnings: [...task.warnings, gitFailureWarning(error)] };
  }
}
