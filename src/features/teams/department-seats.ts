// A department's seat is an ordinary seat, whose session id is in the team's table.
import { hostOf, type Caller } from '../../core/caller.ts';
import { memberNamed } from '../../core/roster/members.ts';
import type { Roster, RosterRequest } from '../../core/roster/roster.ts';
import type { Dispatcher } from '../../core/tasks/dispatcher.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { wordSchema } from '../../protocol/arguments.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database } from '../../store/sqlite.ts';
import { lastTaskOn, tasksOnThread, type TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import type { Translate } from '../../text/words.ts';
import type { Change } from './change.ts';
import type { Span } from './files/handoff.ts';
import type { Department } from './files/team-folder.ts';

interface DepartmentTask {
  department: Department;
  /** Absent for an errand, which only reads and whose answer goes to the lead's inbox. */
  node?: string;
  title: string;
  /** Builds the brief. `isNew` says whether the thread is new. */
  text: (isNew: boolean) => string;
  /** Set for a blind review, which is read-only and starts a new thread. A repeated review resumes `session_id`. */
  blind?: { session_id?: string };
  /** The thread of a replaced seat. If set, the task must run on that thread, and never starts a new one. */
  former?: string;
}

export const threadOf = ({ record }: Change, { id, sessionId }: Department): string | undefined =>
  record.unwritten[id] ?? sessionId;

export class DepartmentSeats {
  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly roster: Roster,
    private readonly tasks: Tasks,
    private readonly dispatcher: Dispatcher,
  ) {}

  /** The busy seat that `next` must wait for: its own, or any department's seat with a write task. */
  async busySeat(change: Change, next: Department): Promise<string | undefined> {
    const departments = await (await change.files()).folder.departments();
    return departments.flatMap((each) => {
      const { record } = this.tasks.liveOnThread(threadOf(change, each)) ?? {};
      return record && (each.id === next.id || record.access === 'write') ? record.seat_id : [];
    })[0];
  }

  /** `isKnown` is true if seatmux has run a task on the thread. `lastWork` is when its last write task ran. */
  async historyOf(thread: string | undefined): Promise<{ isKnown: boolean; lastWork?: Span }> {
    const tasks = thread === undefined ? [] : await tasksOnThread(this.database, thread);
    const work = tasks.findLast(({ access }) => access === 'write');
    return { isKnown: tasks.length > 0, lastWork: work && { from: work.created_at, to: work.ended_at ?? Infinity } };
  }

  /** Adds a task to the change, and returns the task's id. */
  async start(
    change: Change,
    caller: Caller,
    { department, node, title, text, blind, former }: DepartmentTask,
  ): Promise<string> {
    const { id: flow, root: cwd, workspace_id } = change.record;
    const { t } = (await change.files()).words;
    const known = former ?? (blind ? blind.session_id : threadOf(change, department));
    const last = known === undefined ? undefined : await lastTaskOn(this.database, known);
    const provider =
      (former && last?.provider) ?? department.provider ?? last?.provider ?? (await this.anyProvider(caller));
    const { id, abilities } = memberNamed(this.settings.strict(), provider).provider;
    // A thread cannot move to another CLI, so a new thread is started. It picks up from the handoff file.
    const session_id = !former && (!abilities.resume || (last && last.provider !== id)) ? undefined : known;
    const model = former && last ? last.options.model : department.model;
    // An unknown id may belong to a thread that the person opened in this CLI. Only a try can tell, so warn and go on.
    const doubt =
      session_id === undefined || last || former ? undefined : adviceOn(session_id, department.id, id, false, t);
    if (session_id !== undefined && !wordSchema.safeParse(session_id).success)
      throw new Refusal('invalid_argument', adviceOn(session_id, department.id, id, false, t), {
        next: `Propose change "replace" for ${department.id}, to give it a new seat.`,
      });
    const draft = await this.dispatcher.draft(caller, {
      spec: {
        author: caller.kind,
        provider,
        cwd,
        session_id,
        role: blind ? 'blind review' : department.id,
        access: node && !blind ? 'write' : 'read',
        reviews: blind && {},
        provider_options: typeof model === 'string' ? { model } : {},
        may_be_host: true,
        queue: true,
      },
      owner: { kind: 'team', flow, step: node ?? `errand of ${department.id}`, tells_inbox: !node },
      workspace_id,
      title,
      warnings: doubt ? [doubt] : undefined,
      brief: text(session_id === undefined),
      previous: session_id === undefined ? undefined : last,
    });
    change.start.push(draft);
    return draft.record.id;
  }

  /** For a department with no provider: the lead's own CLI, or else the first that can work. */
  private async anyProvider(caller: Caller): Promise<string> {
    const settings = this.settings.current();
    const request: RosterRequest = { mode: 'task', mayBeHost: true, provider: hostOf(caller), options: {} };
    if (request.provider && !(await this.roster.obstacleTo(request, caller, settings))) return request.provider;
    const provider = (await this.roster.replacementFor(request, caller, settings))?.provider;
    if (provider) return provider;
    throw new Refusal('provider_not_installed', 'No agent CLI can work now.', { next: '`seatmux doctor` says why.' });
  }
}

/** If a task could not resume its department's thread, notifies the lead and names the fix. */
export async function noticeLostThread(change: Change, task: TaskRecord): Promise<void> {
  const { error, spec, role, owner, provider } = task;
  if (error?.code !== 'launch_error' || spec.session_id === undefined) return;
  const { folder, words } = await change.files();
  const department = (await folder.departments()).find(({ id }) => id === role);
  if (!department || threadOf(change, department) !== spec.session_id) return;
  // A task that failed to launch has a `session_id` only if seatmux has used that thread before.
  const text = adviceOn(spec.session_id, department.id, provider, task.session_id !== undefined, words.t);
  const node = owner && change.has(owner.step) ? change.node(owner.step) : undefined;
  if (node) node.cause ??= text;
  change.tell({
    kind: 'notice',
    node,
    department: department.id,
    text,
    next: `Have the person run that command, or propose change "replace" for ${department.id}. Then ${node ? 'dispatch' : 'ask'} it again.`,
  });
}

function adviceOn(thread: string, department: string, provider: string, isKnown: boolean, t: Translate): string {
  const facts = { session: JSON.stringify(abridged(thread, 100)), department, provider };
  const cause = isKnown
    ? 'The session {session} of {department} could not be continued.'
    : "seatmux did not open the session {session} of {department}, which may be another tool's.";
  const next = 'If {provider} cannot continue it, `seatmux team replace {department}` gives the department a new seat.';
  return `${t(cause, facts)} ${t(next, facts)}`;
}
