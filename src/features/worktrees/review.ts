import { changesSince } from '../../git/changes-since.ts';
import type { Repository } from '../../git/repository.ts';
import { cutOf } from '../../git/diff.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { ReviewReply } from '../../protocol/worktree.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { someOf } from '../../text/some-of.ts';

/** The diff of the files that a thread's tasks changed in the folder of `task`. */
export async function reviewOfThread(
  task: TaskRecord,
  thread: TaskRecord[],
  checkout: Repository,
): Promise<ReviewReply> {
  const top = await checkout.top();
  if (top === undefined) {
    throw new Refusal('not_a_repository', `${task.cwd} is in no git repository, so there is nothing to compare with.`, {
      next: "The seat's pane shows the edits that it reported.",
    });
  }
  const writers = [...thread.filter(({ id }) => id !== task.id), task].filter(
    ({ cwd, files_changed = [] }) => cwd === task.cwd && files_changed.length > 0,
  );
  if (writers.length === 0) return { diff: '', warnings: [] };

  const files = [...new Set(writers.flatMap(({ files_changed = [] }) => files_changed))];
  const began = Math.min(...writers.map(({ started_at, created_at }) => started_at ?? created_at));
  const { diff, base, unchanged } = await changesSince(checkout.at(top), files, began);
  const same =
    unchanged.length > 0 ? [`The seat also changed these files, which no longer differ: ${someOf(unchanged)}.`] : [];
  return { diff, base, warnings: [...same, ...cutOf(diff)] };
}
