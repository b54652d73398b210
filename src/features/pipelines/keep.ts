import type { Caller } from '../../core/caller.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { WorktreeReply } from '../../protocol/worktree.ts';
import { archiveSeat } from '../../store/seats.ts';
import type { Database } from '../../store/sqlite.ts';
import { pipelineName, tasksOfFlow } from '../../store/tasks.ts';
import { checkNotForLanding, headOf, type WorktreeActions } from '../worktrees/actions.ts';
import type { WorktreeGuard } from '../worktrees/guard.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import { workIn } from './head.ts';

interface Parts {
  database: Database;
  tasks: Tasks;
  worktrees: Worktrees;
  guard: WorktreeGuard;
  worktreeActions: WorktreeActions;
}

const howToName = 'Give the invocation_id of one of the candidates of a best_of.';

/** The `worktree` action `keep`: discards the other candidates of a `best_of`, with their work. Safe to repeat. */
export async function keepCandidate(
  { database, tasks, worktrees, guard, worktreeActions }: Parts,
  caller: Caller,
  request: Params<'worktree'>,
): Promise<WorktreeReply> {
  checkNotForLanding(request);
  const kept = await guard.find(caller, request.invocation_id);
  const { owner } = await tasks.find(kept.first_task_id ?? kept.task_id);
  const parts = owner?.kind === pipelineName ? workIn(await tasksOfFlow(database, owner.flow)) : [];
  if (!owner || !parts[0]?.spec.best_of)
    throw new Refusal('invalid_argument', `Task ${kept.task_id} is not a candidate.`, { next: howToName });
  if (tasks.heads.has(owner.flow)) {
    throw new Refusal('seat_busy', `The candidates of ${owner.flow} have not all ended.`, {
      next: 'Wait for it to end, or cancel it.',
    });
  }
  // Check that the kept candidate's folder still exists before discarding the others.
  await guard.change(caller, kept, 'keep', (worktree) => guard.opened(caller, worktree));

  const latest = new Map(parts.map((part) => [part.worktree?.id ?? '', part.id]));
  const others = [...latest].flatMap(([id, invocation_id]) => {
    const worktree = worktrees.all.get(id);
    // A follow-up after an earlier `keep` has a fresh worktree under the old id, and is no candidate.
    const isCandidate = parts.some((part) => part.id === worktree?.first_task_id);
    return worktree && isCandidate && id !== kept.id ? { worktree, invocation_id } : [];
  });
  for (const { worktree } of others) guard.checkIdle(worktree);
  const warnings: string[] = [];
  for (const { invocation_id } of others) {
    warnings.push(
      ...((await worktreeActions.act(caller, { action: 'discard', invocation_id, force: true })).warnings ?? []),
    );
    // The control room then lists only the candidate that still has its work.
    const { id, seat_id } = await tasks.lastOnSeatOf(invocation_id);
    await tasks.amend(id, {}, [archiveSeat(seat_id, true)]);
  }
  const discarded = others.map(({ invocation_id }) => invocation_id);
  return { ...headOf(kept), status: 'kept', discarded, warnings: warnings.length > 0 ? warnings : undefined };
}
