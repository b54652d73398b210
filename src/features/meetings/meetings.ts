import type { Caller } from '../../core/caller.ts';
import type { Flow, Step } from '../../core/flows/flow.ts';
import type { Flows } from '../../core/flows/flows.ts';
import { InFlight } from '../../core/in-flight.ts';
import { logFailure } from '../../core/log.ts';
import type { TakenOver } from '../../core/seats/taken-over.ts';
import { checkBriefSize, type Forwards } from '../../core/tasks/forwards.ts';
import type { NewImage } from '../../core/tasks/images.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { ownerName, type Workspaces } from '../../core/workspaces.ts';
import { newId } from '../../protocol/ids.ts';
import { instructionsId, roundId } from '../../protocol/meeting.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { DecideReply, RoundReply } from '../../protocol/replies.ts';
import type { Params } from '../../protocol/requests.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { receiptFor, saveReceipt, saveRound, type MeetingRecord, type Receipt } from '../../store/meetings.ts';
import type { PlannedRound } from '../../store/round-facts.ts';
import type { Database } from '../../store/sqlite.ts';
import { jsonBytes } from '../../text/bytes.ts';
import { maskFor } from '../../text/mask.ts';
import { didYouMean } from '../../text/nearest.ts';
import { translator } from '../../text/words.ts';
import type { MeetingChange } from './change.ts';
import { entryOf, findMeeting } from './entries.ts';
import { imagesFor } from './images.ts';
import { newMeeting, type Venue } from './opening.ts';
import { memberOf, type RoundViews } from './round-views.ts';
import type { Rounds } from './rounds.ts';
import { checkUnchanged } from './unchanged.ts';

type Request = Params<'round'>;
type State = PlannedRound | undefined;

/** Serves `run_round` and `decide_answers`, for a boss or the person. */
export class Meetings {
  private readonly running = new InFlight<Receipt>();

  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly workspaces: Workspaces,
    private readonly takenOver: TakenOver,
    private readonly forwards: Forwards,
    private readonly tasks: Tasks,
    private readonly flows: Flows,
    private readonly rounds: Rounds,
    private readonly views: RoundViews,
    private readonly venue: Venue,
  ) {
    rounds.onMoreRounds = (round, caller) => void this.startNextRound(round, caller).catch(logFailure);
  }

  /** The same request, sent again after a reconnect, gets the same reply. */
  async run(caller: Caller, request: Request): Promise<Omit<RoundReply, 'unreceived'> & { workspace_id: string }> {
    const { request_id, max_bytes = Infinity } = request;
    checkShape(request);
    const serve = async (): Promise<Receipt> =>
      (await receiptFor(this.database, request_id)) ?? this.change(caller, request);
    const { group_id, opened, round: number, remark } = await this.running.once(request_id, serve);
    const meeting = await findMeeting(this.database, group_id);
    const members = opened ? meeting.members.map(memberOf) : undefined;
    const maxBytes = (max_bytes - jsonBytes(members ?? [])) / 2;
    const record = number === undefined ? undefined : await this.views.find(roundId(group_id, number));
    const round = record && (await this.views.of(record, { maxBytes }));
    return {
      workspace_id: meeting.workspace_id,
      group_id,
      members,
      round: round && { ...round, reason: round.reason === 'finished' ? 'finished' : 'started' },
      entries: remark && [remark],
    };
  }

  private async change(caller: Caller, request: Request): Promise<Receipt> {
    const { database, workspaces, rounds, venue } = this;
    const { group_id } = request;
    const settings = this.settings.strict();
    const opened = group_id === undefined;
    const found = await (opened ? newMeeting(caller, request, settings, venue) : findMeeting(database, group_id));
    const coming = { images: request.coming_images, seats: found.members.map(({ id }) => id) };
    await imagesFor(coming, found, caller, settings, venue.machines);
    return this.flows.serve(rounds, found.id, async (flow, commit) => {
      // Read under the lock: a round may have moved on, or a handover may have changed the caller's workspace.
      const meeting = opened
        ? { ...found, workspace_id: (await workspaces.of(caller)).id }
        : await findMeeting(database, found.id);
      await workspaces.checkMayActOn(caller, meeting);
      if (!opened) checkUnchanged(request, meeting, venue.home, maskFor(caller.env));
      const { step, receipt } = await this.stepFor(caller, request, meeting, flow);
      await commit(step);
      return receipt;
    });
  }

  /**
   * Starts the next of several `rounds`, in which the same members respond to each other's answers.
   * If it cannot start, the cause is stored on the finished round.
   */
  private startNextRound(last: PlannedRound, caller: Caller): Promise<void> {
    const { database, rounds, settings } = this;
    return this.flows.serve(rounds, last.meeting_id, async (flow, commit) => {
      try {
        const t = translator(settings.strict().language);
        const request = {
          request_id: newId(),
          group_id: last.meeting_id,
          prompt: t(
            'Weigh the other answers. Say where you now agree, where you still differ and why, and what you would do.',
          ),
          seats: last.runs.map(({ member }) => member),
          order: last.order,
          rounds: last.rounds_left,
        };
        await commit((await this.stepFor(caller, request, await findMeeting(database, last.meeting_id), flow)).step);
      } catch (error) {
        const change = rounds.changeOf(await findMeeting(database, last.meeting_id), flow?.state);
        const stopped: PlannedRound = { ...last, stopped: messageOf(error) };
        change.statements.push(saveRound(stopped));
        await commit(await rounds.stepOf(change, flow?.caller));
      }
    });
  }

  /** Call it under the meeting's lock. */
  private async stepFor(
    caller: Caller,
    request: Request,
    meeting: MeetingRecord,
    flow: Flow<State> | undefined,
  ): Promise<{ step: Step<State>; receipt: Receipt }> {
    const { workspaces, rounds, venue } = this;
    const { group_id, prompt, seats = [], retry_seats } = request;
    const change = rounds.changeOf(meeting, flow?.state);
    const receipt: Receipt = { group_id: meeting.id, opened: group_id === undefined };
    const images = await imagesFor(request, meeting, caller, this.settings.current(), venue.machines);
    if (retry_seats) receipt.round = retry(change, retry_seats);
    else if (seats.length > 0) receipt.round = await this.beginRound(change, caller, request, images);
    else if (prompt !== undefined)
      receipt.remark = entryOf(change.enter({ kind: 'host', by: caller.kind, text: prompt }, images));
    if (request.isolated) {
      const argv = ['mkdir', '-p', ...meeting.members.map(({ cwd }) => cwd)];
      await venue.machines.local.run({ argv, cwd: '/', env: caller.env });
    }

    // Notify the boss of the tasks and remarks that somebody else adds to its meeting.
    const workspace = await workspaces.find(meeting.workspace_id);
    const told = change.entered.filter(({ kind }) => kind !== 'forward' && workspace.owner !== ownerName(caller));
    for (const { message_id } of told) change.news.push({ kind: 'news', key: message_id, subjectId: message_id });
    const used = workspaces.use(workspace, caller.kind === 'boss' ? request.title : undefined, maskFor(caller.env));
    const step = await rounds.stepOf(change, receipt.round ? caller : flow?.caller);
    const statements = [used, ...(step.statements ?? []), saveReceipt(request.request_id, receipt)];
    return { step: { ...step, statements }, receipt };
  }

  /** Applies all of the decisions, or none. Repeating a decision does nothing. */
  async decide(caller: Caller, { round_id, decisions }: Params<'decide'>): Promise<DecideReply> {
    const { rounds, views } = this;
    const { id, meeting_id, workspace_id } = await views.find(round_id);
    await this.workspaces.checkMayActOn(caller, { id, workspace_id });
    await this.flows.serve(rounds, meeting_id, async (flow, commit) => {
      const change = rounds.changeOf(await findMeeting(this.database, meeting_id), await views.find(id));
      if (!change.meeting.review)
        throw new Refusal('invalid_argument', 'This meeting has no review.', {
          next: 'Its answers go on the record automatically.',
        });
      const runs = change.round?.runs ?? [];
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
      // If the supervisor restarted during the review, the flow has no caller.
      // Use this caller's environment, provided that the same kind of caller began the round.
      const starter = flow?.caller ?? (caller.kind === change.round?.by ? caller : undefined);
      if (flow?.state?.id === id) await commit(await rounds.stepOf(change, starter));
    });
    return views.decided(await views.find(id));
  }

  private async beginRound(
    change: MeetingChange,
    caller: Caller,
    request: Request,
    images: NewImage[],
  ): Promise<number> {
    const { prompt = '', seats = [], order = 'parallel', instructions = {}, forward, manager_model } = request;
    const { rounds = 1, summary } = request;
    const { meeting } = change;
    if (change.round) {
      throw new Refusal('round_running', `Round ${change.round.number} of this meeting has not ended.`, {
        next: `Wait for ${change.round.id}, decide its answers, or cancel it.`,
      });
    }
    checkSeats(meeting, seats, Object.keys(instructions));
    const forwarded = await this.forwards.check(caller, prompt, forward);
    for (const text of Object.values(instructions)) checkBriefSize(Buffer.byteLength(prompt) + Buffer.byteLength(text));
    for (const { session_id } of meeting.members.filter(({ id }) => seats.includes(id))) {
      this.takenOver.checkThread(session_id);
      this.tasks.checkThreadIsFree(session_id);
    }

    const number = ++meeting.rounds;
    const id = roundId(meeting.id, number);
    for (const { textId, author, bytes } of forwarded)
      change.enter({ kind: 'forward', by: caller.kind, author, text_id: textId, bytes });
    change.enter({ kind: 'task', by: caller.kind, text: prompt }, images);
    for (const [member, text] of Object.entries(instructions)) change.addText(instructionsId(id, member), text);
    change.round = {
      id,
      meeting_id: meeting.id,
      workspace_id: meeting.workspace_id,
      number,
      order,
      status: 'running',
      by: caller.kind,
      manager_model,
      rounds_left: rounds - 1 || undefined,
      is_summary: summary || undefined,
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

function retry({ round }: MeetingChange, members: string[]): number {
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
      ['prompt', 'seats', 'instructions', 'forward', 'images', 'rounds', 'summary'],
      'does not go with retry_seats',
      'A retry runs on the same input, so omit that argument.',
    );
  }
  if (seats.length === 0)
    refuse(
      ['instructions', 'forward', 'rounds', 'summary'],
      'needs seats',
      'Name the members who are to answer in seats.',
    );
  if (prompt === undefined && (seats.length > 0 || group_id !== undefined || isGiven(request.images)))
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
