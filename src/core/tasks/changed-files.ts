// A task's changed files, and warnings about who else may have changed them.
import { setTimeout as delay } from 'node:timers/promises';
import { changedSince } from '../../git/baseline.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import { pathOn } from '../../text/on-machine.ts';
import { isWithin } from '../../text/paths.ts';
import { someOf } from '../../text/some-of.ts';
import type { LiveTask } from './live-task.ts';

const unknown = 'files_changed is unknown';
/** The timeout for git during crash recovery. Every client is waiting for the supervisor to start meanwhile. */
const patienceMs = 10_000;

export function warnOfGit(task: LiveTask, error: unknown): undefined {
  task.addWarnings([`${unknown}, as git failed: ${abridged(messageOf(error), 300)}`]);
}

export function sharedFolderWarnings(task: TaskRecord, live: TaskRecord[]): string[] {
  if (task.access === 'read') return [];
  const other = live.find(
    ({ status, machine, cwd }) =>
      status === 'running' && machine === task.machine && (isWithin(cwd, task.cwd) || isWithin(task.cwd, cwd)),
  );
  if (!other) return [];
  return [
    `Task ${other.id} is running in the same folder, and this one may write. Keep their files apart, or pass access: "read".`,
  ];
}

/** A snapshot cannot tell who changed a file, so a task remembers which writers shared its repository. */
export function noteOverlaps(task: LiveTask, root: string, others: Iterable<LiveTask>): void {
  task.repository = root;
  for (const other of others) {
    if (other === task || other.repository !== root || other.record.machine !== task.record.machine) continue;
    if (other.record.access === 'write') task.overlaps.add(other.record.id);
    if (task.record.access === 'write') other.overlaps.add(task.record.id);
  }
}

export function authorshipWarnings({ overlaps, record: { files_changed = [], access } }: LiveTask): string[] {
  if (files_changed.length === 0) return [];
  if (overlaps.size > 0)
    return [
      `Other writers ran in this repository meanwhile (${someOf(overlaps)}), so files_changed may include their work.`,
    ];
  return access === 'read' ? ['Files changed while this read-only task ran. Check who changed them.'] : [];
}

/** A stopped task either lists its changed files, or warns that they are unknown. */
export function explainMissingFiles(task: TaskRecord): TaskRecord {
  const { status, stage, files_changed, warnings, cwd } = task;
  if (stage === 'admit' && (status === 'interrupted' || status === 'cancelled')) return { ...task, files_changed: [] };
  if (status !== 'interrupted' || files_changed || warnings.some((text) => text.startsWith(unknown))) return task;
  const warning = `${unknown}, as there is no git snapshot to compare with. Look at ${pathOn(cwd, task)} yourself.`;
  return { ...task, warnings: [...warnings, warning] };
}

/** Compares a task's files with the snapshot that a crashed supervisor left on this machine. */
export async function noteFilesAfterCrash(task: LiveTask): Promise<void> {
  const { files_changed: known, baseline } = task.record;
  if (known || !baseline) return;
  const tooSlow = async (): Promise<never> => {
    await delay(patienceMs, undefined, { ref: false });
    throw new Error(`it gave no answer in ${patienceMs / 1000} s`);
  };
  const files_changed = await Promise.race([changedSince(baseline, task.machine, task.caller.env), tooSlow()]).catch(
    (error: unknown) => warnOfGit(task, error),
  );
  task.set({ files_changed });
  if (files_changed?.length)
    task.addWarnings(['files_changed was worked out after the crash, so it may include later changes by others.']);
}
