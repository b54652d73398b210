// A task's life, in order: it is stored, passes through admit, prepare, turn and check, and ends.
// Each stage first commits the result of the stage before, so the store shows how far the task got.
import { setTimeout as delay } from 'node:timers/promises';
import { Snapshots, type Snapshot } from '../../git/snapshot.ts';
import type { Environment } from '../../process/machine.ts';
import { LinkLost } from '../../process/remote/link-errors.ts';
import { restartSource } from '../../protocol/prompt.ts';
import { Refusal, writeFailed } from '../../protocol/refusal.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database, Writes } from '../../store/sqlite.ts';
import { unfinishedTasks, type TaskRecord } from '../../store/tasks.ts';
import { lastBatches } from '../../store/transcripts.ts';
import { abridged } from '../../text/bytes.ts';
import { maskedExcerpt, maskFor } from '../../text/mask.ts';
import { someOf } from '../../text/some-of.ts';
import { hostOf, isPerson } from '../caller.ts';
import { logFailure } from '../log.ts';
import type { Machines } from '../machines.ts';
import type { Scope } from '../policy/scope.ts';
import type { Cooldowns } from '../roster/cooldowns.ts';
import type { Choice, Roster } from '../roster/roster.ts';
import { checkFolder } from '../seats/seat-plan.ts';
import type { TakenOver } from '../seats/taken-over.ts';
import * as files from './changed-files.ts';
import type { Checks } from './checks.ts';
import { completionWarnings, parseClosingLines } from './closing-lines.ts';
import { connectFor } from './connect-for.ts';
import { askToRestart, askToWiden } from './consents.ts';
import type { DailyBudget } from './daily-budget.ts';
import { endingOfDenial, endingOfError, endingOfStop, endingOfTurn, obstacleOf, type Ending } from './endings.ts';
import type { Events } from './events.ts';
import { LiveTask } from './live-task.ts';
import { answerId, type Messages } from './messages.ts';
import type { OpenThreads } from './open-threads.ts';
import { failedCheckWarning } from './outcome.ts';
import type { Prompts } from './prompts.ts';
import { fieldsOfChoice, rosterRequestOf } from './roster-fields.ts';
import type { Scheduler } from './scheduler.ts';
import type { Tasks } from './tasks.ts';
import { mayWiden, tierOf } from './tier-now.ts';
import type { Turns } from './turns.ts';
import type { WorkFolders } from './work-folders.ts';

/** A follow-up waits this long before it refreshes its seat's checkout, because spawning git blocks the supervisor. */
const checkoutDelayMs = 300;

/** A task that has passed every check, and is not yet stored. */
export interface Draft extends Pick<LiveTask, 'record' | 'caller' | 'machine' | 'mask'> {
  shownBrief: string;
  writes(): Writes;
}

/** What a task with no seat runs in place of the stages. The task occupies the thread in its spec, but no slot. */
export interface Job {
  name: string;
  run(task: LiveTask): Promise<Ending>;
  /** Returns the ending for a task that a crash left unfinished. */
  recover(task: LiveTask): Promise<Ending>;
}

export class Lifecycle {
  isClosed = false;
  private readonly jobs = new Map<string, Job>();
  private readonly snapshots = new Snapshots();

  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly machines: Machines,
    private readonly roster: Roster,
    private readonly cooldowns: Cooldowns,
    private readonly takenOver: TakenOver,
    private readonly scheduler: Scheduler,
    private readonly folders: WorkFolders,
    private readonly messages: Messages,
    private readonly tasks: Tasks,
    private readonly prompts: Prompts,
    private readonly openThreads: OpenThreads,
    private readonly turns: Turns,
    private readonly checks: Checks,
    private readonly budget: DailyBudget,
    private readonly events: Events,
  ) {}

  /** Call it for every job before `recover`. */
  define(job: Job): void {
    this.jobs.set(job.name, job);
  }

  checkMayBegin({ spec, machine }: TaskRecord): void {
    const { takenOver, scheduler, tasks } = this;
    if (this.isClosed)
      throw new Refusal('supervisor_unavailable', 'The supervisor is stopping.', { next: 'Try again in a moment.' });
    takenOver.checkThread(spec.session_id);
    scheduler.checkRoom(machine, spec.queue ?? false, tasks.liveRecords);
  }

  /** Stores new tasks in one transaction with `others`, and runs them. Settles once each runs, waits or ends. */
  async begin(drafts: Draft[], others: Writes = { statements: [] }, what = 'The task'): Promise<void> {
    const { database, tasks, events } = this;
    const all = [others, ...drafts.map((draft) => draft.writes())];
    const stored = database.write(all.flatMap(({ statements }) => statements)).then(
      () => Promise.all(all.map(({ onStored }) => onStored?.())),
      (error: unknown) => {
        for (const { record } of drafts) tasks.live.delete(record.id);
        throw writeFailed(`${what} could not be stored${drafts[0] ? ', so nothing was started' : ''}`, error);
      },
    );
    const underWay = drafts.map(({ record, caller, machine, mask, shownBrief }) => {
      const task = new LiveTask(record, caller, machine, mask, database, events);
      task.shownBrief = maskedExcerpt(shownBrief, mask);
      tasks.live.set(record.id, task);
      task.ended = stored.then(
        () => this.runToEnd(task),
        () => record,
      );
      if (this.isClosed) task.stopper.abort({ status: 'interrupted' });
      return Promise.race([task.runningOrWaiting, task.ended]);
    });
    await Promise.all([stored, ...underWay]);
  }

  private async runToEnd(task: LiveTask): Promise<TaskRecord> {
    this.events.emit('task', task.record);
    task.note({ type: 'brief', text: task.shownBrief });
    const ending = await this.runStages(task).catch((error: unknown) =>
      task.stop ? endingOfStop(task.stop, task.record) : endingOfError(error, task.record),
    );
    return this.end(task, ending);
  }

  /** Skips stages with nothing to do. Stopping the task makes the current stage throw. */
  private async runStages(task: LiveTask): Promise<Ending> {
    const job = this.jobs.get(task.record.job ?? '');
    if (job) return this.waitForThread(task).then(() => job.run(task));
    const choice = await this.admit(task);
    if ('status' in choice) return choice;
    const { spec, worktree, result_from } = task.record;

    if (worktree ?? spec.worktree) {
      await task.commit({ stage: 'prepare' });
      await this.folders.prepare(task, choice.env, (command, cwd) =>
        this.checks.runSetUp(task, command, { ...choice, cwd }),
      );
    }
    await checkFolder(task.record.cwd, task.machine);
    const refusal = result_from ? undefined : await this.openThreads.guard(task, choice);
    task.stopper.signal.throwIfAborted();
    if (refusal) return refusal;
    void this.noteCheckout(task).catch(logFailure);

    await task.commit({ stage: 'turn' });
    const failure = result_from ? await this.takeResult(task, result_from) : await this.turn(task, choice);
    task.steering.isClosed = true;
    if (failure) return failure;
    // With a schema, only a valid answer gets this far.
    if (spec.output_schema) task.set({ has_data: true });

    if (spec.check !== undefined) {
      await task.commitAnswer({ stage: 'check' });
      await this.check(task, choice);
    }
    return { status: 'succeeded' };
  }

  /** Waits for everything the task needs, then checks the roster again. Returns an ending if the person denies it. */
  private async admit(task: LiveTask): Promise<Choice | Ending> {
    const { settings, machines, roster, tasks, prompts, checks } = this;
    const { caller, record } = task;
    const request = rosterRequestOf(record);

    await this.waitForThread(task);
    if (task.record.follows_cancelled !== undefined) {
      const ask = askToRestart(task.record, abridged(task.shownBrief, 2000));
      const answer = await task.waitFor('consent', prompts.askForConsent(task, restartSource, ask));
      if (answer?.decision !== 'allow') return endingOfDenial(answer);
      task.saveSoon({ follows_cancelled: undefined });
    }
    const terms = roster.termsNow(request, caller, settings.current());
    if (terms?.widensFrom && !isPerson(caller)) {
      const answer = await task.waitFor('consent', prompts.askForConsent(task, 'widen', askToWiden(record, terms)));
      if (answer?.decision !== 'allow') return endingOfDenial(answer);
    }

    // The person can answer about the check while the task is still in line.
    const asked = task.machine.isConnected && checks.askAhead(task).catch(logFailure);
    const denial = await this.budget.admit(task, () => this.takeSlot(task));
    if (denial) return denial;
    task.addWarnings(files.sharedFolderWarnings(task.record, tasks.liveRecords));
    task.set({ status: 'running', started_at: Date.now() });
    task.machine = machines.named(record.machine);
    await connectFor(task);

    const [choice] = await Promise.all([
      roster.choose(request, caller, settings.current()).catch((error: unknown) => {
        const cooldown = this.cooldowns.binding(record, caller);
        if (cooldown) task.set({ obstacle: obstacleOf(cooldown) });
        throw error;
      }),
      asked || checks.askAhead(task),
    ]);
    if (choice.terms.widensFrom && !mayWiden(task))
      throw new Refusal('user_approval_required', 'The tier in the settings was narrowed while the task waited.', {
        next: 'Start the task again.',
      });
    task.machine = choice.machine;
    task.mask = maskFor({ ...caller.env, ...choice.env });
    task.set(fieldsOfChoice(choice));
    if (choice.readOnlyGap) task.warn(choice.readOnlyGap);
    return choice;
  }

  private async waitForThread(task: LiveTask): Promise<void> {
    const { session_id } = task.record.spec;
    for (let first; (first = this.tasks.firstInLine(task.record)) && first !== task;) {
      const { cancelled_by, title, job } = await task.waitFor('seat', first.ended);
      if (cancelled_by === 'user' && !job && !isPerson(task.caller)) task.saveSoon({ follows_cancelled: title });
    }
    this.takenOver.checkThread(session_id);
  }

  /** Sends the brief, and records the changed files. Returns an ending unless the turns succeeded. */
  private async turn(task: LiveTask, choice: Choice): Promise<Ending | undefined> {
    const { settings, roster, cooldowns, tasks, turns } = this;
    const { caller, machine, record } = task;
    let snapshot: Snapshot | undefined;
    const takeSnapshot = async (): Promise<void> => {
      snapshot = await this.snapshots.take(machine, record.cwd, choice.env, task.stopper.signal).catch((error) => {
        // The seat cannot write before the snapshot is taken, so a task that is stopped now has changed no files.
        if (task.stop) task.set({ files_changed: [] });
        else files.warnOfGit(task, error);
        return undefined;
      });
      if (!snapshot) return;
      files.noteOverlaps(task, snapshot.root, tasks.live.values());
      // Another machine removes its snapshots when the link ends.
      if (record.machine === undefined) task.saveSoon({ baseline: snapshot.baseline });
    };
    const tierNow = (): Scope['tier'] => tierOf(task, roster, settings.current());
    const { end, lost, hasDied, isMountPoint } = await turns.run(task, choice, tierNow, takeSnapshot);

    const succeeded = end.status === 'succeeded';
    if (succeeded && task.deniedTools.length > 0)
      task.addWarnings([`Tool calls were denied (${someOf(task.deniedTools)}), so the work may be incomplete.`]);
    // Store the answer now, because git can take seconds and a crash must not lose the answer. If this write fails, the
    // next write reports the failure.
    const [changed] = await Promise.all([
      snapshot?.changedFiles(task.ended).catch((error) => files.warnOfGit(task, error)),
      succeeded && task.commitAnswer({ stage: 'check' }).catch(logFailure),
    ]);
    if (changed) task.set({ files_changed: changed.filter((path) => !isMountPoint(`${snapshot?.root}/${path}`)) });
    task.addWarnings(files.authorshipWarnings(task));

    const target = { provider: record.provider, machine: record.machine, model: choice.terms.model };
    if (succeeded) return void cooldowns.noteSuccess(target, caller, record.started_at ?? 0);
    if (end.status === 'cancelled') task.stopper.signal.throwIfAborted();
    if (lost instanceof LinkLost) throw lost;
    const masked = 'message' in end ? { ...end, message: task.mask(end.message) } : end;
    const ending = endingOfTurn(
      masked,
      choice.member.provider,
      hostOf(caller),
      (record.spec.session_id ?? record.spec.fork_of) !== undefined,
    );
    if (hasDied) task.set({ obstacle: { cause: 'exit' } });
    if (masked.status !== 'blocked') return ending;
    task.set({ obstacle: obstacleOf((await cooldowns.noteBlock(target, caller, masked)) ?? masked) });
    const replacement = await roster.replacementFor(
      rosterRequestOf(record),
      caller,
      settings.current(),
      record.provider,
    );
    return { ...ending, replacement };
  }

  /** Replaces the turn with the result of an earlier task, which finished its turn but was cut short afterwards. */
  private async takeResult(task: LiveTask, from: string): Promise<undefined> {
    const { files_changed, warnings } = await this.tasks.find(from);
    const { output } = await this.messages.page(answerId(from));
    task.answer.replace(output);
    task.set({ files_changed, warnings: [...new Set([...warnings, ...task.record.warnings])] });
    task.note({ type: 'notice', text: `The seat finished this work in task ${from}, so it is not done again.` });
    task.note({ type: 'text', text: output });
  }

  /** A failed check leaves the status as `succeeded`. Only the outcome shows the failure. */
  private async check(task: LiveTask, choice: Choice): Promise<void> {
    const denial = await this.checks.consent(task, async (answer) => {
      // A task gives up its slot while it waits for the person.
      this.scheduler.leave(task.record.id);
      if ((await task.waitFor('consent', answer))?.decision === 'allow') await this.takeSlot(task);
    });
    if (denial) return task.addWarnings([denial]);
    // The link may have closed while the person was away.
    await connectFor(task);
    const { exit_code } = await this.checks.run(task, { ...choice, cwd: task.record.cwd });
    if (exit_code !== 0) task.addWarnings([`${failedCheckWarning} ${exit_code}.`]);
  }

  /** Commits the end, the answer and the inbox notice in one transaction, before the `ended` event is emitted. */
  private async end(task: LiveTask, ending: Ending): Promise<TaskRecord> {
    const { tasks, prompts, scheduler, events } = this;
    task.steering.isClosed = true;
    prompts.closeAllOf(task);
    task.isEnding = true;
    const { stage, output_bytes, warnings } = task.record;
    const succeeded = ending.status === 'succeeded';
    const answer = task.answer.whole();
    const isAnswerNew = stage === 'turn' && (succeeded || answer !== '');
    const completion = succeeded && !task.record.job ? parseClosingLines(answer) : undefined;
    const untaken = task.steering.pending ? ['The task ended before its seat took the last message from steer.'] : [];
    const isCrash = ending.status === 'interrupted' && !(task.stop?.status === 'interrupted' && task.stop.isAsked);
    const record = files.explainMissingFiles({
      ...task.record,
      ...ending,
      ...(isCrash && { obstacle: { cause: 'crash' } }),
      stage: succeeded ? 'done' : stage,
      waiting: undefined,
      baseline: undefined,
      ended_at: Date.now(),
      unread: true,
      output_bytes: isAnswerNew ? Buffer.byteLength(answer) : output_bytes,
      completion,
      warnings: [...warnings, ...(completion ? completionWarnings(completion) : []), ...untaken],
    });
    task.record = await tasks.storeEnd(task, record, isAnswerNew ? answer : undefined);
    tasks.live.delete(record.id);
    scheduler.leave(record.id);
    events.emit('task', task.record);
    events.emit('ended', task.record);
    return task.record;
  }

  /** After a crash, ends each unfinished task at its stored stage. Its environment is gone, so it cannot resume. */
  async recover(env: Environment): Promise<void> {
    const { database, machines, events } = this;
    const caller = { kind: 'script', nested: false, env } as const;
    const leftovers = (await unfinishedTasks(database)).map(
      (record) => new LiveTask(record, caller, machines.local, maskFor(env), database, events),
    );
    await Promise.all(leftovers.map(files.noteFilesAfterCrash));
    for (const task of leftovers) {
      task.transcript.continueAt((await lastBatches(database, task.record.id, 1))[0]?.nextSeq ?? 0);
      const ending = await this.jobs.get(task.record.job ?? '')?.recover(task);
      await this.end(task, ending ?? endingOfStop({ status: 'interrupted' }, task.record));
    }
  }

  private async takeSlot(task: LiveTask): Promise<void> {
    const { scheduler } = this;
    const { id, machine } = task.record;
    if (!scheduler.take(id, machine)) await task.waitFor('slot', scheduler.whenTaken(id));
  }

  /** Only the list of seats shows a task's checkout, so nothing waits for this. */
  private async noteCheckout(task: LiveTask): Promise<void> {
    const { id, checkout: known } = task.record;
    if (known) await delay(checkoutDelayMs, undefined, { ref: false });
    const checkout = await this.folders.checkoutOf(task);
    if (checkout && (checkout.repository !== known?.repository || checkout.branch !== known.branch))
      await this.tasks.amend(id, { checkout });
  }
}
