import { LinkLost } from '../../process/remote/link-errors.ts';
import { newId } from '../../protocol/ids.ts';
import { messageOf, Refusal, writeFailed } from '../../protocol/refusal.ts';
import { saveMessage } from '../../store/messages.ts';
import type { Database } from '../../store/sqlite.ts';
import { saveTask, type TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import { maskFor } from '../../text/mask.ts';
import { learnSecrets } from '../secrets.ts';
import { titleFrom } from '../../text/title.ts';
import { logFailure } from '../log.ts';
import type { Holds } from '../seats/taken-over.ts';
import type { Workspaces } from '../workspaces.ts';
import { namesOf } from '../../features/worktrees/worktrees.ts';
import { endingOfLostLink, LiveTask, type Ending } from './live-task.ts';
import { briefId } from './messages.ts';
import { receiptOf, restartConsent, wideningConsent, type Order } from './order.ts';
import { planSeat } from '../seats/seat-plan.ts';
import { seeThrough, starting, type Standing, type WorkParts } from './see-through.ts';
import type { Tasks } from './tasks.ts';
import { checkSeatIsFree } from './thread.ts';

interface Parts extends WorkParts {
  database: Database;
  tasks: Tasks;
  workspaces: Workspaces;
  holds: Holds;
}

/** Accepts an order as a task, and sees to it that the task gets one end. */
export class Runner {
  private isClosed = false;

  constructor(private readonly parts: Parts) {}

  close(): void {
    this.isClosed = true;
  }

  /** Nothing is awaited between the checks and the reservation, so two orders cannot both pass them. */
  async submit(order: Order): Promise<LiveTask> {
    const { database, scheduler, tasks, events, workspaces, worktrees, holds } = this.parts;
    const { caller, workspace, wish, choice, brief, shownBrief = brief, resume, check } = order;
    if (this.isClosed)
      throw new Refusal('supervisor_unavailable', 'The supervisor is stopping.', { next: 'Try again in a moment.' });
    // What the CLI cannot serve is refused now, before there is a task.
    planSeat(choice, order.fields.cwd, resume);
    holds.checkThread(resume);
    checkSeatIsFree(resume, tasks.live.values());
    scheduler.checkRoom(choice.machine.name, order.mayQueue, tasks.live.size);

    const env = { ...caller.env, ...choice.env };
    learnSecrets(env);
    const mask = maskFor(env);
    const task = new LiveTask(recordOf(order, mask), resume, choice.machine, mask, database, events);
    const { id } = task.record;
    const restart = restartConsent(order);
    const consents = [...restart, ...wideningConsent(order)];
    if (restart.length > 0) task.record.held_back = true;
    task.steering.isPossible = choice.member.provider.abilities.resume;
    const startsNow = consents.length === 0 && scheduler.take(id, choice.machine.name);
    if (startsNow) task.record = { ...task.record, ...starting(task, tasks.live.values()) };
    tasks.live.set(id, task);

    const stored = database.write([
      workspaces.use(workspace, caller.kind === 'boss' ? order.title : undefined, mask),
      saveTask(task.record),
      ...saveMessage(briefId(id), brief),
      ...(order.worktree ? [worktrees.assign(order.worktree, task.record)] : []),
    ]);
    task.note({ type: 'brief', text: abridged(mask(abridged(shownBrief, 20_000)), 4000) });
    const standing = {
      caller,
      wish: { ...wish, provider: task.record.provider, isHurried: false },
      consents,
      check,
      isProvisional: choice.isProvisional,
      choice: startsNow && !choice.isProvisional ? choice : undefined,
    };
    task.ended = this.live(task, stored, standing);
    await stored.catch((error: unknown) => {
      throw writeFailed('The task could not be stored, so it was not started', error);
    });
    return task;
  }

  private async live(task: LiveTask, stored: Promise<void>, standing: Standing): Promise<TaskRecord> {
    const { scheduler, tasks, prompts, events } = this.parts;
    try {
      await stored;
      events.emit('task', task.record);
      const ending = await seeThrough(task, standing, this.parts).catch(failureOf);
      task.steering.isClosed = true;
      prompts.closeAllOf(task);
      return await tasks.end(task, ending);
    } catch {
      // It was never stored, and `submit` says so.
      return task.record;
    } finally {
      tasks.live.delete(task.record.id);
      scheduler.leave(task.record.id);
    }
  }
}

function recordOf(
  { choice, fields, workspace, wish, title, brief, worktree }: Order,
  mask: (text: string) => string,
): TaskRecord {
  const applied = [...(fields.defaults_applied ?? []), ...choice.terms.applied];
  return {
    id: newId(),
    workspace_id: workspace.id,
    title: titleFrom(title?.trim() || brief, mask),
    post: wish.post,
    status: 'queued',
    created_at: Date.now(),
    unread: false,
    ...receiptOf(choice),
    ...fields,
    warnings: [fields.warnings ?? [], choice.readOnlyGap ?? []].flat(),
    worktree: worktree && namesOf(worktree),
    defaults_applied: applied.length > 0 ? applied : undefined,
  };
}

function failureOf(error: unknown): Ending {
  if (error instanceof LinkLost) return endingOfLostLink(error);
  if (!(error instanceof Refusal)) {
    logFailure(error);
    return { status: 'failed', error: { code: 'internal_error', message: messageOf(error) } };
  }
  return {
    status: 'failed',
    error: { code: 'launch_error', message: `${error.message}\n${error.next}` },
    replacement: error.replacement,
  };
}
