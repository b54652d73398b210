import pLimit from 'p-limit';
import { isEntryId, isRoundId, partsOf } from '../../protocol/meeting.ts';
import type { Unreceived, WaitReply } from '../../protocol/replies.ts';
import type { Delivered, Params } from '../../protocol/requests.ts';
import { isNewsId, isTeamId } from '../../protocol/team.ts';
import { jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import type { Caller } from '../caller.ts';
import type { Events } from '../tasks/events.ts';
import { needsReview } from '../../features/meetings/round-rules.ts';
import { findTaskOrRound } from '../../features/history/subjects.ts';
import { outcomeOf } from '../tasks/outcome.ts';
import { ownerName, type Workspaces } from '../workspaces.ts';
import { updatesThatFit, type UpdateParts } from './updates.ts';

const unreceivedShown = 20;
const pollsBeforeWarning = 2;
// The fields of a reply beside its lists.
const frameBytes = 500;

interface Parts extends UpdateParts {
  workspaces: Workspaces;
  events: Events;
}

/** The tasks and rounds that a wait is about, as they stand. */
interface Standing {
  /** They have news, or were named and have ended. */
  ready: string[];
  live: string[];
}

/** Teams are built on top of the supervisor. This is all that a wait knows of them. */
interface TeamsToWaitFor {
  liveIn(workspaceId: string): string[];
  find(id: string): { id: string; workspace_id: string };
}

/** `wait`: returns as soon as anything is ready, with as much as fits one reply. */
export class Waits {
  teams?: TeamsToWaitFor;
  private readonly emptyPolls = new Map<string, number>();
  // One reply is put together at a time, so two waits never lease the same notice.
  private readonly oneAtATime = pLimit(1);

  constructor(private readonly parts: Parts) {}

  async wait(caller: Caller, request: Params<'wait'>, signal: AbortSignal): Promise<Delivered<WaitReply>> {
    const { workspaces } = this.parts;
    const workspace = await workspaces.of(caller);
    const named = await Promise.all(
      (request.ids ?? []).map(async (id) => (isTeamId(id) && this.teams?.find(id)) || findTaskOrRound(this.parts, id)),
    );
    for (const subject of named) await workspaces.checkMayActOn(caller, subject);
    const ids = named.length > 0 ? [...new Set(named.map(({ id }) => id))] : undefined;

    const deadline = performance.now() + request.wait_seconds * 1000;
    // The person may wait for anybody's work, so a handover ends only a wait for their own inbox.
    const hasMoved = (): boolean => workspace.owner !== ownerName(caller) && (caller.kind === 'boss' || !ids);
    const standing = (): Standing => (hasMoved() ? { ready: [], live: [] } : this.standing(workspace.id, ids));
    const isOver = ({ ready, live }: Standing): boolean =>
      ready.length > 0 || live.length === 0 || signal.aborted || performance.now() >= deadline;
    for (;;) {
      while (!isOver(standing())) await this.nextChange(deadline, signal);
      const delivered = await this.oneAtATime(async () => {
        const now = standing();
        return isOver(now) ? this.deliver(caller, (await workspaces.of(caller)).id, now, request) : undefined;
      });
      if (delivered) return delivered;
    }
  }

  /** The first few results that still wait, to remind a boss of. */
  unreceived(workspaceId: string): Promise<Unreceived> {
    const { inbox, tasks, rounds } = this.parts;
    const ids = inbox
      .of(workspaceId)
      .flatMap(({ kind, subjectId }) => (kind === 'end' || kind === 'seat_lost' || kind === 'entry' ? subjectId : []));
    const all = [...new Set([...ids, ...this.liveIn(workspaceId).filter((id) => this.needsReview(id))])];
    return Promise.all(
      all.slice(0, unreceivedShown).map(async (id) => {
        if (isEntryId(id)) return { id, kind: 'entry', status: 'entered' } as const;
        if (!isRoundId(id)) {
          const task = await tasks.find(id);
          return { id, kind: 'task', status: task.status, outcome: outcomeOf(task) } as const;
        }
        const { status } = await rounds.find(id);
        return {
          id,
          kind: 'round',
          status: status !== 'running' ? status : this.needsReview(id) ? 'review_needed' : 'seat_lost',
        } as const;
      }),
    );
  }

  /** A member's turn counts as part of its round. */
  liveIn(workspaceId: string): string[] {
    const { tasks, rounds } = this.parts;
    const live = [
      ...[...tasks.live.values()].flatMap(({ record }) => (record.meeting ? [] : record)),
      ...[...rounds.sittings.values()].map(({ round }) => round),
    ];
    const own = live.flatMap(({ id, workspace_id }) => (workspace_id === workspaceId ? id : []));
    return [...own, ...(this.teams?.liveIn(workspaceId) ?? [])];
  }

  private needsReview(id: string): boolean {
    const round = isRoundId(id) ? this.parts.rounds.live(id) : undefined;
    return round !== undefined && needsReview(round);
  }

  private standing(workspaceId: string, ids: string[] | undefined): Standing {
    const { inbox, tasks, rounds } = this.parts;
    const named = ids && new Set(ids);
    const isLive = (id: string): boolean =>
      isTeamId(id) ? this.liveIn(workspaceId).includes(id) : tasks.live.has(id) || rounds.live(id) !== undefined;
    const teamOf = (id: string): string =>
      isNewsId(id) ? id.replace(/-n\d+$/, '') : (tasks.live.get(id)?.record.team?.team_id ?? id);
    const live = ids?.filter(isLive) ?? this.liveIn(workspaceId);
    const meetings = new Set(ids?.filter(isRoundId).map((id) => partsOf(id)[0]));
    // In a meeting, one member's answer wakes nobody.
    const news = inbox
      .of(workspaceId)
      .filter(({ kind }) => kind !== 'answer')
      .map(({ subjectId, taskId }) => (taskId && named?.has(taskId) ? taskId : subjectId))
      .filter(
        (id) => !named || named.has(id) || named.has(teamOf(id)) || (isEntryId(id) && meetings.has(partsOf(id)[0])),
      );
    // News comes first, so that a result which is only read again never crowds it out.
    const ready = new Set([
      ...news,
      ...live.filter((id) => this.needsReview(id)),
      ...(ids ?? []).filter((id) => !isLive(id) && !isTeamId(id)),
    ]);
    return { ready: [...ready], live };
  }

  private nextChange(deadline: number, signal: AbortSignal): Promise<void> {
    const { events } = this.parts;
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        events.off('inbox', wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const timer = setTimeout(wake, deadline - performance.now());
      events.on('inbox', wake);
      signal.addEventListener('abort', wake);
    });
  }

  private async deliver(
    caller: Caller,
    workspaceId: string,
    { ready, live }: Standing,
    request: Params<'wait'>,
  ): Promise<Delivered<WaitReply>> {
    const maxBytes = request.max_bytes ?? Infinity;
    const all = [...new Set([...ready, ...live])];
    const idBytes = Math.min(jsonBytes(all), maxBytes / 4);
    const updates = await updatesThatFit(this.parts, all, maxBytes - idBytes - frameBytes, { ...request, workspaceId });

    const finished = new Set(
      updates.flatMap(({ id, task, round }) => ((task ?? round)?.reason === 'finished' ? id : [])),
    );
    const pending = all.filter((id) => !finished.has(id) && !isEntryId(id) && !isNewsId(id));
    const news = updates.flatMap((update) => update.news ?? []);
    const entered = updates.flatMap(({ entry }) => entry ?? []);
    const pending_ids = takeJsonBytes(pending, idBytes);
    const isEmptyPoll = request.wait_seconds === 0 && ready.length === 0 && live.length > 0;
    const warnings = [
      ...updates.flatMap(({ warning }) => warning ?? []),
      ...this.pollingWarnings(workspaceId, isEmptyPoll),
    ];
    const moved = all.length === 0 ? this.parts.workspaces.movedFrom(caller) : undefined;
    const reply: WaitReply = {
      warnings: warnings.length > 0 ? warnings : undefined,
      reason: ready.length > 0 ? 'ready' : live.length > 0 ? 'wait_elapsed' : 'nothing_pending',
      handed_over: moved && { workspace_id: moved.id, host: moved.host },
      pending_ids,
      pending_total: pending_ids.length < pending.length ? pending.length : undefined,
      all_finished: finished.size + entered.length + news.length === all.length,
      updates: updates.flatMap(({ task }) => task ?? []),
      rounds: updates.flatMap(({ round }) => round ?? []),
      entered: entered.length > 0 ? entered : undefined,
      team: news.length > 0 ? news : undefined,
      seq: request.seq,
    };
    return { reply, delivery: this.parts.inbox.lease(updates.flatMap(({ notices }) => notices)) };
  }

  private pollingWarnings(workspaceId: string, isEmptyPoll: boolean): string[] {
    const polls = isEmptyPoll ? (this.emptyPolls.get(workspaceId) ?? 0) + 1 : 0;
    this.emptyPolls.set(workspaceId, polls);
    return polls < pollsBeforeWarning
      ? []
      : ['You are polling. Omit wait_seconds: wait returns by itself as soon as there is news.'];
  }
}
