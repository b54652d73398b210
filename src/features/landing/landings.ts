import * as z from 'zod';
import type { Caller } from '../../core/caller.ts';
import type { Flow, FlowEvent, FlowKind, Reading, Step } from '../../core/flows/flow.ts';
import type { Flows } from '../../core/flows/flows.ts';
import type { Dispatcher } from '../../core/tasks/dispatcher.ts';
import { endingOfStop } from '../../core/tasks/endings.ts';
import type { Invocations } from '../../core/tasks/invocations.ts';
import type { Draft } from '../../core/tasks/lifecycle.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import { baseBranchOf } from '../../git/base-branch.ts';
import { newId } from '../../protocol/ids.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import type { Update } from '../../protocol/replies.ts';
import { invocationSchema } from '../../protocol/task.ts';
import type { WorktreeReply } from '../../protocol/worktree.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { FlowRecord } from '../../store/flows.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { abridged } from '../../text/bytes.ts';
import { followUpOn } from '../messages/next-task.ts';
import { headOf } from '../worktrees/actions.ts';
import type { WorktreeGuard } from '../worktrees/guard.ts';
import { tasksIn } from '../worktrees/list.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import { briefOfAttempt, briefToFix, firstAttempt, nextAttempt, type Ground, type LandRequest } from './attempts.ts';
import { landingName } from './job.ts';

const stateSchema = z.object({
  attempts: z.number(),
  /** How many attempts have begun, and the task of the latest. */
  made: z.number(),
  attempt: z.string(),
  /** The id of the seat's task that is fixing the latest attempt's failure, while it runs. */
  fix: z.string().optional(),
  /** Set when the landing is stopped, so that no further task starts. */
  stopped: invocationSchema.pick({ status: true, error: true, cancelled_by: true }).optional(),
  warnings: z.array(z.string()),
  created_at: z.number(),
});
type State = z.infer<typeof stateSchema>;

/** The id of an ended landing's last attempt, which holds its result. Undefined if the landing was cancelled. */
export function finalAttemptIn({ kind, ended_at, state }: FlowRecord): string | undefined {
  if (kind !== landingName || ended_at === undefined) return undefined;
  const { attempt, stopped } = stateSchema.parse(state);
  return stopped?.status === 'cancelled' ? undefined : attempt;
}

/**
 * A landing is a flow of attempts. After a failed attempt, the seat that did the work fixes the failure before the
 * next.
 */
export class Landings implements FlowKind<State> {
  readonly name = landingName;
  readonly state = stateSchema;

  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly workspaces: Workspaces,
    private readonly worktrees: Worktrees,
    private readonly guard: WorktreeGuard,
    private readonly tasks: Tasks,
    private readonly invocations: Invocations,
    private readonly dispatcher: Dispatcher,
    private readonly flows: Flows,
  ) {}

  /** The same request, sent again after a reconnect, gets the same landing. */
  async open(caller: Caller, request: LandRequest): Promise<WorktreeReply> {
    const { guard, tasks, flows } = this;
    // Broken settings could hide the project's check.
    this.settings.strict();
    const found = await guard.find(caller, request.invocation_id);
    const id = await guard.change(caller, found, 'land', async (worktree) => {
      const earlier = request.request_id === undefined ? undefined : await tasks.byRequest(request.request_id);
      if (earlier?.owner) return earlier.owner.flow;
      const landing = { id: newId(), workspace_id: (await this.workspaces.of(caller)).id };
      const { record, warnings } = await this.plan(caller, worktree, request, landing);
      const state = { attempts: request.attempts ?? 1, made: 0, attempt: '', warnings, created_at: Date.now() };
      await flows.serve(this, landing.id, (_, commit) =>
        commit(this.attempting({ ...landing, state }, caller, record)),
      );
      return landing.id;
    });
    const { task } = await this.view(id, { maxBytes: 0 });
    return { invocation_id: id, status: task?.status, ...headOf(found) };
  }

  /** The record of a first attempt. The caller must hold the worktree's lock. */
  async plan(
    caller: Caller,
    worktree: WorktreeRecord,
    request: LandRequest,
    landing: Pick<Ground, 'id' | 'workspace_id'>,
  ): Promise<{ record: TaskRecord; warnings: string[] }> {
    const { origin, warnings } = await this.guard.stilled(caller, worktree);
    await baseBranchOf(origin, worktree);
    const tasks = await tasksIn(this.database, this.tasks, worktree);
    const namedId = (await this.tasks.findWorking(request.invocation_id ?? '')).id;
    const projects = await this.worktrees.projectsIn(origin, tasks.at(-1)?.cwd ?? worktree.path);
    return { record: firstAttempt(caller, request, { ...landing, worktree, tasks, namedId, projects }), warnings };
  }

  async next(flow: Flow<State>, event: FlowEvent): Promise<Step<State> | undefined> {
    const { id, workspace_id, state, caller } = flow;
    if (event.type === 'cancelled') {
      const stopped = state.stopped ?? stopOf({ status: 'cancelled', by: event.by });
      return { workspace_id, state: { ...state, stopped }, pending: { id } };
    }
    if (event.type !== 'task_ended') return undefined;
    const over = (change: Partial<State> = {}): Step<State> => ({
      ...{ workspace_id, state: { ...state, ...change }, isOver: true },
      news: [{ kind: 'end', key: id, subjectId: id }],
    });
    const giveUp = (cause: string): Step<State> => over({ warnings: [...state.warnings, cause] });
    const { task } = event;
    if (task.job && task.to_fix === undefined) return over({ stopped: undefined });
    if (state.stopped) return over();
    if (task.cancelled_by) return over({ stopped: stopOf({ status: 'cancelled', by: task.cancelled_by }) });
    if (!caller || task.status === 'interrupted') return over({ stopped: stopOf({ status: 'interrupted' }) });
    if (task.job) {
      return this.fixing(flow, caller, task).catch((error: unknown) =>
        giveUp(`Its seat could not be asked to fix this: ${troubleOf(error)}`),
      );
    }
    if (task.status !== 'succeeded')
      return giveUp(
        `Its seat was asked to fix this, and task ${task.id} ended as ${task.status}: ${task.error?.message}`,
      );
    const record = nextAttempt(await this.tasks.find(state.attempt), state.made + 1 < state.attempts);
    return this.attempting(flow, caller, record);
  }

  async view(id: string, { maxBytes }: Pick<Reading, 'maxBytes'>): Promise<Update> {
    const { tasks, invocations } = this;
    const { state, ended_at, workspace_id } = (await this.flows.load(this, id))!;
    const { attempt, fix, made, attempts, stopped } = state;
    const latest = invocations.of(await tasks.find(attempt), maxBytes);
    const count =
      made > 1 ? [`This was attempt ${made} of ${attempts}. The earlier failures were sent to its seat.`] : [];
    const warnings = [...(latest.warnings ?? []), ...count, ...state.warnings].map((text) => abridged(text, 600));
    const own = {
      invocation_id: id,
      conversation_id: workspace_id,
      elapsed_ms: (ended_at ?? Date.now()) - state.created_at,
      warnings: warnings.length > 0 ? warnings : undefined,
    };
    if (ended_at !== undefined)
      return { task: { ...latest, ...own, ...stopped, outcome: stopped ? outcomeOfStop(stopped) : latest.outcome } };
    // The landing has not ended, even if its latest task has: the flow has yet to take its next step.
    const { status, reason, prompts, activity } = fix ? invocations.of(await tasks.find(fix), maxBytes) : latest;
    const { provider, cwd, machine, role, worktree } = latest;
    return {
      task: {
        ...{ ...own, warnings: undefined, provider, cwd, machine, role, worktree, prompts, activity },
        status: status === 'queued' && made === 1 && !fix ? 'queued' : 'running',
        reason: reason === 'finished' ? 'wait_elapsed' : reason,
      },
    };
  }

  unfinished({ id, state }: Flow<State>): string | undefined {
    return state.made < state.attempts || state.fix ? `${id} (a landing)` : undefined;
  }

  private attempting(
    flow: Pick<Flow<State>, 'id' | 'workspace_id' | 'state'>,
    caller: Caller,
    record: TaskRecord,
  ): Step<State> {
    const { id, workspace_id, state } = flow;
    const next = { ...state, made: state.made + 1, attempt: record.id, fix: undefined };
    const start = [this.dispatcher.draftJob(caller, record, briefOfAttempt(record))];
    return { workspace_id, state: next, pending: { id }, start, caller };
  }

  private async fixing(
    { id, workspace_id, state }: Flow<State>,
    caller: Caller,
    failed: TaskRecord,
  ): Promise<Step<State>> {
    const draft = await this.followUp(caller, failed, id);
    return { workspace_id, state: { ...state, fix: draft.record.id }, pending: { id }, start: [draft] };
  }

  private async followUp(caller: Caller, failed: TaskRecord, id: string): Promise<Draft> {
    const settings = this.settings.strict();
    const last = await this.tasks.find(this.worktrees.all.get(failed.worktree?.id ?? '')?.task_id ?? '');
    const followUp = followUpOn({ ...last, access: 'write' }, briefToFix(failed, settings.language), settings);
    const task = await this.dispatcher.complete(caller, { ...followUp, title: last.title, request_id: newId() }, last);
    return this.dispatcher.draft(caller, { ...task, owner: { kind: this.name, flow: id, step: 'fix', part_of: id } });
  }
}

function stopOf(stop: Parameters<typeof endingOfStop>[0]): State['stopped'] {
  const { error, ...ending } = endingOfStop(stop, { stage: 'done' });
  return { ...ending, error: error && { ...error, message: `${error.message}Nothing landed.` } };
}

const outcomeOfStop = ({ status }: NonNullable<State['stopped']>): 'cancelled' | 'interrupted' =>
  status === 'cancelled' ? status : 'interrupted';
