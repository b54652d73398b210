// The requests that start, change or end work.
import { roundId } from '../protocol/meeting.ts';
import { jsonBytes } from '../text/bytes.ts';
import { pruneHistory } from '../features/history/prune.ts';
import { memberOf } from '../features/meetings/round-views.ts';
import { findTaskOrRound } from '../features/history/subjects.ts';
import type { Supervisor } from './supervisor.ts';
import { steer } from '../core/tasks/steer.ts';
import { reviewOf } from '../features/worktrees/review.ts';
import type { Handlers } from './peer.ts';

const receiptBytes = 4000;

export function workHandlers(
  supervisor: Supervisor,
): Pick<Handlers, 'start' | 'steer' | 'round' | 'decide' | 'cancel' | 'worktree' | 'review' | 'prune' | 'handover'> {
  const { dispatcher, handover, inbox, invocations, meetings, rounds, roundViews, settings } = supervisor;
  const { tasks, waits, workspaces, worktreeActions } = supervisor;
  return {
    async start(request, { caller }) {
      const task = await dispatcher.start(caller, request);
      const invocation = invocations.of(task, receiptBytes);
      const reason = invocation.reason === 'finished' ? 'finished' : 'started';
      return { ...invocation, reason, unreceived: await waits.unreceived(task.workspace_id) };
    },
    steer: async (request, { caller }) =>
      invocations.of(await steer(supervisor, caller, request, settings.current()), receiptBytes),
    async round(request, { caller }) {
      const { group_id, opened, round: number, remark } = await meetings.run(caller, request);
      const { meeting } = await rounds.sitting(group_id);
      const members = opened ? meeting.members.map(memberOf) : undefined;
      const maxBytes = ((request.max_bytes ?? Infinity) - jsonBytes(members ?? [])) / 2;
      const round =
        number === undefined
          ? undefined
          : await roundViews.of(await rounds.find(roundId(group_id, number)), { maxBytes });
      return {
        group_id,
        members,
        round: round && { ...round, reason: round.reason === 'finished' ? 'finished' : 'started' },
        entries: remark && [remark],
        unreceived: await waits.unreceived(meeting.workspace_id),
      };
    },
    decide: async (request, { caller }) => roundViews.decided(await meetings.decide(caller, request)),
    async cancel({ id, max_bytes }, { caller, signal }) {
      const found = await findTaskOrRound(supervisor, id);
      await workspaces.checkMayActOn(caller, found);
      const by = caller.kind === 'boss' ? 'boss' : 'user';
      if ('runs' in found) {
        await meetings.cancel(found.id, by);
        if (by === 'user') return { reply: { round: await roundViews.of(await rounds.find(found.id)) } };
        const { reply, delivery } = await waits.wait(caller, { ids: [found.id], wait_seconds: 0, max_bytes }, signal);
        return { reply: { round: reply.rounds[0] }, delivery };
      }
      const task = await tasks.stop(found.id, { status: 'cancelled', by });
      if (task.meeting) await rounds.drain();
      const invocation = await invocations.withOutput(task, (max_bytes ?? Infinity) - 50);
      // This reply tells a boss of its own cancel, so no later wait has to.
      const isTold = by === 'boss' && task.cancelled_by === 'boss';
      const notices = inbox.of(task.workspace_id).filter(({ subjectId }) => isTold && subjectId === task.id);
      return { reply: { invocation }, delivery: inbox.lease(notices) };
    },
    worktree: (request, { caller }) => worktreeActions.act(caller, request),
    review: ({ invocation_id }, { caller }) => reviewOf(supervisor, caller, invocation_id),
    async prune({ dry_run: isDryRun = false, history, worktrees_before }, { caller }) {
      const reply = await worktreeActions.prune(caller, isDryRun, worktrees_before);
      const goneWorktrees = reply.removed.map(({ path }) => path);
      return {
        ...reply,
        history: history && (await pruneHistory(supervisor, { ...history, isDryRun, goneWorktrees })),
      };
    },
    handover: (request, { caller }) => handover.act(caller, request),
  };
}
