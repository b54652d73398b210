// A department's seat is an ordinary seat, whose session id is in the team's table.
import { hostOf, type Caller } from '../../core/caller.ts';
import { memberNamed } from '../../core/roster/members.ts';
import type { Roster, RosterRequest } from '../../core/roster/roster.ts';
import { newFence } from '../../core/tasks/brief.ts';
import type { Dispatcher } from '../../core/tasks/dispatcher.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database } from '../../store/sqlite.ts';
import { lastTaskOn } from '../../store/tasks.ts';
import type { Assignment, NodeRecord } from '../../store/teams.ts';
import type { Translate } from '../../text/words.ts';
import type { Change } from './change.ts';
import type { Department, TeamFolder } from './files/team-folder.ts';

interface DepartmentTask {
  department: Department;
  /** Absent for an errand, which only reads and whose answer goes to the lead's inbox. */
  node?: string;
  title: string;
  /** Builds the brief. `isNew` says whether the thread is new. */
  text: (isNew: boolean) => string;
  /** The task only reads, on a new thread. */
  isBlind?: boolean;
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
    { department, node, title, text, isBlind }: DepartmentTask,
  ): Promise<string> {
    const { id: flow, root: cwd, workspace_id } = change.record;
    const known = threadOf(change, department);
    const last = known === undefined ? undefined : await lastTaskOn(this.database, known);
    const provider = department.provider ?? last?.provider ?? (await this.anyProvider(caller));
    const { id, abilities } = memberNamed(this.settings.strict(), provider).provider;
    // A thread cannot move to another CLI. The new one starts from the handoff file.
    const session_id = isBlind || !abilities.resume || (last && last.provider !== id) ? undefined : known;
    const draft = await this.dispatcher.draft(caller, {
      spec: {
        author: caller.kind,
        provider,
        cwd,
        session_id,
        role: isBlind ? 'blind review' : department.id,
        access: node && !isBlind ? 'write' : 'read',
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

export function greeting({ name, paths }: Department, isNew: boolean, t: Translate): string {
  return isNew
    ? `${t('You are the department {name} of this project. First read {path}.', { name, path: paths.onboarding })} `
    : '';
}

/** An assignment's short brief. The details are in the inbox, except for a blind review, which reads no inbox. */
export function wakeUp(
  node: NodeRecord,
  turn: Assignment,
  department: Department,
  isNew: boolean,
  folder: TeamFolder,
  t: Translate,
): string {
  const { inbox, reports } = department.paths;
  if (turn.purpose !== 'blind_review') {
    const phrase = turn.is_second
      ? 'New task: your report on {node} is incomplete. {inbox} says what is missing.'
      : 'New task: {node}. It is in {inbox}. When you are done or blocked, write your log and a report in {reports}, as {templates} shows.';
    return (
      greeting(department, isNew, t) + t(phrase, { node: node.node, inbox, reports, templates: folder.paths.templates })
    );
  }
  const facts = {
    task: node.brief,
    exit: node.acceptance_exit,
    'failure paths': node.failure_paths.join('\n'),
    files: node.files.slice(0, 200).join('\n'),
  };
  const fence = newFence('node');
  return [
    t(
      'New task: a blind review of {node}. Judge the work from the project itself, and read no report or log of the team.',
      { node: node.node },
    ),
    ...Object.entries(facts).map(([part, text]) => fence.around(text, { part })),
    t(
      'Give each finding a line that begins with its grade, from P0 (worst) to P3 (a remark). Use those marks nowhere else.',
    ),
    ...(turn.status === 'manual'
      ? [
          t('Save them under Findings, in a report in {reports} whose related_task is {node}.', {
            reports,
            node: node.node,
          }),
        ]
      : []),
  ].join('\n\n');
}
