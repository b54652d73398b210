import pLimit from 'p-limit';
import { newId } from '../../protocol/ids.ts';
import { partsOf } from '../../protocol/meeting.ts';
import { messageOf, Refusal, writeFailed } from '../../protocol/refusal.ts';
import { addToInbox } from '../../store/inbox.ts';
import { meetingsByPrefix, roundsOf, saveMeeting, saveRound, unfinishedRounds } from '../../store/meetings.ts';
import type { MeetingRecord, RoundRecord, RunRecord } from '../../store/meetings.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import type { Events } from '../../core/tasks/events.ts';
import type { Inbox } from '../../core/inbox/inbox.ts';
import { logFailure } from '../../core/log.ts';
import { answerId } from '../../core/tasks/messages.ts';
import type { Runner } from '../../core/tasks/runner.ts';
import { uniqueMatch } from '../../core/unique-match.ts';
import { Draft, type Sitting } from './draft.ts';
import { orderFor, type TurnParts } from './member-turn.ts';
import { causeOf, isAbsent, isUnderWay, memberAfter, runAfter, statusOf, toCommit, toStart } from './round-rules.ts';

interface Parts extends TurnParts {
  runner: Runner;
  inbox: Inbox;
  events: Events;
}

/** Moves rounds on: starts the members whose turn it is, takes their ends, and commits entries. */
export class Rounds {
  /** By meeting: those whose round has not ended. */
  readonly sittings = new Map<string, Required<Omit<Sitting, 'caller'>> & Sitting>();
  /** Every change to a meeting goes through this. */
  readonly exclusively = pLimit(1);
  /** Ends that the store would not take. */
  private readonly unsaved = new Map<string, RoundRecord>();
  private isClosed = false;

  constructor(private readonly parts: Parts) {}

  get underWay(): RoundRecord[] {
    return [...this.sittings.values()].map(({ round }) => round).filter(isUnderWay);
  }

  async sitting(prefix: string): Promise<Sitting> {
    const live = this.sittings.get(prefix);
    if (live) return live;
    const meeting = uniqueMatch(await meetingsByPrefix(this.parts.database, prefix.toLowerCase()), 'meeting', prefix);
    return this.sittings.get(meeting.id) ?? { meeting };
  }

  live(id: string): RoundRecord | undefined {
    const round = this.sittings.get(partsOf(id)[0])?.round;
    return round?.id === id ? round : undefined;
  }

  async find(id: string): Promise<RoundRecord> {
    const [prefix, number] = partsOf(id);
    const { meeting, round } = await this.sitting(prefix);
    if (round?.number === number) return round;
    const [stored] = await roundsOf(this.parts.database, meeting.id, number, number);
    if (stored) return this.live(stored.id) ?? this.unsaved.get(stored.id) ?? stored;
    throw new Refusal('not_found', `Meeting ${meeting.id} has no round ${number}.`, {
      next: 'Start one with run_round.',
    });
  }

  /** Nothing starts by itself after a restart: what ran is taken as it ended, and who had not started is absent. */
  async recover(): Promise<void> {
    for (const round of await unfinishedRounds(this.parts.database)) await this.takeUp(round);
  }

  /** Before a meeting goes on, the answers of a round whose end could not be stored go on its record. */
  async catchUp(prefix: string): Promise<void> {
    const { database, tasks } = this.parts;
    for (const { id, meeting_id, number } of this.unsaved.values()) {
      if (!meeting_id.startsWith(prefix.toLowerCase())) continue;
      const [round] = await roundsOf(database, meeting_id, number, number);
      const busy = round?.runs.find(({ task_id = '' }) => tasks.live.has(task_id));
      if (busy) {
        throw new Refusal('round_running', `${busy.member} is still at work on round ${number}.`, {
          next: `Wait for ${busy.task_id}, or cancel it.`,
        });
      }
      await tasks.storeUnsaved();
      if (round) await this.takeUp(round);
      this.unsaved.delete(id);
    }
  }

  private async takeUp(round: RoundRecord): Promise<void> {
    const draft = new Draft({ ...(await this.sitting(round.meeting_id)), round });
    for (const run of draft.round?.runs.filter(({ status }) => status === 'running') ?? []) {
      const task = await this.parts.tasks.find(run.task_id ?? '').catch(() => undefined);
      if (task) takeEnd(draft, task);
      else Object.assign(run, { status: 'pending', task_id: undefined });
    }
    await this.advance(draft);
  }

  close(): void {
    this.isClosed = true;
  }

  /** Settles once every end so far has reached its round. */
  async drain(): Promise<void> {
    await new Promise((resolve) => setImmediate(resolve));
    await this.exclusively(() => {});
  }

  /** Stores a change, with all that follows from it. Call it inside `exclusively`. */
  async advance(draft: Draft): Promise<void> {
    const due = settle(draft, !this.isClosed);
    await this.commit(draft);
    const refusals = await Promise.all(due.map((run) => this.start(draft, run)));
    if (refusals.every((refusal) => refusal === undefined)) return;

    const next = new Draft(draft);
    for (const run of next.round?.runs ?? []) {
      const refusal = refusals[due.findIndex(({ member }) => member === run.member)];
      if (!refusal) continue;
      next.tell('seat_lost', `lost-${run.task_id}`);
      const error = { code: 'launch_error', message: `${refusal.message}\n${refusal.next}` };
      Object.assign(run, { status: 'failed', task_id: undefined, error });
    }
    await this.advance(next).catch((error: unknown) => this.giveUp(draft.meeting.id, error));
  }

  private async start({ meeting, round, caller }: Draft, run: RunRecord): Promise<Refusal | undefined> {
    const member = meeting.members.find(({ id }) => id === run.member);
    if (!round || !caller || !member) return undefined;
    try {
      const task = await this.parts.runner.submit(await orderFor({ meeting, round, run, member }, caller, this.parts));
      void task.ended.then((ended) => this.exclusively(() => this.onEnd(meeting, ended)));
      return undefined;
    } catch (error) {
      return Refusal.from(error);
    }
  }

  private async onEnd({ id }: MeetingRecord, task: TaskRecord): Promise<void> {
    const sitting = this.sittings.get(id);
    if (!sitting) return;
    const draft = new Draft(sitting);
    takeEnd(draft, task);
    await this.advance(draft).catch((error: unknown) => this.giveUp(id, error));
  }

  private async commit(draft: Draft): Promise<void> {
    const { database, inbox, events } = this.parts;
    const { meeting, round, caller, statements, notices } = draft;
    const writes = [saveMeeting(meeting), ...(round ? [saveRound(round)] : []), ...notices.map(addToInbox)];
    await database.write([...draft.first, ...writes, ...statements]).catch((error: unknown) => {
      throw writeFailed('The meeting could not be stored', error);
    });
    if (round?.status === 'running') this.sittings.set(meeting.id, { meeting, round, caller });
    else this.sittings.delete(meeting.id);
    inbox.add(notices);
    events.emit('meeting', meeting);
  }

  /** The stored round stays unfinished, so `catchUp` or the next supervisor puts its answers on the record. */
  private giveUp(meetingId: string, cause: unknown): void {
    logFailure(cause);
    const sitting = this.sittings.get(meetingId);
    if (!sitting) return;
    const { id, workspace_id } = sitting.round;
    const error = { code: 'state_write_failed', message: messageOf(cause) } as const;
    this.unsaved.set(id, { ...sitting.round, status: 'failed', error, ended_at: Date.now() });
    this.sittings.delete(meetingId);
    this.parts.inbox.add([{ kind: 'end', key: id, workspaceId: workspace_id, subjectId: id }]);
    this.parts.events.emit('meeting', sitting.meeting);
  }
}

function takeEnd(draft: Draft, task: TaskRecord): void {
  const { meeting, round } = draft;
  const run = round?.runs.find(({ task_id }) => task_id === task.id);
  const member = meeting.members.find(({ id }) => id === run?.member);
  if (!run || !member) return;
  Object.assign(member, memberAfter(member, run, task));
  Object.assign(run, runAfter(run, task, meeting.review));
  if (!isAbsent(run)) draft.tell('answer', answerId(task.id));
  else if (task.cancelled_by !== 'boss' && !round?.cancelled_by) draft.tell('seat_lost', `lost-${task.id}`);
}

/** Commits what is ready, ends the round if that was all, and gives the runs that are now to start. */
function settle(draft: Draft, isOpen: boolean): RunRecord[] {
  const { meeting, round, caller } = draft;
  if (!round) return [];
  for (const run of round.runs) {
    if (run.status === 'pending_review' && round.cancelled_by) run.status = 'private';
    if (run.status !== 'pending' || (isOpen && caller && !round.cancelled_by)) continue;
    run.status = 'not_started';
    run.error = round.cancelled_by
      ? { code: 'cancelled', message: 'The round was cancelled before its turn.' }
      : { code: 'supervision_lost', message: 'The supervisor stopped before its turn.' };
  }
  for (const run of toCommit(round, meeting.members)) {
    const { member: seat, status, task_id = '', answer_bytes: bytes = 0 } = run;
    run.committed = true;
    if (status === 'succeeded') draft.enter({ kind: 'answer', seat, text_id: answerId(task_id), bytes });
    else if (isAbsent(run))
      draft.enter({ kind: 'absent', seat, text: `${seat} gave no answer (${abridged(causeOf(run), 300)})` });
  }
  round.status = statusOf(round);
  if (round.status !== 'running') {
    round.ended_at = Date.now();
    draft.tell('end', round.id);
  }

  const due = toStart(round);
  for (const run of due) {
    const { cursor = 0, session_id } = meeting.members.find(({ id }) => id === run.member) ?? {};
    // A retry keeps the input that was frozen for the first try.
    const { from, to } = run.input ?? { from: cursor, to: meeting.entries };
    Object.assign(run, {
      status: 'running',
      task_id: newId(),
      input: { from: session_id === undefined ? 0 : from, to },
    });
  }
  return due;
}
