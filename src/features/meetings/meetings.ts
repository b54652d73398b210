import { instructionsId, roundId } from '../../protocol/meeting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { receiptFor, saveReceipt, type MeetingRecord, type Receipt, type RoundRecord } from '../../store/meetings.ts';
import { saveMessage } from '../../store/messages.ts';
import { maskFor } from '../../text/mask.ts';
import { didYouMean } from '../../text/nearest.ts';
import type { Caller } from '../../core/caller.ts';
import type { Holds } from '../../core/seats/taken-over.ts';
import { checkBriefSize, type Forwards } from '../../core/tasks/forwards.ts';
import { checkSeatIsFree } from '../../core/tasks/thread.ts';
import { ownerName } from '../../core/workspaces.ts';
import { Draft } from './draft.ts';
import { entryOf } from './entries.ts';
import { newMeeting, type OpeningParts } from './opening.ts';
import type { Rounds } from './rounds.ts';
import { checkUnchanged } from './unchanged.ts';

interface Parts extends OpeningParts {
  rounds: Rounds;
  forwards: Forwards;
  holds: Holds;
}

type Request = Params<'round'>;

/** What a boss or the person asks of a meeting: `run_round`, `decide_answers` and `cancel`. */
export class Meetings {
  constructor(private readonly parts: Parts) {}

  async run(caller: Caller, request: Request): Promise<Receipt> {
    const { database, rounds, workspaces, machines } = this.parts;
    const { group_id, prompt, seats = [], retry_seats } = request;
    checkShape(request);
    const opened = group_id === undefined;
    // Its members' machines may be slow, so a new meeting is checked outside the lock.
    const isNew = opened && !(await receiptFor(database, request.request_id));
    const made = isNew ? await newMeeting(caller, request, this.parts) : undefined;
    return rounds.exclusively(async () => {
      const earlier = await receiptFor(database, request.request_id);
      if (earlier) return earlier;
      this.parts.settings.strict();
      if (!opened) await rounds.catchUp(group_id);
      const draft = new Draft(made ? { meeting: made } : await rounds.sitting(group_id ?? ''));
      const { meeting } = draft;
      // A handover meanwhile may have given the caller another workspace.
      if (made) meeting.workspace_id = (await workspaces.of(caller)).id;
      await workspaces.checkMayActOn(caller, meeting);
      if (!opened) checkUnchanged(request, meeting, this.parts.home, maskFor(caller.env));

      const receipt: Receipt = { group_id: meeting.id, opened };
      if (retry_seats) receipt.round = retry(draft, caller, retry_seats);
      else if (seats.length > 0) receipt.round = await this.beginRound(draft, caller, request);
      else if (prompt !== undefined)
        receipt.remark = entryOf(draft.enter({ kind: 'host', by: caller.kind, text: prompt }));

      if (request.isolated)
        await machines.local.run({
          argv: ['mkdir', '-p', ...meeting.members.map(({ cwd }) => cwd)],
          cwd: '/',
          env: caller.env,
        });
      const workspace = await workspaces.find(caller, meeting.workspace_id);
      if (workspace.owner !== ownerName(caller)) draft.tellOfEntries();
      draft.first.push(
        workspaces.use(workspace, caller.kind === 'boss' ? request.title : undefined, maskFor(caller.env)),
      );
      draft.statements.push(saveReceipt(request.request_id, receipt));
      await rounds.advance(draft);
      return receipt;
    });
  }

  /** All of the decisions hold, or none. Making the same one again does nothing. */
  decide(caller: Caller, { round_id, decisions }: Params<'decide'>): Promise<RoundRecord> {
    const { rounds, workspaces } = this.parts;
    return rounds.exclusively(async () => {
      const found = await rounds.find(round_id);
      await workspaces.checkMayActOn(caller, found);
      const sitting = await rounds.sitting(found.meeting_id);
      if (!sitting.meeting.review)
        throw new Refusal('invalid_argument', 'This meeting has no review.', {
          next: 'Its answers go on the record by themselves.',
        });
      const draft = new Draft({ ...sitting, round: found });
      const runs = draft.round?.runs ?? [];
      checkNamed(
        Object.keys(decisions),
        runs.map(({ member }) => member),
        'in this round',
      );
      for (const run of runs.filter(({ member }) => Object.hasOwn(decisions, member))) {
        const wanted = decisions[run.member] === 'publish' ? 'succeeded' : 'private';
        if (run.status !== 'pending_review' && run.status !== wanted) throw undecidable(run.member, run.status);
        if (run.status !== wanted && caller.kind !== 'boss') run.decided_by = caller.kind;
        run.status = wanted;
      }
      if (found.status === 'running') await rounds.advance(draft);
      return rounds.find(found.id);
    });
  }

  /** Answers that were finished go on the record, unless they wait for review: those stay private. Safe to repeat. */
  async cancel(id: string, by: 'boss' | 'user'): Promise<void> {
    const { rounds, tasks } = this.parts;
    const running = await rounds.exclusively(async () => {
      const round = rounds.live(id);
      if (!round) return [];
      await rounds.advance(
        new Draft({ ...(await rounds.sitting(round.meeting_id)), round: { cancelled_by: by, ...round } }),
      );
      return round.runs.flatMap(({ status, task_id }) => (status === 'running' && task_id ? task_id : []));
    });
    await Promise.all(running.map((taskId) => tasks.stop(taskId, { status: 'cancelled', by })));
    await rounds.drain();
  }

  private async beginRound(draft: Draft, caller: Caller, request: Request): Promise<number> {
    const { prompt = '', seats = [], order = 'parallel', instructions = {}, forward, manager_model } = request;
    const { meeting } = draft;
    if (draft.round) {
      throw new Refusal('round_running', `Round ${draft.round.number} of this meeting has not ended.`, {
        next: `Wait for ${draft.round.id}, decide its answers, or cancel it.`,
      });
    }
    checkSeats(meeting, seats, Object.keys(instructions));
    const forwarded = await this.parts.forwards.check(caller, prompt, forward);
    for (const text of Object.values(instructions)) checkBriefSize(Buffer.byteLength(prompt) + Buffer.byteLength(text));
    for (const { session_id } of meeting.members.filter(({ id }) => seats.includes(id))) {
      this.parts.holds.checkThread(session_id);
      checkSeatIsFree(session_id, this.parts.tasks.live.values());
    }

    const number = ++meeting.rounds;
    const id = roundId(meeting.id, number);
    for (const { textId, author, bytes } of forwarded)
      draft.enter({ kind: 'forward', by: caller.kind, author, text_id: textId, bytes });
    draft.enter({ kind: 'task', by: caller.kind, text: prompt });
    for (const [member, text] of Object.entries(instructions))
      draft.statements.push(...saveMessage(instructionsId(id, member), text));
    draft.caller = caller;
    draft.round = {
      id,
      meeting_id: meeting.id,
      workspace_id: meeting.workspace_id,
      number,
      order,
      status: 'running',
      by: caller.kind,
      manager_model,
      runs: seats.map((member) => ({
        member,
        status: 'pending',
        has_instructions: Object.hasOwn(instructions, member),
        committed: false,
      })),
      started_at: Date.now(),
    };
    return number;
  }
}

function retry(draft: Draft, caller: Caller, members: string[]): number {
  const { round } = draft;
  if (round?.order !== 'parallel' || round.cancelled_by) {
    throw new Refusal('not_running', 'This meeting has no running parallel round.', {
      next: 'Start a new round with those seats.',
    });
  }
  checkNamed(
    members,
    round.runs.map(({ member }) => member),
    'in this round',
  );
  for (const run of round.runs.filter(({ member }) => members.includes(member))) {
    if (run.status !== 'failed' && run.status !== 'blocked') {
      throw new Refusal('invalid_argument', `${run.member} is ${run.status}.`, {
        next: 'Only a failed or blocked member can be retried.',
      });
    }
    Object.assign(run, { status: 'pending', error: undefined });
  }
  draft.caller = caller;
  return round.number;
}

function checkShape(request: Request): void {
  const { group_id, prompt, seats = [], retry_seats } = request;
  // Models often fill in every argument, with false or an empty list.
  const isGiven = (value: unknown): boolean =>
    Boolean(value) && (typeof value !== 'object' || Object.keys(value ?? {}).length > 0);
  const refuse = (keys: readonly (keyof Request)[], why: string, next: string): void => {
    const key = keys.find((each) => isGiven(request[each]));
    if (key) throw new Refusal('invalid_argument', `${key} ${why}.`, { next });
  };
  if (retry_seats) {
    if (group_id === undefined) refuse(['retry_seats'], 'needs a meeting', 'Give group_id.');
    return refuse(
      ['prompt', 'seats', 'instructions', 'forward'],
      'does not go with retry_seats',
      'A retry runs on the same input: omit it.',
    );
  }
  if (seats.length === 0)
    refuse(['instructions', 'forward'], 'needs seats', 'Name the members who are to answer in seats.');
  if (prompt === undefined && (seats.length > 0 || group_id !== undefined))
    throw new Refusal('invalid_argument', 'The argument "prompt" is missing.', {
      next: "Give the round's task, or a remark.",
    });
  checkBriefSize(Buffer.byteLength(prompt ?? ''));
}

function checkSeats({ members }: MeetingRecord, seats: string[], instructed: string[]): void {
  checkNamed(
    seats,
    members.map(({ id }) => id),
    'in this meeting',
  );
  checkNamed(instructed, seats, 'among the seats of this round');
  const twice = seats.find((seat, index) => seats.indexOf(seat) !== index);
  if (twice)
    throw new Refusal('invalid_argument', `seats names ${twice} twice.`, { next: 'A member answers once in a round.' });
}

function checkNamed(names: string[], known: string[], where: string): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new Refusal('invalid_argument', `There is no member ${JSON.stringify(unknown)} ${where}.`, {
    next: `${didYouMean(unknown, known)}Use: ${known.join(', ')}.`,
  });
}

function undecidable(member: string, status: string): Refusal {
  if (status !== 'succeeded' && status !== 'private')
    return new Refusal('invalid_argument', `${member} is ${status}, and has no answer to decide.`, {
      next: 'Leave it out.',
    });
  return new Refusal(
    'already_decided',
    `The answer of ${member} was ${status === 'private' ? 'kept private' : 'published'}.`,
    {
      next: 'A decision cannot be changed.',
    },
  );
}
