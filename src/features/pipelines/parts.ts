// Turns a lane's move into the draft of its next part.
import type { Caller } from '../../core/caller.ts';
import type { Dispatcher, NewTask } from '../../core/tasks/dispatcher.ts';
import { completeSpec } from '../../core/tasks/follow-up.ts';
import { checkBriefSize, type Forwards } from '../../core/tasks/forwards.ts';
import { stepOf, type PartStep } from '../../core/tasks/heads.ts';
import type { Draft } from '../../core/tasks/lifecycle.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { newId } from '../../protocol/ids.ts';
import { posts } from '../../protocol/posts.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database } from '../../store/sqlite.ts';
import { lastTaskOn, pipelineName, type Spec, type TaskRecord } from '../../store/tasks.ts';
import { briefOfAttempt } from '../landing/attempts.ts';
import type { Landings } from '../landing/landings.ts';
import { briefAgain, finishedTurnOf, threadOf } from '../messages/next-task.ts';
import type { WorktreeGuard } from '../worktrees/guard.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import type { Briefs } from './briefs.ts';
import { hasAttemptsLeft } from './rules.ts';
import type { Lane, State } from './state.ts';

/** A lane with all that its next part is made from. */
export interface Course {
  caller: Caller;
  head: TaskRecord;
  state: State;
  lane: Lane;
  /** The lane's own, oldest first. */
  parts: TaskRecord[];
  brief?: string;
}

type Part = Omit<NewTask, 'workspace_id'>;

/** A name in `review`, `best_of` or `fallback`, as the arguments of a task. */
export function seatOrProvider(name: string): Pick<Spec, 'seat' | 'provider'> {
  return posts.has(name) ? { seat: name, provider: undefined } : { seat: undefined, provider: name };
}

/** A reviewer gets nothing of the worker's model, tier or check. It runs where the work is. */
export function reviewerFor({
  review = '',
  cwd,
  machine,
  forward,
  author,
  keep_going,
}: Spec): Pick<Part, 'spec' | 'post'> {
  const who = seatOrProvider(review);
  const terms = { access: 'read', role: 'reviewer', may_be_host: true, wants_verdict: true } as const;
  return { spec: { ...who, ...terms, cwd, machine, forward, author, keep_going }, post: who.seat };
}

/** Another CLI has other models and options. */
export function fallbackFor(name: string, spec: Spec, { access }: TaskRecord): Pick<Part, 'spec' | 'post'> {
  const who = seatOrProvider(name);
  return { spec: { ...spec, ...who, access, session_id: undefined, provider_options: {} }, post: who.seat };
}

export class Parts {
  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly tasks: Tasks,
    private readonly forwards: Forwards,
    private readonly dispatcher: Dispatcher,
    private readonly worktrees: Worktrees,
    private readonly guard: WorktreeGuard,
    private readonly landings: Landings,
    private readonly briefs: Briefs,
  ) {}

  async draft(course: Course): Promise<Draft> {
    const { caller, head, lane, parts } = course;
    if (lane.move.to === 'land') return this.landing(course);
    const step = nextStepOf(lane, parts);
    const { spec, brief, granted = [], ...part } = await this.seatPart(course);
    const held = step === 'work' ? lane.held : undefined;
    const steers = head.steers?.filter(({ request_id }) => request_id === held?.request_id);
    // A part is overdue when the whole is, even if that time passed between two parts.
    const secondsLeft =
      (head.spec.expected_seconds ?? Infinity) - (Date.now() - (head.started_at ?? Date.now())) / 1000;
    return this.dispatcher.draft(caller, {
      ...part,
      ...{ workspace_id: head.workspace_id, sent_by: head.sent_by, owner: ownerOf(head, step), mayBeCooling: true },
      spec: {
        ...spec,
        queue: true,
        expected_seconds: secondsLeft < Infinity ? Math.max(0.001, secondsLeft) : undefined,
      },
      title: step === 'review' ? `Review: ${head.title}` : head.title,
      brief: held ? `${brief}\n\n${held.text}` : brief,
      steers: held && steers?.map((steer) => ({ ...steer, taken: true })),
      granted: parts.some(({ started_at }) => started_at) ? [...new Set([...granted, 'budget' as const])] : granted,
    });
  }

  private async seatPart(course: Course): Promise<Part> {
    const { briefs } = this;
    const { caller, head, lane, parts } = course;
    const works = parts.filter((part) => stepOf(part) === 'work');
    const work = works.at(-1)!;
    const from = parts.find(({ id }) => id === lane.move.from)!;
    const forward = works[0]?.spec.forward;
    const reviewing = async (): Promise<Part> => ({
      ...reviewerFor({ ...work.spec, cwd: work.cwd, forward }),
      brief: await briefs.toReview(caller, head, works),
    });
    /** For a seat with no thread to remember the task by. */
    const afresh = async (last: TaskRecord): Promise<Part> => {
      if (stepOf(last) === 'review') return reviewing();
      const failed = parts.find(({ id }) => id === lane.fixing?.of);
      const story = [await briefs.toTakeOver(head, works), ...(failed ? [await briefs.toFix(failed)] : [])];
      return { ...onSeatOf(last, { session_id: undefined, forward }), brief: story.join('\n\n') };
    };
    const goOn = async (last: TaskRecord, brief: string, forward?: string[]): Promise<Part> => {
      const session_id = threadOf(last, this.settings.current()) ?? last.spec.session_id;
      return session_id === undefined ? afresh(last) : { ...onSeatOf(last, { session_id, forward }), brief };
    };

    switch (lane.move.to) {
      case 'fix':
        return goOn(work, await briefs.toFix(from));
      case 'review':
        return reviewing();
      case 'ask_again':
        return goOn(from, briefs.noVerdict);
      case 'resume': {
        const brief = briefAgain(from, await briefs.of(from), this.settings.current());
        return { ...(await goOn(from, brief, from.spec.forward)), result_from: finishedTurnOf(from) };
      }
      case 'restart':
        return afresh(from);
      case 'hand_over': {
        const part = await afresh(work);
        const granted = part.granted?.filter((source) => source !== 'widen');
        return { ...part, ...fallbackFor(lane.fallbacks[0]!, part.spec, work), granted, seat_id: newId() };
      }
      default:
        return this.first(course);
    }
  }

  /** Its thread and its dependencies' answers are looked up only now, when they are known. */
  private async first({ head, state, lane, brief: given }: Course): Promise<Part> {
    const { thread, answers } = state;
    const session_id = thread ? (await this.tasks.find(thread.of)).session_id : lane.spec.session_id;
    const previous = session_id === undefined ? undefined : await lastTaskOn(this.database, session_id);
    if (thread && !previous)
      throw new Refusal('not_found', `Task ${thread.of} left no thread to go on in.`, { next: 'Omit session_id.' });
    const { spec, post, defaults_applied } = thread
      ? completeSpec({ ...thread.asked, session_id }, previous, previous, this.settings.current())
      : lane;
    const forward = [...new Set([...(lane.spec.forward ?? []), ...answers])];
    const brief = given ?? (await this.briefs.of(head));
    checkBriefSize(Buffer.byteLength(brief) + (await this.forwards.bytesOf(forward)));
    return { spec: { ...spec, forward }, post, defaults_applied, previous, brief };
  }

  private async landing({ caller, head, lane, parts }: Course): Promise<Draft> {
    // Broken settings could hide the project's check.
    this.settings.strict();
    const work = parts.findLast((part) => stepOf(part) === 'work')!;
    const worktree = await this.guard.find(caller, work.id);
    const request = { invocation_id: work.id, attempts: hasAttemptsLeft(lane) ? 2 : 1 };
    const { record, warnings } = await this.worktrees.locks.run(worktree.id, () => {
      const { task_id } = this.worktrees.all.get(worktree.id) ?? worktree;
      if (task_id === work.id) return this.landings.plan(caller, worktree, request, head);
      throw new Refusal('seat_busy', `Task ${task_id} has worked in its worktree since, so it was not landed.`, {
        next: 'Look at that work, then land it yourself.',
      });
    });
    const own = { seat_id: newId(), owner: ownerOf(head, 'land'), warnings: [...warnings, ...record.warnings] };
    return this.dispatcher.draftJob(caller, { ...record, ...own }, briefOfAttempt(record));
  }
}

export function nextStepOf({ move: { to, from } }: Lane, parts: TaskRecord[]): PartStep {
  if (to === 'review' || to === 'land') return to;
  const earlier = parts.find(({ id }) => id === from);
  return to !== 'fix' && earlier ? stepOf(earlier)! : 'work';
}

function ownerOf({ id }: TaskRecord, step: PartStep): TaskRecord['owner'] {
  return { kind: pipelineName, flow: id, step, part_of: id };
}

/** The same request on the same seat, in the same folder. What the person has agreed to still holds. */
function onSeatOf(last: TaskRecord, change: Pick<Spec, 'session_id' | 'forward'>): Omit<Part, 'brief'> {
  const { spec, provider, cwd, worktree, post, granted } = last;
  const place = { cwd, worktree: spec.worktree && !worktree, base: worktree ? undefined : spec.base };
  return { spec: { ...spec, ...place, provider, ...change }, post, granted, previous: last };
}
