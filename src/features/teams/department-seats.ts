// A department's seat is an ordinary one, whose thread stands in the team's table.
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Access } from '../../protocol/task.ts';
import { lastTaskOn, type TaskRecord } from '../../store/tasks.ts';
import type { NodeRecord, TeamRecord, TurnRecord } from '../../store/teams.ts';
import { hostOf, type Caller } from '../../core/caller.ts';
import type { RosterRequest } from '../../core/roster/roster.ts';
import type { Supervisor } from '../../daemon/supervisor.ts';
import type { LiveTask } from '../../core/tasks/live-task.ts';
import { newFence } from '../../core/tasks/brief.ts';
import type { Translate } from '../../text/words.ts';
import type { Department, TeamFolder } from './files/team-folder.ts';

export type SeatParts = Pick<Supervisor, 'database' | 'settings' | 'workspaces' | 'roster' | 'runner'>;

interface Waking {
  department: Department;
  title: string;
  /** What it is told, when its thread is new or not. */
  text(isNew: boolean): string;
  access: Access;
  /** A seat that has seen nothing. */
  isFresh?: boolean;
  fields?: Partial<TaskRecord>;
}

export async function wake(parts: SeatParts, team: TeamRecord, caller: Caller, waking: Waking): Promise<LiveTask> {
  const { department, access, title } = waking;
  const known = team.unwritten[department.id] ?? department.sessionId;
  const last = known === undefined ? undefined : await lastTaskOn(parts.database, known);
  const provider = department.provider ?? last?.provider ?? (await anyProvider(parts, caller));
  const wish: RosterRequest = {
    mode: 'task',
    mayBeHost: true,
    cwd: team.root,
    provider,
    access,
    options: department.model ? { model: department.model } : {},
  };
  const choice = await parts.roster.choose(wish, caller, parts.settings.strict());
  const { id, abilities } = choice.member.provider;
  // A thread cannot move to another CLI. The new one starts from the handoff file.
  const resume = waking.isFresh || !abilities.resume || (last && last.provider !== id) ? undefined : known;
  const previous = resume === undefined ? undefined : last;
  const fields = {
    request_id: newId(),
    seat_id: previous?.seat_id ?? newId(),
    session_id: previous?.session_id,
    cwd: team.root,
    role: department.id,
  };
  return parts.runner.submit({
    caller,
    workspace: await parts.workspaces.find(caller, team.workspace_id),
    wish,
    choice,
    brief: waking.text(resume === undefined),
    title,
    resume,
    previous,
    mayQueue: true,
    fields: { ...fields, ...waking.fields },
  });
}

/** For a row of the table that names none: the lead's own CLI, or else the first that can work. */
async function anyProvider({ roster, settings }: SeatParts, caller: Caller): Promise<string> {
  const wish: RosterRequest = { mode: 'task', mayBeHost: true, provider: hostOf(caller), options: {} };
  if (wish.provider && !(await roster.obstacleTo(wish, caller, settings.current()))) return wish.provider;
  const provider = (await roster.replacementFor(wish, caller, settings.current()))?.provider;
  if (provider) return provider;
  throw new Refusal('provider_not_installed', 'No agent CLI can work now.', { next: '`seatmux doctor` says why.' });
}

export function greeting({ name, paths }: Department, isNew: boolean, t: Translate): string {
  return isNew
    ? `${t('You are the department {name} of this project. First read {path}.', { name, path: paths.onboarding })} `
    : '';
}

/** It is short, and the details stay in the inbox. Only a blind review, which reads no inbox, is told all. */
export function wakeUp(
  node: NodeRecord,
  turn: TurnRecord,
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
