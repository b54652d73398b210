import { changesSince } from '../../git/changes-since.ts';
import { Repository } from '../../git/repository.ts';
import { cutOf } from '../../git/worktree.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { ReviewReply } from '../../protocol/worktree.ts';
import type { Database } from '../../store/sqlite.ts';
import { tasksOnThread } from '../../store/tasks.ts';
import { someOf } from '../../text/some-of.ts';
import type { Caller } from '../../core/caller.ts';
import type { Machines } from '../../core/machines.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { WorktreeActions } from './actions.ts';

interface Parts {
  database: Database;
  machines: Machines;
  tasks: Tasks;
  worktreeActions: WorktreeActions;
}

/** A worktree's unmerged work, or else the files that the tasks of this thread changed in this folder. */
export async function reviewOf(parts: Parts, caller: Caller, invocationId: string): Promise<ReviewReply> {
  const { database, machines, tasks, worktreeActions } = parts;
  const task = await tasks.find(invocationId);
  if (task.worktree) return worktreeActions.review(caller, task.id);

  const machine = await machines.reached(task.machine, caller.env);
  const checkout = new Repository(machine, task.cwd, machine.inherited(caller.env));
  const top = await checkout.top();
  if (top === undefined) {
    throw new Refusal('not_a_repository', `${task.cwd} is in no git repository, so there is nothing to compare with.`, {
      next: "The seat's pane shows the edits that it reported.",
    });
  }
  const thread = task.session_id === undefined ? [] : await tasksOnThread(database, task.session_id);
  const writers = [...thread.filter(({ id }) => id !== task.id), task].filter(
    ({ cwd, files_changed = [] }) => cwd === task.cwd && files_changed.length > 0,
  );
  if (writers.length === 0) return { diff: '', warnings: [] };

  const files = [...new Set(writers.flatMap(({ files_changed = [] }) => files_changed))];
  const began = Math.min(...writers.map(({ started_at, created_at }) => started_at ?? created_at));
  const { diff, base, unchanged } = await changesSince(checkout.at(top), files, began);
  const same = unchanged.length > 0 ? [`It also changed these, which do not differ now: ${someOf(unchanged)}.`] : [];
  return { diff, base, warnings: [...same, ...cutOf(diff)] };
}
