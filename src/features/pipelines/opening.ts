// Validates a request for a pipeline before anything starts, and builds its head and its first state.
import type { Caller } from '../../core/caller.ts';
import { memberNamed } from '../../core/roster/members.ts';
import type { Roster } from '../../core/roster/roster.ts';
import type { Dispatcher, NewTask, Request } from '../../core/tasks/dispatcher.ts';
import type { Asked } from '../../core/tasks/follow-up.ts';
import { rosterRequestOf } from '../../core/tasks/roster-fields.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { limits as sizes } from '../../protocol/limits.ts';
import { posts } from '../../protocol/posts.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { identitySchema } from '../../protocol/requests.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { hasWorktree, pipelineName, type Spec, type TaskRecord } from '../../store/tasks.ts';
import type { Briefs } from './briefs.ts';
import { invalid, type Dependencies } from './dependencies.ts';
import { workIn } from './head.ts';
import { checkCountable } from './limits.ts';
import { fallbackFor, reviewerFor, seatOrProvider } from './lane-seats.ts';
import type { Lane, Move, State } from './state.ts';

export interface Beginning {
  head: TaskRecord;
  state: State;
  brief: string;
  images?: NewTask['images'];
}

const nothingSpent = { tokens: 0, cost_usd: 0 };

/** An argument that is empty or false asks for nothing. */
export function wantsPipeline(request: Request, keepsGoing: boolean): boolean {
  const { after, review, attempts, land, best_of, keep_going = keepsGoing, fallback } = request;
  const { timeout_seconds, max_cost_usd, max_tokens } = request;
  const steps = [after?.length, review, attempts, land, best_of, keep_going, fallback?.length];
  return [...steps, timeout_seconds, max_cost_usd, max_tokens].some(Boolean);
}

export class Opening {
  constructor(
    private readonly settings: SettingsFile,
    private readonly roster: Roster,
    private readonly tasks: Tasks,
    private readonly dispatcher: Dispatcher,
    private readonly dependencies: Dependencies,
    private readonly briefs: Briefs,
  ) {}

  async plan(caller: Caller, id: string, given: Request): Promise<Beginning> {
    const request = { ...given, keep_going: given.keep_going ?? this.settings.strict().keep_going };
    const { best_of, timeout_seconds, max_cost_usd, max_tokens } = request;
    checkTogether(request);
    if (this.tasks.heads.size >= sizes.queuedTasks) {
      throw new Refusal('too_many_running', `${sizes.queuedTasks} pipelines are unfinished, which is the limit.`, {
        next: 'Wait for some to end, or cancel some.',
      });
    }
    const after = await this.dependencies.find(caller, request.after);
    const earlier = await this.threadIn(after, request);
    const shared = earlier
      ? { ...request, session_id: undefined, worktree: request.fork ? request.worktree : hasWorktree(earlier) }
      : request;
    const [first = shared, ...others] =
      best_of?.map((name) => ({ ...shared, ...seatOrProvider(name), worktree: true })) ?? [];
    const { task, record } = await this.dryRun(caller, first, earlier);
    // The images are read and stored once for all candidates.
    const read = { images: undefined, attached: task.spec.attached };
    const tried = [
      { task },
      ...(await Promise.all(others.map((each) => this.dryRun(caller, { ...each, ...read }, earlier)))),
    ];
    const lanes = tried.map(({ task: { spec, post, defaults_applied } }): Lane => {
      const fallbacks = request.fallback ?? [];
      return { spec, post, defaults_applied, parts: [], move: { to: 'begin' }, attempts: 1, fallbacks, ways_back: [] };
    });

    if (after.length === 0) this.tasks.checkThreadIsFree(task.spec.session_id);
    const head: TaskRecord = {
      ...record,
      ...{ id, seat_id: id, job: pipelineName, cwd: task.spec.cwd, candidates: best_of && [] },
      spec: { ...task.spec, worktree: hasWorktree(record) },
      // The worktree and the thread are decided when the first part starts.
      ...{ worktree: undefined, origin: undefined, session_id: undefined, follows_cancelled: undefined },
    };
    const state: State = {
      ...{
        by: identitySchema.parse(caller),
        after,
        answers: [],
        lanes,
        steers: [],
        warnings: task.warnings ?? [],
        told: 0,
      },
      thread: earlier && { of: earlier.id, asked: asRequested(task.spec, request) },
      limits: { timeout_seconds, max_cost_usd, max_tokens },
      spent: nothingSpent,
    };
    return { head, state, brief: request.prompt, images: task.images };
  }

  /** Continue: a new pipeline takes over the lane of an interrupted one. Its limits start again from zero. */
  async planAgain(
    caller: Caller,
    own: Pick<TaskRecord, 'id' | 'request_id'>,
    { head, state, parts }: { head: TaskRecord; state: State; parts: TaskRecord[] },
  ): Promise<Beginning> {
    const [lane, work, last] = [state.lanes[0]!, workIn(parts).at(-1), parts.at(-1)!];
    if (head.ended_at === undefined)
      throw new Refusal('seat_busy', `Task ${head.id} goes on by itself.`, { next: 'Wait for it, or cancel it.' });
    const newIdentity = {
      ...own,
      seat_id: own.id,
      stage: 'admit' as const,
      created_at: Date.now(),
      ended_at: undefined,
      unread: false,
    };
    const resetState = { stopped: undefined, began_at: undefined, spent: nothingSpent, told: 0 };
    const restarted = (each: Lane, move: Move): Lane => ({
      ...each,
      move,
      end: undefined,
      ended_at: undefined,
      setbacks: undefined,
      ways_back: [],
    });
    // The pipeline never started, so repeat the original request, as the original caller.
    if (head.error?.code === 'dependency_failed' && state.after.length > 0) {
      const renewed = await this.dependencies.renewed(caller, state);
      const spec = { ...head.spec, after: renewed.after.map(({ id }) => id) };
      const lanes = state.lanes.map((each) => restarted(each, { to: 'begin' }));
      return {
        head: { ...head, ...newIdentity, spec },
        state: { ...state, ...renewed, ...resetState, lanes },
        brief: await this.briefs.of(head),
      };
    }
    if (!work || head.candidates || parts.length < lane.parts.length) {
      const cause = head.candidates ? 'has several seats' : lane.parts[0] ? 'was partly pruned' : 'never started';
      throw new Refusal('unsupported', `Task ${head.id} ${cause}, so it cannot be continued.`, {
        next: 'Start the task again.',
      });
    }
    const latest = await this.tasks.lastOnSeat(work.seat_id);
    if (latest.id !== work.id)
      throw new Refusal('seat_busy', `Its seat has run task ${latest.id} since.`, { next: 'Continue from that task.' });
    this.tasks.checkThreadIsFree(work.session_id);

    // Keep the original caller if the task may need a wider tier. Run as the person, the task and its fallbacks would
    // get that tier without a prompt, even if the person had denied it before.
    const terms = this.roster.termsNow(rosterRequestOf(work), caller, this.settings.strict());
    const asksForMore = !terms || terms.widensFrom !== undefined || work.spec.tier !== undefined;
    const by = asksForMore ? state.by : identitySchema.parse(caller);
    // If the part's turn had finished, `resume` only reuses its result, and the rules continue from there.
    const isFixDue = lane.move.to === 'fix' && lane.move.from === last.id;
    const move: Move = isFixDue ? lane.move : { to: last.job ? 'land' : 'resume', from: last.id };
    const sent_by = state.by.kind === 'boss' ? caller.kind : head.sent_by;
    return {
      head: { ...head, ...newIdentity, sent_by },
      state: { ...state, ...resetState, by, lanes: [restarted(lane, move)] },
      brief: await this.briefs.of(head),
    };
  }

  /** The task in `after` that `session_id` names, by its id or by its thread. */
  private async threadIn(
    after: State['after'],
    { session_id, worktree, fork }: Request,
  ): Promise<TaskRecord | undefined> {
    if (session_id === undefined) return undefined;
    const named = after.filter(({ id }) => id.startsWith(session_id.toLowerCase()));
    if (named.length > 1) {
      throw new Refusal('ambiguous_id', `More than one id in after begins with ${session_id}.`, {
        next: 'Give more of it.',
      });
    }
    const subjects = (named[0] ? named : after).filter(({ flow }) => (flow?.kind ?? pipelineName) === pipelineName);
    const tasks = await Promise.all(subjects.map(({ id }) => this.tasks.find(id)));
    const earlier = named[0] ? tasks[0] : tasks.findLast((task) => task.session_id === session_id);
    if (named[0] && (!earlier || earlier.candidates))
      throw invalid(`${named[0].id} has no single thread to continue.`, 'Omit session_id.');
    if (earlier && worktree && !fork && !hasWorktree(earlier))
      throw invalid(`Task ${earlier.id} has no worktree, and a thread cannot move into one.`, 'Omit session_id.');
    return earlier;
  }

  /** Drafts each seat that the lane may need, and throws the drafts away. Only their refusals matter. */
  private async dryRun(
    caller: Caller,
    request: Request,
    earlier: TaskRecord | undefined,
  ): Promise<{ task: NewTask; record: TaskRecord }> {
    const { dispatcher } = this;
    const { after = [], fallback = [], keep_going, best_of, review, land } = request;
    const outlasts: NewTask['outlasts'] = after.length > 0 ? 'any' : keep_going ? 'rate_limit' : undefined;
    const task = await dispatcher.complete(caller, request, earlier);
    if (after.length > 0 || best_of) task.spec.queue = true;
    const { record } = await dispatcher.draft(caller, { ...task, outlasts: fallback.length > 0 ? 'any' : outlasts });
    if (land) checkMayLand(record);

    const spec = { ...task.spec, queue: true, worktree: false, base: undefined };
    const others = [
      ...(review === undefined ? [] : [{ ...reviewerFor(spec), outlasts }]),
      ...fallback.map((name) => ({ ...fallbackFor(name, spec, record), outlasts: 'any' as const })),
    ];
    const drafts = others.map(({ spec, ...other }) => {
      // The task's folder was checked above, and may be a worktree that does not exist yet. Use its repository instead.
      const anywhere = { ...spec, queue: true, cwd: record.origin?.repository ?? spec.cwd };
      return dispatcher.draft(caller, { ...other, spec: anywhere, workspace_id: task.workspace_id, brief: '' });
    });
    for (const { provider, machine } of [record, ...(await Promise.all(drafts)).map((draft) => draft.record)])
      checkCountable(request, memberNamed(this.settings.current(), provider, machine).provider);
    return { task, record };
  }
}

/**
 * Resets the fields that were filled in from the thread to what the request gave.
 * A fallback may have taken over the thread by the time it is free.
 */
function asRequested(spec: Spec, { provider, cwd, role, provider_options }: Request): Asked {
  return { ...spec, provider, cwd, role, provider_options };
}

function checkTogether({ best_of, provider, seat, session_id, fork, land, worktree, review = '' }: Request): void {
  if (posts.get(review)?.access === 'write')
    throw invalid(
      `The post ${review} writes, and a reviewer only reads.`,
      'Name a provider, or a post such as correctness-reviewer.',
    );
  if (!best_of) return;
  const [clash] = Object.entries({ provider, seat }).filter(([, value]) => value !== undefined);
  if (clash)
    throw invalid(`best_of opens a new seat for each of its names, so it takes no ${clash[0]}.`, `Omit ${clash[0]}.`);
  if (session_id !== undefined && !fork)
    throw invalid(
      'best_of opens a new seat for each of its names, so it takes no session_id.',
      'Omit session_id, or add fork.',
    );
  if (land)
    throw invalid('Nothing in best_of lands by itself.', 'Omit land. Afterwards keep one candidate, and land that.');
  if (worktree === false) throw invalid('Each candidate of best_of needs a worktree.', 'Omit worktree.');
}

function checkMayLand({ spec, worktree, origin, access }: TaskRecord): void {
  if (!worktree && !spec.worktree)
    throw invalid(
      "land brings a worktree's work to its branch, and this task has no worktree.",
      'Add worktree: true (--worktree), or leave land out.',
    );
  if (access === 'read') throw invalid('A read-only task has no work to land.', 'Leave land out.');
  if (origin && origin.base_branch === undefined)
    throw invalid(
      'The worktree would not start from a local branch, so there is no branch to land on.',
      'Give a local branch as base.',
    );
}
