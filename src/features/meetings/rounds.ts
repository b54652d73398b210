import type { Caller } from '../../core/caller.ts';
import type { Flow, FlowEvent, FlowKind, Reading, Step, Subject } from '../../core/flows/flow.ts';
import type { Dispatcher } from '../../core/tasks/dispatcher.ts';
import type { Draft } from '../../core/tasks/lifecycle.ts';
import { answerId, type Messages } from '../../core/tasks/messages.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { newId } from '../../protocol/ids.ts';
import { isEntryId, isRoundId, roundId } from '../../protocol/meeting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Unreceived, Update } from '../../protocol/replies.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { meetingsByPrefix, saveMeeting, saveRound } from '../../store/meetings.ts';
import type { MeetingRecord, RoundRecord, RunRecord } from '../../store/meetings.ts';
import { plannedRound, type PlannedRound } from '../../store/round-facts.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import { MeetingChange } from './change.ts';
import { findMeeting } from './entries.ts';
import { briefFor } from './member-brief.ts';
import {
  causeOf,
  isAbsent,
  memberAfter,
  needsReview,
  runAfter,
  specOf,
  statusOf,
  toCommit,
  toStart,
} from './round-rules.ts';
import type { RoundViews } from './round-views.ts';

/**
 * The flow of a meeting, whose state is the running round.
 * It starts members, records their results, and commits entries.
 */
export class Rounds implements FlowKind<RoundRecord | undefined> {
  readonly name = 'meeting';
  readonly state = plannedRound.optional();
  /** Called once the end of a round is stored, if the round finished and more are to follow it. */
  onMoreRounds?: (round: PlannedRound, caller: Caller) => void;

  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly messages: Messages,
    private readonly tasks: Tasks,
    private readonly dispatcher: Dispatcher,
    private readonly views: RoundViews,
  ) {}

  changeOf(meeting: MeetingRecord, round: RoundRecord | undefined): MeetingChange {
    return new MeetingChange(meeting, round, this.database, this.messages);
  }

  async next(
    { id, state, caller }: Flow<RoundRecord | undefined>,
    event: FlowEvent,
  ): Promise<Step<RoundRecord | undefined>> {
    const change = this.changeOf(await findMeeting(this.database, id), state);
    const round = change.round!;
    if (event.type === 'task_ended') takeEnd(change, round, event.task);
    if (event.type === 'cancelled') round.cancelled_by ??= event.by;
    // Format 1 stored a run before its task, so a crash could leave a run with no task.
    if (event.type === 'restarted')
      for (const run of round.runs)
        if (run.status === 'running') Object.assign(run, { status: 'pending', task_id: undefined });
    return this.stepOf(change, caller);
  }

  /** Builds the step that follows from a change. Without a caller, no member can start. */
  async stepOf(change: MeetingChange, caller: Caller | undefined): Promise<Step<RoundRecord | undefined>> {
    const { meeting, round, news, statements } = change;
    const start: Draft[] = [];
    for (let due; round && (due = settle(change, round, caller !== undefined)).length > 0;) {
      const drafts = await Promise.all(due.map((run) => this.draftRun(change, round, run, caller!)));
      start.push(...drafts.filter((draft) => draft !== undefined));
    }
    const isRunning = round?.status === 'running';
    const goesOn = round?.status === 'finished' && !!round.rounds_left;
    // Members run in their caller's environment, which is not stored.
    if (goesOn && !caller) round.stopped = 'The supervisor was stopped.';
    return {
      onStored: goesOn && caller ? () => this.onMoreRounds?.(round, caller) : undefined,
      workspace_id: meeting.workspace_id,
      state: round,
      pending: round && { id: round.id, needs_decision: needsReview(round) },
      isOver: !isRunning,
      start,
      news,
      caller,
      statements: [
        saveMeeting({ ...meeting, updated_at: Date.now() }),
        ...(round ? [saveRound(round)] : []),
        ...statements,
      ],
    };
  }

  /** A member's run is an ordinary task on its own thread. It always queues. A refusal makes the member absent. */
  private async draftRun(
    change: MeetingChange,
    round: RoundRecord,
    run: RunRecord,
    caller: Caller,
  ): Promise<Draft | undefined> {
    const { meeting } = change;
    const member = meeting.members.find(({ id }) => id === run.member)!;
    const { seat_id, session_id, last_task_id, cursor } = member;
    // A retry keeps the input of the first try.
    const { from, to } = run.input ?? { from: cursor, to: meeting.entries };
    run.input = { from: session_id === undefined ? 0 : from, to };
    try {
      const { attached, ...brief } = await briefFor(change, round, run, member, this.settings.current());
      const { by: author, manager_model } = round;
      const draft = await this.dispatcher.draft(caller, {
        ...brief,
        spec: { ...specOf(member), author, session_id, manager_model, attached, queue: true },
        owner: { kind: this.name, flow: meeting.id, step: member.id, part_of: round.id, conversation: meeting.id },
        workspace_id: meeting.workspace_id,
        title: meeting.title,
        seat_id,
        previous: last_task_id === undefined ? undefined : await this.tasks.find(last_task_id),
        // A slow machine must not hold up the other members.
        isHurried: true,
      });
      Object.assign(run, { status: 'running', task_id: draft.record.id });
      return draft;
    } catch (error) {
      const { message, next } = Refusal.from(error);
      Object.assign(run, {
        status: 'failed',
        task_id: undefined,
        error: { code: 'launch_error', message: `${message}\n${next}` },
      });
      change.news.push({ kind: 'problem', key: `lost-${newId()}`, subjectId: round.id });
      return undefined;
    }
  }

  unfinished({ state: round }: Flow<RoundRecord | undefined>): string | undefined {
    const isUnderWay = round?.runs.some(({ status }) => status === 'pending' || status === 'running');
    return isUnderWay ? `${round?.id} (a round of a meeting)` : undefined;
  }

  view(id: string, reading: Reading): Promise<Update> {
    return isEntryId(id) ? this.views.entryUpdate(id, reading) : this.views.roundUpdate(id, reading);
  }

  /** A meeting's id resolves to its last round. */
  async find(prefix: string): Promise<Subject[]> {
    const meetings = await meetingsByPrefix(this.database, prefix.toLowerCase());
    const ids = isRoundId(prefix) ? [prefix] : meetings.map(({ id, rounds }) => roundId(id, Math.max(1, rounds)));
    const rounds = await Promise.all(ids.map((id) => this.views.find(id)));
    return rounds.map(({ id, workspace_id, meeting_id }) => ({
      id,
      workspace_id,
      flow: { id: meeting_id, kind: this.name },
    }));
  }

  async reminder(id: string): Promise<Unreceived[number]> {
    if (isEntryId(id)) return { id, kind: 'entry', status: 'entered' };
    const round = await this.views.find(id);
    const running = needsReview(round) ? 'review_needed' : 'seat_lost';
    return { id, kind: 'round', status: round.status === 'running' ? running : round.status };
  }
}

function takeEnd({ meeting, news }: MeetingChange, round: RoundRecord, task: TaskRecord): void {
  const run = round.runs.find(({ task_id }) => task_id === task.id);
  const member = meeting.members.find(({ id }) => id === run?.member);
  if (!run || !member) return;
  Object.assign(member, memberAfter(member, run, task));
  Object.assign(run, runAfter(run, task, meeting.review));
  if (!isAbsent(run)) news.push({ kind: 'progress', key: answerId(task.id), subjectId: round.id });
  else if (task.cancelled_by !== 'boss' && !round.cancelled_by)
    news.push({ kind: 'problem', key: `lost-${task.id}`, subjectId: round.id });
}

/** Commits the settled runs, ends the round if none is left, and returns the runs to start. */
function settle(change: MeetingChange, round: RoundRecord, canStart: boolean): RunRecord[] {
  for (const run of round.runs) {
    if (run.status === 'pending_review' && round.cancelled_by) run.status = 'private';
    if (run.status !== 'pending' || (canStart && !round.cancelled_by)) continue;
    run.status = 'not_started';
    run.error = round.cancelled_by
      ? { code: 'cancelled', message: 'The round was cancelled before its turn.' }
      : { code: 'supervision_lost', message: 'The supervisor stopped before its turn.' };
  }
  for (const run of toCommit(round, change.meeting.members)) {
    const { member: seat, status, task_id = '', answer_bytes: bytes = 0 } = run;
    run.committed = true;
    if (status === 'succeeded') change.enter({ kind: 'answer', seat, text_id: answerId(task_id), bytes });
    else if (isAbsent(run))
      change.enter({ kind: 'absent', seat, text: `${seat} gave no answer (${abridged(causeOf(run), 300)})` });
  }
  round.status = statusOf(round);
  if (round.status !== 'running') {
    round.ended_at = Date.now();
    change.news.push({ kind: 'end', key: round.id, subjectId: round.id });
  }
  return toStart(round);
}
