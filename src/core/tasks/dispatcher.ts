import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { saveMessage } from '../../store/messages.ts';
import type { Database, Writes } from '../../store/sqlite.ts';
import { lastTaskOn, pipelineName, saveTask, type Spec, type TaskRecord } from '../../store/tasks.ts';
import { maskFor } from '../../text/mask.ts';
import { titleFrom } from '../../text/title.ts';
import { isPerson, type Caller } from '../caller.ts';
import { InFlight } from '../in-flight.ts';
import { mayAsk, type Machines } from '../machines.ts';
import type { Roster, RosterRequest } from '../roster/roster.ts';
import { planSeat } from '../seats/seat-plan.ts';
import { learnSecrets } from '../secrets.ts';
import { checkSchema } from '../typed-answers/validator.ts';
import type { Workspaces } from '../workspaces.ts';
import { whereToAnswer } from './connect-for.ts';
import { completeSpec, fullSessionId } from './follow-up.ts';
import { busyParentWarning, forkOf } from './fork.ts';
import type { Forwards } from './forwards.ts';
import { readImages, saveImages, type NewImage } from './images.ts';
import type { Draft, Lifecycle } from './lifecycle.ts';
import { briefId } from './messages.ts';
import type { OpenThreads } from './open-threads.ts';
import { fieldsOfChoice, rosterRequestOf } from './roster-fields.ts';
import { withStoredFolder } from './stored-folder.ts';
import type { Tasks } from './tasks.ts';
import type { WorkFolders } from './work-folders.ts';

/** Continue repeats a stored spec, whose images are stored already. */
export type Request = Params<'start'> & Pick<Spec, 'attached'>;

/** A complete request for a task. Any `TaskRecord` fields are copied into the task's record. */
export interface NewTask extends Partial<TaskRecord> {
  spec: Spec;
  workspace_id: string;
  brief: string;
  /** What a pane shows in place of the brief. */
  shownBrief?: string;
  /** The images in `spec.attached` that still have to be stored. */
  images?: NewImage[];
  /** The last task on its seat. */
  previous?: TaskRecord;
  /** Do not wait for another machine now. The checks on that machine run when the task is admitted. */
  isHurried?: boolean;
  outlasts?: RosterRequest['outlasts'];
}

/** Turns requests into drafts of tasks. It refuses what cannot work, and a refusal leaves nothing behind. */
export class Dispatcher {
  private readonly starting = new InFlight<TaskRecord>();

  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly workspaces: Workspaces,
    private readonly machines: Machines,
    private readonly roster: Roster,
    private readonly folders: WorkFolders,
    private readonly forwards: Forwards,
    private readonly tasks: Tasks,
    private readonly openThreads: OpenThreads,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** `start_agent`. The same request, sent again after a reconnect, gets the same task. */
  start(caller: Caller, request: Params<'start'>): Promise<TaskRecord> {
    const { workspaces, tasks, lifecycle } = this;
    return this.starting.once(request.request_id, async () => {
      const earlier = await tasks.byRequest(request.request_id);
      if (earlier) return earlier;
      for (;;) {
        const own = await workspaces.of(caller);
        const draft = await this.draft(caller, await this.complete(caller, request));
        // Start over if a handover gave the caller another workspace meanwhile.
        if ((await workspaces.of(caller)) !== own) continue;
        // Nothing is awaited between these checks and `begin`, so two requests cannot both pass them.
        tasks.checkThreadIsFree(draft.record.spec.session_id);
        tasks.checkThreadIsFree(tasks.headHolding(draft.record.seat_id)?.session_id);
        lifecycle.checkMayBegin(draft.record);
        await lifecycle.begin([draft]);
        return tasks.find(draft.record.id);
      }
    });
  }

  /** Checks the caller's rights, and fills in omitted arguments. `after` is the last task of the seat to use or fork. */
  async complete(
    caller: Caller,
    { prompt: brief, title, request_id, warnings: given = [], fork, images: paths = [], ...asked }: Request,
    after?: TaskRecord,
  ): Promise<NewTask> {
    const { database, workspaces, machines, forwards, tasks } = this;
    const settings = this.settings.strict();
    const own = await workspaces.of(caller);
    const { id: named } = await workspaces.find(asked.conversation_id ?? own.id);
    await workspaces.checkMayActOn(caller, { id: `Conversation ${named}`, workspace_id: named });
    const forwarded = await forwards.check(caller, brief, asked.forward);

    if (fork && asked.session_id === undefined && !after) {
      throw new Refusal('invalid_argument', 'fork copies a thread, and this request names none.', {
        next: 'Add session_id, or leave fork out.',
      });
    }
    const warnings = [...given, ...(asked.output_schema ? await checkSchema(asked.output_schema) : [])];

    const session_id = asked.session_id && (await fullSessionId(asked.session_id, database, tasks));
    const previous = after ?? (session_id === undefined ? undefined : await lastTaskOn(database, session_id));
    const isOthers = previous !== undefined && previous.workspace_id !== own.id;
    // A boss that continues another workspace's thread must give the provider and cwd itself.
    const source = isOthers && caller.kind === 'boss' ? await lastTaskOn(database, session_id ?? '', own.id) : previous;
    const forward = asked.forward && forwarded.map(({ messageId }) => messageId);
    const completed = completeSpec({ ...asked, session_id, forward, author: caller.kind }, previous, source, settings);

    // If the link asks a question, the task is accepted unchecked, so that there is a pane to answer in.
    const { machine } = completed.spec;
    if (await machines.named(machine).connect(caller.env))
      warnings.push(`The link to ${machine} needs the person to open it. ${whereToAnswer}`);
    const images = await readImages(paths, [machines.local, machines.named(machine)], caller.env);
    if (images.length > 0) completed.spec.attached = images.map(({ stored }) => stored);
    const task = { ...completed, brief, title, request_id, warnings, images };
    if (fork) {
      if (!after && tasks.holderOf(session_id)) warnings.push(busyParentWarning);
      return { ...task, workspace_id: own.id, spec: forkOf(session_id ?? '', task.spec, previous) };
    }
    // A task that the person adds to a boss's seat goes into that boss's workspace, so that the boss is notified.
    const origin =
      isOthers && caller.kind !== 'boss'
        ? { workspace_id: previous.workspace_id, sent_by: caller.kind }
        : { workspace_id: own.id };
    return { ...task, ...origin, previous };
  }

  /** Chooses from the roster and plans the folder. Nothing is stored or reserved until `begin`. */
  async draft(caller: Caller, task: NewTask): Promise<Draft> {
    const { brief, shownBrief = brief, images = [], previous, isHurried, outlasts, ...given } = task;
    const { spec, id = newId(), title } = given;
    const machine = this.machines.named(spec.machine);
    const [workspace, choice, { assign, ...place }] = await Promise.all([
      this.workspaces.find(given.workspace_id),
      this.roster.choose({ ...rosterRequestOf(given), isHurried, outlasts }, caller, this.settings.current()),
      this.folders.place(spec, previous, mayAsk(machine, isHurried) ? machine : undefined, caller.env),
    ]);
    // Called only to refuse a request that the CLI does not support.
    planSeat(choice, place.cwd, spec);
    if (spec.session_id && !previous && !isHurried)
      await this.openThreads.checkAdoption(spec.session_id, choice, place.cwd);
    const respelled = await withStoredFolder(spec, place.cwd, choice);
    const env = { ...caller.env, ...choice.env };
    learnSecrets(env);
    const mask = maskFor(env);

    const applied = [...(given.defaults_applied ?? []), ...choice.terms.applied];
    // After the person cancels a task, a boss (or its script) needs the person's consent to use that seat again.
    const wasCancelled = previous?.cancelled_by === 'user' || previous?.follows_cancelled !== undefined;
    const record: TaskRecord = {
      request_id: id,
      seat_id: previous?.seat_id ?? newId(),
      session_id: previous && spec.session_id,
      role: spec.role,
      ...given,
      ...fieldsOfChoice(choice),
      ...place,
      ...respelled,
      id,
      title: titleFrom(title?.trim() || brief, mask),
      status: 'queued',
      stage: 'admit',
      follows_cancelled: wasCancelled && !isPerson(caller) && workspace.owner !== 'user' ? previous.title : undefined,
      checkout: previous?.cwd === place.cwd ? previous.checkout : undefined,
      defaults_applied: applied.length > 0 ? applied : undefined,
      warnings: [place.warnings, given.warnings ?? [], choice.readOnlyGap ?? []].flat(),
      created_at: Date.now(),
      unread: false,
    };
    this.lifecycle.checkMayBegin(record);
    const writes = (): Writes => {
      const { statements = [], onStored } = assign?.(record) ?? {};
      const isBossTitle = caller.kind === 'boss' && record.owner?.kind !== pipelineName;
      const used = this.workspaces.use(workspace, isBossTitle ? title : undefined, mask);
      const texts = [...saveMessage(briefId(id), brief, id), ...saveImages(images, id)];
      return { statements: [used, saveTask(record), ...texts, ...statements], onStored };
    };
    return { record, caller, machine, mask, shownBrief, writes };
  }

  /** Drafts a task that has no seat. It needs nothing from the roster, and the caller supplies the whole record. */
  draftJob(caller: Caller, record: TaskRecord, brief: string): Draft {
    const { id, machine } = record;
    learnSecrets(caller.env);
    const writes = (): Writes => ({ statements: [saveTask(record), ...saveMessage(briefId(id), brief, id)] });
    const mask = maskFor(caller.env);
    return { record, caller, machine: this.machines.named(machine), mask, shownBrief: brief, writes };
  }
}
