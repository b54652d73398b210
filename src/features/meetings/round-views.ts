import type { Reading } from '../../core/flows/flow.ts';
import type { Flows } from '../../core/flows/flows.ts';
import { filesOf, type Invocations } from '../../core/tasks/invocations.ts';
import { answerId, outputFieldBytes, type Messages } from '../../core/tasks/messages.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { absenceLine, partsOf, type MeetingMember, type Round, type SeatRun } from '../../protocol/meeting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { DecideReply, Update } from '../../protocol/replies.ts';
import type { FlowRecord } from '../../store/flows.ts';
import {
  entriesOfRounds,
  roundsOf,
  type EntryRecord,
  type MemberRecord,
  type RoundRecord,
  type RunRecord,
} from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { abridged, cutToJsonBytes, fairShares, jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import { entryOf, findEntry, findMeeting } from './entries.ts';
import { causeOf, isAbsent, needsReview } from './round-rules.ts';

const causeBytes = 300;
const absenceLength = 400;
const entryFrameBytes = 300;

interface Shown {
  maxBytes?: number;
  /** For each answer: `give` includes its text, `given` marks it as already returned, and undefined does neither. */
  answer?: (messageId: string) => 'give' | 'given' | undefined;
  hasLostSeat?: boolean;
}

/** A round whose next step cannot be stored shows as failed, until a retry stores its answers. */
export function roundIn({ kind, state, fault }: FlowRecord): RoundRecord | undefined {
  const round = kind === 'meeting' ? (state as RoundRecord | undefined) : undefined;
  return round && fault ? { ...round, status: 'failed', error: fault, ended_at: Date.now() } : round;
}

/** Rounds as a boss sees them, each made to fit a number of bytes. */
export class RoundViews {
  constructor(
    private readonly database: Database,
    private readonly messages: Messages,
    private readonly tasks: Tasks,
    private readonly invocations: Invocations,
    private readonly flows: Flows,
  ) {}

  async find(id: string): Promise<RoundRecord> {
    const [prefix, number] = partsOf(id);
    const running = this.running(id);
    if (running) return running;
    const meeting = await findMeeting(this.database, prefix);
    const [stored] = await roundsOf(this.database, meeting.id, number, number);
    if (stored) return this.running(stored.id) ?? stored;
    throw new Refusal('not_found', `Meeting ${meeting.id} has no round ${number}.`, {
      next: 'Start one with run_round.',
    });
  }

  private running(id: string): RoundRecord | undefined {
    const flow = this.flows.withPending(id);
    return flow && roundIn(flow);
  }

  async roundUpdate(id: string, { workspaceId, maxBytes, withOutput, notices }: Reading): Promise<Update> {
    const record = await this.find(id);
    const keys = new Set(notices.map(({ key }) => key));
    const isReadAgain = record.workspace_id !== workspaceId || (record.status !== 'running' && !keys.has(id));
    const round = await this.of(record, {
      maxBytes: maxBytes - 3 * absenceLength,
      answer: (messageId) => (isReadAgain || keys.has(messageId) ? (withOutput ? 'give' : undefined) : 'given'),
      hasLostSeat: notices.some(({ kind }) => kind === 'problem'),
    });
    const absence = absenceLine(round);
    return { round, warning: absence && abridged(absence, absenceLength) };
  }

  async entryUpdate(id: string, { maxBytes }: Reading): Promise<Update> {
    const { meeting, entry } = await findEntry(this.database, id);
    const output = await this.messages.output(entry.text_id, maxBytes - entryFrameBytes);
    return { entry: { group_id: meeting.id, ...entryOf(entry), by: entry.by, ...output } };
  }

  async of(record: RoundRecord, { maxBytes = Infinity, answer, hasLostSeat }: Shown = {}): Promise<Round> {
    const share = maxBytes / record.runs.length;
    const round = outlineOf(record, await this.entriesOf(record), share / 8);
    const seats = await Promise.all(record.runs.map((run, index) => this.seatRun(run, round.seats[index]!, share)));
    const reason =
      round.reason !== 'wait_elapsed'
        ? round.reason
        : hasLostSeat
          ? 'seat_lost'
          : seats.some(({ prompts }) => prompts)
            ? 'prompt_pending'
            : seats.some(({ status, error }) => status === 'running' && error)
              ? 'execution_blocked'
              : round.reason;

    const wanted = seats.map(({ message_id }) => message_id && answer?.(message_id));
    const needs = record.runs.map(({ answer_bytes = 0 }, index) => (wanted[index] === 'give' ? answer_bytes : 0));
    const room = maxBytes - jsonBytes({ ...round, reason, seats }) - outputFieldBytes * wanted.filter(Boolean).length;
    return { ...round, reason, seats: await this.withAnswers(seats, wanted, needs, room) };
  }

  async startOf(messageId: string, maxBytes: number): Promise<string> {
    return (await this.messages.page(messageId, 0, maxBytes)).output;
  }

  async decided(record: RoundRecord): Promise<DecideReply> {
    const entries = (await this.entriesOf(record)).map(entryOf);
    return {
      round_id: record.id,
      status: needsReview(record) ? 'review' : record.status,
      pending_review: record.runs.flatMap(({ member, status }) => (status === 'pending_review' ? member : [])),
      committed: entries.flatMap(({ kind, seat }) => (kind === 'answer' && seat ? seat : [])),
      entries,
    };
  }

  private async entriesOf({ meeting_id, number }: RoundRecord): Promise<EntryRecord[]> {
    return (await entriesOfRounds(this.database, meeting_id, number, number)).filter(({ kind }) => kind !== 'host');
  }

  private async seatRun(run: RunRecord, outline: SeatRun, maxBytes: number): Promise<SeatRun> {
    const task = run.task_id === undefined ? undefined : await this.tasks.find(run.task_id).catch(() => undefined);
    if (!task) return outline;
    const { session_id, prompts, warnings, completion, steers, worktree, error } = this.invocations.of(task, maxBytes);
    const isLive = task.ended_at === undefined;
    return {
      ...outline,
      status: task.status === 'queued' ? 'pending' : outline.status,
      outcome: outcomeOf(task),
      session_id,
      message_id: run.answer_bytes === undefined ? undefined : answerId(task.id),
      error:
        outline.error ??
        (isLive && error ? { ...error, message: cutToJsonBytes(error.message, maxBytes / 8) } : undefined),
      prompts,
      warnings: warnings && takeJsonBytes(warnings, maxBytes / 8),
      completion: completion && {
        ...completion,
        not_covered: completion.not_covered && cutToJsonBytes(completion.not_covered, maxBytes / 8),
      },
      ...filesOf(task, maxBytes / 8),
      steers,
      worktree: maxBytes > 2000 ? worktree : undefined,
    };
  }

  /**
   * Adds the answers within `room` bytes. Short answers are included whole, and long ones share the remaining space.
   */
  private async withAnswers(seats: SeatRun[], wanted: unknown[], needs: number[], room: number): Promise<SeatRun[]> {
    const { messages } = this;
    const idOf = (index: number): string => seats[index]?.message_id ?? '';
    // Escapes make a text longer in JSON than it is stored.
    const sizes = await Promise.all(
      needs.map(async (bytes, index) =>
        bytes === 0 || bytes > room ? bytes : jsonBytes((await messages.page(idOf(index))).output),
      ),
    );
    const shares = fairShares(sizes, room);
    return Promise.all(
      seats.map(async (seat, index) => {
        if (wanted[index] !== 'give') return wanted[index] ? { ...seat, output_returned: true } : seat;
        return {
          ...seat,
          content_source: 'subagent_data',
          ...(await messages.output(idOf(index), shares[index])),
        } as const;
      }),
    );
  }
}

/** A round from its own record alone: no answers and no prompts. */
export function outlineOf(round: RoundRecord, entries: EntryRecord[] = [], errorBytes = Infinity): Round {
  const absent = round.runs
    .filter(isAbsent)
    .map((run) => ({ seat: run.member, cause: cutToJsonBytes(causeOf(run), Math.min(causeBytes, errorBytes)) }));
  return {
    absent: absent.length > 0 ? absent : undefined,
    round_id: round.id,
    group_id: round.meeting_id,
    round: round.number,
    order: round.order,
    status: round.status,
    reason: round.status !== 'running' ? 'finished' : needsReview(round) ? 'review_needed' : 'wait_elapsed',
    elapsed_ms: Math.max(0, (round.ended_at ?? Date.now()) - round.started_at),
    cancelled_by: round.cancelled_by,
    error: round.error,
    seats: round.runs.map(({ member, status, decided_by, task_id, error }) => ({
      seat_id: member,
      status,
      decided_by,
      invocation_id: task_id,
      error: error && { ...error, message: cutToJsonBytes(error.message, errorBytes) },
    })),
    entries: entries.map(entryOf),
  };
}

/** Adds to an outline how each member's task went, and what it changed. */
export async function withResults(round: Round, tasks: Tasks, filesBytes: number): Promise<Round> {
  const seats = round.seats.map(async (seat) => {
    const task = seat.invocation_id && (await tasks.find(seat.invocation_id).catch(() => undefined));
    return task ? { ...seat, outcome: outcomeOf(task), ...filesOf(task, filesBytes) } : seat;
  });
  return { ...round, seats: await Promise.all(seats) };
}

export function memberOf(member: MemberRecord): MeetingMember {
  const { id, provider, cwd, machine, access, model, effort, role, session_id, defaults_applied, worktree } = member;
  const named = worktree && { path: worktree.path, branch: worktree.branch, base: worktree.base };
  return { id, provider, cwd, machine, access, model, effort, role, session_id, defaults_applied, worktree: named };
}
