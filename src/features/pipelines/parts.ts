// Turns a lane's move into the draft of its next part.
import type { Caller } from '../../core/caller.ts';
import type { Dispatcher } from '../../core/tasks/dispatcher.ts';
import { checkSameProvider, completeSpec, type Asked } from '../../core/tasks/follow-up.ts';
import { forkOf } from '../../core/tasks/fork.ts';
import { checkBriefSize, type Forwards } from '../../core/tasks/forwards.ts';
import { stepOf, type PartStep } from '../../core/tasks/heads.ts';
import type { Draft } from '../../core/tasks/lifecycle.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { pipelineName, type TaskRecord } from '../../store/tasks.ts';
import { briefOfAttempt } from '../landing/attempts.ts';
import type { Landings } from '../landing/landings.ts';
import { briefAgain, finishedTurnOf, threadOf } from '../messages/next-task.ts';
import type { WorktreeGuard } from '../worktrees/guard.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import type { Briefs } from './briefs.ts';
import type { Dependencies } from './dependencies.ts';
import { workIn } from './head.ts';
import { fallbackFor, materialOf, reviewerFor, sameSeat, type Material, type Seat } from './lane-seats.ts';
import { hasAttemptsLeft, nextStepOf } from './rules.ts';
import type { Lane, State } from './state.ts';
import { takenBy } from './steering.ts';

/** A lane, with everything needed to draft its next part. */
export interface Course {
  caller: Caller;
  head: TaskRecord;
  brief: string;
  state: State;
  lane: Lane;
  /** The lane's own parts, oldest first. */
  parts: TaskRecord[];
}

type Part = Seat & { brief: string };

export class Parts {
  constructor(
    private readonly settings: SettingsFile,
    private readonly forwards: Forwards,
    private readonly dispatcher: Dispatcher,
    private readonly worktrees: Worktrees,
    private readonly guard: WorktreeGuard,
    private readonly landings: Landings,
    private readonly dependencies: Dependencies,
    private readonly briefs: Briefs,
  ) {}

  async draft(course: Course): Promise<Draft> {
    const { caller, head, lane, parts } = course;
    const step = nextStepOf(lane, parts);
    if (step === 'land') return this.landing(course);
    const planned = await this.seatPart(course);
    const { spec, granted = [], ...part } = step === 'work' ? withSteers(course, planned) : planned;
    return this.dispatcher.draft(caller, {
      ...part,
      ...{ workspace_id: head.workspace_id, sent_by: head.sent_by, owner: ownerOf(head, step), outlasts: 'any' },
      spec: { ...spec, queue: true, expected_seconds: secondsLeftOf(head) },
      title: step === 'review' ? `Review: ${head.title}` : head.title,
      // The daily cost limit holds back only new work, so a pipeline that has begun is exempt.
      granted: parts.some(({ stage }) => stage !== 'admit') ? [...new Set([...granted, 'budget' as const])] : granted,
    });
  }

  private async seatPart(course: Course): Promise<Part> {
    const { briefs } = this;
    const { lane, parts } = course;
    const work = workIn(parts).at(-1);
    if (!work) return this.first(course);
    const from = parts.find(({ id }) => id === lane.move.from) ?? work;
    switch (lane.move.to) {
      case 'fix':
        return this.onThread(course, work, await briefs.toFix(from));
      case 'ask_again':
        return this.onThread(course, from, briefs.noVerdict);
      case 'resume': {
        const isBack = stepOf(from) === 'work' && from !== work;
        const brief = isBack
          ? await this.catchUpBrief(course)
          : briefAgain(from, await briefs.of(from), this.settings.current());
        return { ...(await this.onThread(course, from, brief, from.spec)), result_from: finishedTurnOf(from) };
      }
      case 'restart':
        return this.inNewThread(course, from);
      case 'hand_over': {
        const part = await this.inNewThread(course, work);
        const granted = part.granted?.filter((source) => source !== 'widen');
        return { ...part, ...fallbackFor(lane.fallbacks[0]!, part.spec, work), granted, seat_id: newId() };
      }
      default:
        return this.review(course);
    }
  }

  /**
   * The lane's first part. Its thread and its dependencies' answers were not known earlier, so they are looked up here.
   */
  private async first({ state, lane, brief }: Course): Promise<Part> {
    const { thread, answers } = state;
    const previous = await this.dependencies.lastOnThread(state);
    if (thread && !previous)
      throw new Refusal('not_found', `Task ${thread.of} left no thread to continue.`, { next: 'Omit session_id.' });
    const { spec, ...seat } =
      previous && thread ? this.seatAfter(previous, thread.asked, lane) : { ...seatOf(lane), previous };
    const forward = [...new Set([...(lane.spec.forward ?? []), ...answers])];
    checkBriefSize(Buffer.byteLength(brief) + (await this.forwards.bytesOf(forward)));
    return { ...seat, spec: { ...spec, forward }, brief };
  }

  /** The seat of the task that the pipeline has waited for, or a fork of it. */
  private seatAfter(last: TaskRecord, asked: Asked, lane: Lane): Seat {
    const { session_id = '' } = last;
    if (!lane.spec.fork_of)
      return { ...completeSpec({ ...asked, session_id }, last, last, this.settings.current()), previous: last };
    // A fallback may have taken the thread to another CLI meanwhile.
    checkSameProvider(last, lane.spec.provider);
    return { ...seatOf(lane), spec: forkOf(session_id, lane.spec, last) };
  }

  private async review({ caller, brief, state, parts }: Course): Promise<Part> {
    const works = workIn(parts);
    const { spec, cwd } = works.at(-1)!;
    const additions = state.steers.filter(takenBy(works)).map(({ text }) => text);
    const { text, tree } = await this.briefs.toReview(caller, [brief, ...additions].join('\n\n'), works);
    return { ...reviewerFor({ ...spec, cwd, ...materialOf(works[0]!.spec) }, tree), brief: text };
  }

  private async onThread(course: Course, last: TaskRecord, brief: string, material: Material = {}): Promise<Part> {
    const session_id = threadOf(last, this.settings.current()) ?? last.spec.session_id;
    return session_id === undefined
      ? this.inNewThread(course, last)
      : { ...sameSeat(last, { session_id, ...materialOf(material) }), brief };
  }

  private async inNewThread(course: Course, last: TaskRecord): Promise<Part> {
    if (stepOf(last) === 'review') return this.review(course);
    const material = materialOf(course.parts[0]!.spec);
    return { ...sameSeat(last, { session_id: undefined, ...material }), brief: await this.catchUpBrief(course) };
  }

  /** For a seat that has not seen all the work: the brief, an account of the work, and what is to be fixed. */
  private async catchUpBrief({ brief, lane, parts }: Course): Promise<string> {
    const failed = parts.find(({ id }) => id === lane.fixing?.of);
    const texts = [brief, await this.briefs.accountOf(workIn(parts)), failed && (await this.briefs.toFix(failed))];
    return texts.filter(Boolean).join('\n\n');
  }

  private async landing({ caller, head, lane, parts }: Course): Promise<Draft> {
    const work = workIn(parts).at(-1)!;
    const worktree = await this.guard.find(caller, work.id);
    // The passing review is not yet stored on the work task, so force the landing.
    // It is tied to the reviewed tree below.
    const isReviewed = lane.review?.verdict === 'pass';
    const request = { invocation_id: work.id, attempts: hasAttemptsLeft(lane) ? 2 : 1, force: isReviewed };
    const { record, warnings } = await this.worktrees.locks.run(worktree.id, () => {
      const { task_id } = this.worktrees.all.get(worktree.id) ?? worktree;
      if (task_id === work.id) return this.landings.plan(caller, worktree, request, head);
      throw new Refusal('unfinished_work', `Task ${task_id} has worked in its worktree since.`, {
        next: 'Look at that work, then land it yourself.',
      });
    });
    const { tree } = parts.findLast((part) => stepOf(part) === 'review')?.spec.reviews ?? {};
    const spec = { ...record.spec, landing: { ...record.spec.landing!, tree } };
    const own = {
      spec,
      seat_id: newId(),
      owner: ownerOf(head, 'land'),
      warnings: [...warnings, ...(isReviewed ? [] : record.warnings)],
    };
    return this.dispatcher.draftJob(caller, { ...record, ...own }, briefOfAttempt(record));
  }
}

const seatOf = ({ spec, post, defaults_applied }: Lane): Seat => ({ spec, post, defaults_applied });

/**
 * Adds to a part's brief the steers that its thread has not received.
 * A new steer needs a turn, so the result of a finished turn is not reused.
 */
function withSteers({ head, state, parts }: Course, part: Part): Part {
  const onThread = parts.filter(({ seat_id }) => part.spec.session_id && seat_id === part.previous?.seat_id);
  const isTaken = takenBy(onThread.filter(({ took_brief }) => took_brief));
  const due = state.steers.filter((steer) => !isTaken(steer) && !part.brief.includes(steer.text));
  const carried = state.steers.filter((steer) => due.includes(steer) || part.brief.includes(steer.text));
  if (carried.length === 0) return part;
  const steers = head.steers?.filter(({ request_id }) => carried.some((steer) => steer.request_id === request_id));
  return {
    ...part,
    brief: [part.brief, ...due.map(({ text }) => text)].join('\n\n'),
    steers: steers?.map((steer) => ({ ...steer, taken: true })),
    result_from: due.length > 0 ? undefined : part.result_from,
  };
}

/**
 * The pipeline's remaining expected time. A part is overdue once the pipeline is, even if that happened between parts.
 */
function secondsLeftOf({ spec: { expected_seconds }, started_at = Date.now() }: TaskRecord): number | undefined {
  return expected_seconds && Math.max(0.001, expected_seconds - (Date.now() - started_at) / 1000);
}

function ownerOf({ id }: TaskRecord, step: PartStep): TaskRecord['owner'] {
  return { kind: pipelineName, flow: id, step, part_of: id };
}
