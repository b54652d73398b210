// A department's seat is an ordinary seat, whose session id is in the team's table.
import { hostOf, type Caller } from '../../core/caller.ts';
import { memberNamed } from '../../core/roster/members.ts';
import type { Roster, RosterRequest } from '../../core/roster/roster.ts';
import type { Dispatcher } from '../../core/tasks/dispatcher.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database } from '../../store/sqlite.ts';
import { lastTaskOn } from '../../store/tasks.ts';
import type { Change } from './change.ts';
import type { Department } from './files/team-folder.ts';

interface DepartmentTask {
  department: Department;
  /** Absent for an errand, which only reads and whose answer goes to the lead's inbox. */
  node?: string;
  title: string;
  /** Builds the brief. `isNew` says whether the thread is new. */
  text: (isNew: boolean) => string;
  /** A blind review only reads, and on a new thread. It resumes `session_id` if it is asked again. */
  blind?: { session_id?: string };
}

const threadOf = ({ record }: Change, { id, sessionId }: Department): string | undefined =>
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

  /** Adds a task to the change, and gives its id. */
  async start(
    change: Change,
    caller: Caller,
    { department, node, title, text, blind }: DepartmentTask,
  ): Promise<string> {
    const { id: flow, root: cwd, workspace_id } = change.record;
    const known = blind ? blind.session_id : threadOf(change, department);
    const last = known === undefined ? undefined : await lastTaskOn(this.database, known);
    const provider = department.provider ?? last?.provider ?? (await this.anyProvider(caller));
    const { id, abilities } = memberNamed(this.settings.strict(), provider).provider;
    // A thread cannot move to another CLI. The new one starts from the handoff file.
    const session_id = !abilities.resume || (last && last.provider !== id) ? undefined : known;
    const draft = await this.dispatcher.draft(caller, {
      spec: {
        author: caller.kind,
        provider,
        cwd,
        session_id,
        role: blind ? 'blind review' : department.id,
        access: node && !blind ? 'write' : 'read',
        reviews: blind && {},
        provider_options: department.model ? { model: department.model } : {},
        may_be_host: true,
        queue: true,
      },
      owner: { kind: 'team', flow, step: node ?? `errand of ${department.id}`, tells_inbox: !node },
      workspace_id,
      title,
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
