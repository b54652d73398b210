import type { MeetingMember, Round, SeatRun } from '../../protocol/meeting.ts';
import type { DecideReply } from '../../protocol/replies.ts';
import {
  entriesOfRounds,
  type EntryRecord,
  type MemberRecord,
  type RoundRecord,
  type RunRecord,
} from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { cutToJsonBytes, fairShares, jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import { filesOf, type Invocations } from '../../core/tasks/invocations.ts';
import { answerId, type Messages } from '../../core/tasks/messages.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { entryOf } from './entries.ts';
import { causeOf, isAbsent, needsReview } from './round-rules.ts';

// The fields that come with an answer, and their values at their longest.
const outputFieldBytes = 130;
const causeBytes = 300;

interface Parts {
  database: Database;
  tasks: Tasks;
  messages: Messages;
  invocations: Invocations;
}

export interface Telling {
  maxBytes?: number;
  /** Whether to give the answer with this message id, to say that it was given, or neither. */
  answer?: (messageId: string) => 'give' | 'given' | undefined;
  hasLostSeat?: boolean;
}

/** Rounds as a boss sees them, each made to fit a number of bytes. */
export class RoundViews {
  constructor(private readonly parts: Parts) {}

  async of(record: RoundRecord, { maxBytes = Infinity, answer, hasLostSeat }: Telling = {}): Promise<Round> {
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
    return (await entriesOfRounds(this.parts.database, meeting_id, number, number)).filter(
      ({ kind }) => kind !== 'host',
    );
  }

  private async seatRun(run: RunRecord, outline: SeatRun, maxBytes: number): Promise<SeatRun> {
    const task =
      run.task_id === undefined ? undefined : await this.parts.tasks.find(run.task_id).catch(() => undefined);
    if (!task) return outline;
    const { session_id, prompts, warnings, completion, steers, worktree, error } = this.parts.invocations.of(
      task,
      maxBytes,
    );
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

  /** Short answers come whole, and the long ones share the rest. */
  private async withAnswers(seats: SeatRun[], wanted: unknown[], needs: number[], room: number): Promise<SeatRun[]> {
    const { messages } = this.parts;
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
        const { output, ...rest } = await messages.page(idOf(index), 0, shares[index]);
        const cut = rest.next_offset === undefined ? {} : { output_truncated: true, ...rest };
        return { ...seat, content_source: 'subagent_data', output, ...cut } as const;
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
