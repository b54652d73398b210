import { completionWarnings } from './closing-lines.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { someOf } from '../../text/some-of.ts';
import type { LiveTask } from './live-task.ts';

/** What a boss should know before it trusts a result. */
export function endWarnings(
  { deniedTools, overlaps, steering }: LiveTask,
  { status, completion, files_changed, access }: TaskRecord,
): string[] {
  const changedFiles = (files_changed?.length ?? 0) > 0;
  const warnings = completion ? completionWarnings(completion) : [];
  if (status === 'succeeded' && deniedTools.length > 0) {
    warnings.push(`Tool calls were denied (${someOf(deniedTools)}), so the work may be incomplete.`);
  }
  if (changedFiles && overlaps.size > 0) {
    warnings.push(
      `Other writers ran in this repository meanwhile (${someOf(overlaps)}), so files_changed may hold their work.`,
    );
  } else if (changedFiles && access === 'read') {
    warnings.push('Files changed while this read-only task ran. Check who changed them.');
  }
  if (steering.pending) warnings.push('The task ended before its seat took the last message from steer.');
  return warnings;
}
